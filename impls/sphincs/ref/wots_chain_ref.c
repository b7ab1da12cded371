#include "kernels.h"

PQC_KERNEL void sphincs_wots_chain(uint8_t *nodes, const uint8_t *from, const uint8_t *to,
                                   size_t count, const sphincs_seed *seed,
                                   const sphincs_address *adrs) {
    for (size_t i = 0; i < count; i++) {
        sphincs_address step = sphincs_with_type(adrs, SPHINCS_WOTS_HASH);
        sphincs_select_chain(&step, i);
        for (step.hash_or_index = from[i]; step.hash_or_index < to[i]; step.hash_or_index++) {
            uint8_t before[SPHINCS_N];
            memcpy(before, nodes + i * SPHINCS_N, SPHINCS_N);
            sphincs_thash(nodes + i * SPHINCS_N, before, 1, 1, seed, &step);
        }
    }
}
