/* Algorithm 30 on one stream, for every variant. */
#ifndef PQC_DILITHIUM_REJ_NTT_POLY_H
#define PQC_DILITHIUM_REJ_NTT_POLY_H

#include "kernels.h"

/* The two bytes that follow rho for this entry of A: its column, then its row. */
static inline uint16_t matrix_nonce(size_t number) {
    return (uint16_t)(number % DILITHIUM_L | number / DILITHIUM_L << 8);
}

/* Algorithm 14 on each three bytes, until they end or `a` is full. Returns its new count. */
static inline size_t accept_coefficients(dilithium_poly *a, size_t count, const uint8_t *bytes,
                                         size_t len) {
    for (size_t i = 0; i < len && count < DILITHIUM_N; i += 3) {
        int32_t z = bytes[i] | bytes[i + 1] << 8 | (bytes[i + 2] & 0x7F) << 16;
        if (z < DILITHIUM_Q) {
            a->c[count++] = z;
        }
    }
    return count;
}

static inline void rej_ntt_poly(dilithium_poly *a, const uint8_t rho[DILITHIUM_SEED_BYTES],
                                uint16_t nonce) {
    shake128 xof;
    shake128_init(&xof);
    shake128_absorb(&xof, rho, DILITHIUM_SEED_BYTES);
    shake128_absorb(&xof, (const uint8_t *)&nonce, sizeof nonce);
    shake128_finish(&xof);
    for (size_t count = 0; count < DILITHIUM_N;) {
        count = accept_coefficients(a, count, shake128_next_block(&xof), SHAKE128_RATE);
    }
}

#endif
