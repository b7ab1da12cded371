#include "kernels.h"
#include "ntt_roots.h" /* NTT_ROOTS[k] is 2^16 times the root at node k of the factor tree */

/* a b / 2^16, within +-(q - 1) for |a b| < 2^15 q. */
static int16_t montgomery(int32_t a, int32_t b) {
    int16_t k = (int16_t)((uint32_t)(a * b) * (uint32_t)Q_INVERSE);
    return (int16_t)((a * b - k * FALCON_Q) >> 16);
}

void falcon_intt(int16_t a[FALCON_N]) {
    const int32_t one = (1 << 16) % FALCON_Q;
    size_t node = FALCON_N;
    for (size_t t = 1; t < FALCON_N; t *= 2) {
        for (size_t start = 0; start < FALCON_N; start += 2 * t) {
            int32_t w = NTT_ROOTS[--node]; /* minus the inverse of the mirrored node's root */
            for (size_t j = start; j < start + t; j++) {
                int32_t u = a[j];
                int32_t v = a[j + t];
                a[j] = montgomery(u + v, one);
                a[j + t] = montgomery(v - u, w);
            }
        }
    }
    for (size_t j = 0; FALCON_INTT_DIVIDES && j < FALCON_N; j++) {
        a[j] = montgomery(a[j], (1 << 16) / FALCON_N);
    }
}
