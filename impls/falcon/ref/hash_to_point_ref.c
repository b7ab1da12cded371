#include "kernels.h"

PQC_KERNEL void falcon_hash_to_point(int16_t c[FALCON_N], const uint8_t nonce[FALCON_NONCE_BYTES],
                                     const uint8_t *msg, size_t msg_len) {
    shake256 xof;
    shake256_init(&xof);
    shake256_absorb(&xof, nonce, FALCON_NONCE_BYTES);
    shake256_absorb(&xof, msg, msg_len);
    shake256_finish(&xof);
    for (size_t i = 0; i < FALCON_N;) {
        const uint8_t *block = shake256_next_block(&xof);
        for (size_t j = 0; j < SHAKE256_RATE && i < FALCON_N; j += 2) {
            uint32_t t = (uint32_t)block[j] << 8 | block[j + 1];
            if (t < 5 * FALCON_Q) {
                c[i++] = (int16_t)(t % FALCON_Q);
            }
        }
    }
}
