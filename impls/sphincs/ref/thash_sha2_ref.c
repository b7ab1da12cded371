#include "kernels.h"

/* After PK.seed's block, the compressed address and one node fit in a single block. */
static void f(uint8_t *out, const uint8_t *in, const sphincs_seed *seed,
              const sphincs_address *adrs) {
    uint8_t block[SHA256_BLOCK] = {0};
    sphincs_compressed_bytes(block, adrs);
    memcpy(block + SPHINCS_COMPRESSED_BYTES, in, SPHINCS_N);
    block[SPHINCS_COMPRESSED_BYTES + SPHINCS_N] = 0x80;
    store64_be(block + SHA256_BLOCK - 8, SPHINCS_F_BITS);
    uint32_t state[8];
    memcpy(state, seed->narrow, sizeof state);
    sha256_compress(state, block);
    for (size_t i = 0; i < SPHINCS_N / 4; i++) {
        sha256_store_word(out + 4 * i, state[i]);
    }
}

PQC_KERNEL void sphincs_thash(uint8_t *out, const uint8_t *in, size_t width, size_t count,
                              const sphincs_seed *seed, const sphincs_address *adrs) {
    size_t len = width * SPHINCS_N;
    for (size_t i = 0; i < count; i++) {
        if (width == 1) {
            f(out + i * SPHINCS_N, in + i * len, seed, &adrs[i]);
        } else {
            sphincs_sha2_t(out + i * SPHINCS_N, in + i * len, len, seed, &adrs[i]);
        }
    }
}
