/* The textbook NTT modulo a 31-bit prime, fully reduced, with one layer per loop. */
#include "kernels.h"

#define HALF (HAWK_N / 2)

typedef struct {
    uint32_t value, quotient, p;
} root;

static root root_at(const hawk_prime *prime, size_t node) {
    return (root){prime->roots[node], prime->quotients[node], prime->p};
}

/* Shoup's multiplication: the estimated quotient is short by one at most. */
PQC_INLINE void butterfly(uint32_t *a, uint32_t *b, root w) {
    uint32_t estimate = (uint32_t)((uint64_t)*b * w.quotient >> 32);
    uint32_t t = hawk_positive(*b * w.value - estimate * w.p - w.p, w.p);
    *b = hawk_positive(*a - t, w.p);
    *a = hawk_positive(*a + t - w.p, w.p);
}

/* All layers below node 2 or 3. */
static void transform_half(uint32_t *a, size_t top, const hawk_prime *prime) {
    PQC_UNROLL
    for (unsigned depth = 0; depth < HAWK_LOGN - 1; depth++) {
        size_t t = HALF / 2 >> depth;
        for (size_t k = 0; k < (size_t)1 << depth; k++) {
            root w = root_at(prime, (top << depth) + k);
            for (size_t j = 2 * t * k; j < 2 * t * k + t; j++) {
                butterfly(&a[j], &a[j + t], w);
            }
        }
    }
}

PQC_KERNEL void hawk_ntt(uint32_t out[HAWK_N], const int32_t a[HAWK_N], const hawk_prime *prime) {
    root w = root_at(prime, 1);
    for (size_t j = 0; j < HALF; j++) {
        out[j] = hawk_positive((uint32_t)a[j], w.p);
        out[j + HALF] = hawk_positive((uint32_t)a[j + HALF], w.p);
        butterfly(&out[j], &out[j + HALF], w);
    }
    transform_half(out, 2, prime);
    transform_half(out + HALF, 3, prime);
}

PQC_KERNEL void hawk_ntt_half(uint32_t out[HAWK_N / 2], const int32_t a[HAWK_N],
                              const hawk_prime *prime) {
    root w = root_at(prime, 1);
    for (size_t j = 0; j < HALF; j++) {
        uint32_t upper = hawk_positive((uint32_t)a[j + HALF], w.p);
        out[j] = hawk_positive((uint32_t)a[j], w.p);
        butterfly(&out[j], &upper, w);
    }
    transform_half(out, 2, prime);
}

PQC_KERNEL hawk_fraction hawk_ntt_trace(const hawk_ntt_forms *forms, const hawk_prime *prime) {
    hawk_fraction sum = {0, 1};
    for (size_t i = 0; i < HALF; i++) {
        size_t j = HAWK_N - 1 - i;
        uint32_t q00 = forms->q00[i];
        uint32_t e = hawk_dot(q00, forms->w0[i], forms->q01[i], forms->w1[i], prime);
        uint32_t e_adjoint = hawk_dot(q00, forms->w0[j], forms->q01[j], forms->w1[j], prime);
        uint32_t w1_norm = hawk_times(forms->w1[i], forms->w1[j], prime);
        hawk_fraction term = {hawk_dot(e, e_adjoint, w1_norm, prime->over_r, prime), q00};
        sum = hawk_fraction_sum(sum, term, prime);
    }
    return sum;
}
