#include "kernels.h"
#include "zetas.h" /* ZETAS[m] is 2^32 times 1753^BitRev8(m), within +-q/2 */

/* Algorithm 49: a / 2^32, within +-(|a| / 2^32 + q/2). */
static inline int32_t montgomery_reduce(int64_t a) {
    int32_t t = (int32_t)((uint32_t)a * Q_INVERSE);
    return (int32_t)((a - (int64_t)t * DILITHIUM_Q) >> 32);
}

/* Each layer adds less than q to the range. */
PQC_KERNEL void dilithium_ntt(dilithium_poly *a) {
    size_t m = 0;
    for (size_t len = DILITHIUM_N / 2; len >= 1; len /= 2) {
        for (size_t start = 0; start < DILITHIUM_N; start += 2 * len) {
            int64_t zeta = ZETAS[++m];
            for (size_t j = start; j < start + len; j++) {
                int32_t t = montgomery_reduce(zeta * a->c[j + len]);
                a->c[j + len] = a->c[j] - t;
                a->c[j] += t;
            }
        }
    }
}

PQC_KERNEL void dilithium_pointwise(dilithium_poly *out, const dilithium_poly *a,
                                    const dilithium_poly *b, size_t count) {
    for (size_t i = 0; i < DILITHIUM_N; i++) {
        int64_t sum = 0;
        for (size_t j = 0; j < count; j++) {
            sum += (int64_t)a[j].c[i] * b[j].c[i];
        }
        out->c[i] = montgomery_reduce(sum);
    }
}

PQC_KERNEL void dilithium_intt(dilithium_poly *a) {
    for (size_t j = 0; j < DILITHIUM_N; j++) { /* to below q, as each layer doubles the range */
        a->c[j] -= ((a->c[j] + (1 << 22)) >> 23) * DILITHIUM_Q;
    }
    size_t m = DILITHIUM_N;
    for (size_t len = 1; len < DILITHIUM_N; len *= 2) {
        for (size_t start = 0; start < DILITHIUM_N; start += 2 * len) {
            int64_t zeta = -ZETAS[--m];
            for (size_t j = start; j < start + len; j++) {
                int32_t t = a->c[j];
                a->c[j] = t + a->c[j + len];
                a->c[j + len] = montgomery_reduce(zeta * (t - a->c[j + len]));
            }
        }
    }
    for (size_t j = 0; j < DILITHIUM_N; j++) { /* INTT_SCALE is 2^64 / 256 */
        int32_t t = montgomery_reduce((int64_t)INTT_SCALE * a->c[j]);
        a->c[j] = t + ((t >> 31) & DILITHIUM_Q);
    }
}
