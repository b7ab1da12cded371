/* Products of even and of odd coefficients are summed in 64 bits, and reduced once. */
#include "kernels.h"
#include "vector_avx2.h"
#include "zetas.h"

#define VECTORS 4

/* Straight from memory this takes no shuffle unit. */
PQC_INLINE __m256i odd_to_even(__m256i x) {
    return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(x)));
}

/* Algorithm 49, into the upper half of each 64 bits. */
PQC_INLINE __m256i montgomery_reduce(__m256i a) {
    __m256i t = _mm256_mul_epi32(a, _mm256_set1_epi32(Q_INVERSE));
    return _mm256_sub_epi32(a, _mm256_mul_epi32(t, _mm256_set1_epi32(DILITHIUM_Q)));
}

PQC_INLINE void multiply(__m256i *even, __m256i *odd, const int32_t *a, const int32_t *b) {
    *even = _mm256_mul_epi32(load(a), load(b));
    __asm__("" ::: "memory"); /* or the compiler would load once, and shuffle */
    *odd = _mm256_mul_epi32(odd_to_even(load(a)), odd_to_even(load(b)));
}

PQC_KERNEL void dilithium_pointwise(dilithium_poly *out, const dilithium_poly *a,
                                    const dilithium_poly *b, size_t count) {
    for (size_t i = 0; i < DILITHIUM_N; i += 8 * VECTORS) {
        __m256i even[VECTORS];
        __m256i odd[VECTORS];
        PQC_UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            multiply(&even[v], &odd[v], a->c + i + 8 * v, b->c + i + 8 * v);
        }
        for (size_t j = 1; j < count; j++) {
            PQC_UNROLL
            for (size_t v = 0; v < VECTORS; v++) {
                __m256i x;
                __m256i y;
                multiply(&x, &y, a[j].c + i + 8 * v, b[j].c + i + 8 * v);
                even[v] = _mm256_add_epi64(even[v], x);
                odd[v] = _mm256_add_epi64(odd[v], y);
            }
        }
        PQC_UNROLL
        for (size_t v = 0; v < VECTORS; v++) {
            store(out->c + i + 8 * v, _mm256_blend_epi32(odd_to_even(montgomery_reduce(even[v])),
                                                         montgomery_reduce(odd[v]), 0xAA));
        }
    }
}
