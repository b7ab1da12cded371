/* Splitting and merging, four pairs of opposite roots at a time. */
#include "complex_avx2.h"

PQC_KERNEL void fft_split(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f,
                          unsigned logn) {
    size_t m = (size_t)1 << (logn - 1);
    __m256d half = _mm256_set1_pd(0.5);
    for (size_t j = 0; j < m / 2; j += 4) {
        cx4 a;
        cx4 b;
        cx4_load_pairs(&a, &b, f + 2 * j, 2, m);
        cx4 half_roots = cx4_scale(four_roots(m / 2 + j), half);
        cx4_store(f0 + j, m / 2, cx4_scale(cx4_add(a, b), half));
        cx4_store(f1 + j, m / 2, cx4_mul_conj(cx4_sub(a, b), half_roots));
    }
}

PQC_KERNEL void fft_split_real(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f,
                               unsigned logn) {
    size_t m = (size_t)1 << (logn - 1);
    __m256d half = _mm256_set1_pd(0.5);
    for (size_t j = 0; j < m / 2; j += 4) {
        __m256d a;
        __m256d b;
        load_pairs(&a, &b, f + 2 * j, 2);
        cx4 w = four_roots(m / 2 + j);
        _mm256_store_pd(&f0[j].v, (a + b) * half);
        cx4_store(f1 + j, m / 2, cx4_scale((cx4){w.re, -w.im}, (a - b) * half));
    }
}

/* Whole registers are stored here, because the caller's next loads could not be forwarded from
 * two halves. */
PQC_INLINE void store_interleaved(fpr *f, __m256d a, __m256d b) {
    __m256d low = _mm256_unpacklo_pd(a, b);
    __m256d high = _mm256_unpackhi_pd(a, b);
    _mm256_store_pd(&f[0].v, _mm256_permute2f128_pd(low, high, 0x20));
    _mm256_store_pd(&f[4].v, _mm256_permute2f128_pd(low, high, 0x31));
}

PQC_KERNEL void fft_merge(fpr *restrict f, const fpr *restrict f0, const fpr *restrict f1,
                          unsigned logn) {
    size_t m = (size_t)1 << (logn - 1);
    for (size_t j = 0; j < m / 2; j += 4) {
        cx4 a = cx4_load(f0 + j, m / 2);
        cx4 b = cx4_mul(cx4_load(f1 + j, m / 2), four_roots(m / 2 + j));
        store_interleaved(f + 2 * j, a.re + b.re, a.re - b.re);
        store_interleaved(f + 2 * j + m, a.im + b.im, a.im - b.im);
    }
}
