#include "hash.h"

PQC_KERNEL void xmss_thash(xmss_node *out, xmss_node *in, size_t count, const xmss_seed *seed,
                           xmss_address first) {
    for (size_t i = 0; i < count; i++, first.index++) {
        xmss_masked_hash(out[i], XMSS_H, in + 2 * i, seed, first);
    }
}

PQC_KERNEL void xmss_wots_chains(xmss_node nodes[WOTS_LEN], const uint8_t from[WOTS_LEN],
                                 const uint8_t to[WOTS_LEN], const xmss_seed *seed, uint32_t leaf) {
    for (uint32_t i = 0; i < WOTS_LEN; i++) {
        for (uint32_t step = from[i]; step < to[i]; step++) {
            xmss_address at = {XMSS_OTS, leaf, i, step};
            xmss_masked_hash(nodes[i], XMSS_F, nodes + i, seed, at);
        }
    }
}

PQC_KERNEL void xmss_wots_secrets(xmss_node nodes[WOTS_LEN], const xmss_node sk_seed,
                                  const xmss_seed *seed, uint32_t leaf) {
    sha256 start;
    xmss_hash_start(&start, XMSS_PRF_KEYGEN, sk_seed);
    sha256_absorb(&start, seed->bytes, XMSS_N);
    for (uint32_t i = 0; i < WOTS_LEN; i++) {
        sha256 hash = start;
        xmss_node address;
        xmss_encode_address(address, (xmss_address){XMSS_OTS, leaf, i, 0}, 0);
        sha256_absorb(&hash, address, sizeof address);
        sha256_finish(&hash, nodes[i]);
    }
}
