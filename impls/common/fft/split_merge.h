/* Portable splitting and merging of m values, for any even m. They are inline so that callers
 * with a tiny constant m get straight-line code. */
#ifndef PQC_SPLIT_MERGE_H
#define PQC_SPLIT_MERGE_H

#include "fft.h"
#include "fft_roots.h"

PQC_INLINE void split_values(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f, size_t m) {
    for (size_t j = 0; j < m / 2; j++) {
        fpc a = fft_get(f, 2 * j, m);
        fpc b = fft_get(f, 2 * j + 1, m);
        fpc half_root = fpc_scale(FFT_ROOTS[m / 2 + j], FPR(0.5));
        fft_set(f0, j, m / 2, fpc_scale(fpc_add(a, b), FPR(0.5)));
        fft_set(f1, j, m / 2, fpc_mul_conj(fpc_sub(a, b), half_root));
    }
}

PQC_INLINE void split_real_values(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f,
                                  size_t m) {
    for (size_t j = 0; j < m / 2; j++) {
        fpr difference = fpr_half(fpr_sub(f[2 * j], f[2 * j + 1]));
        f0[j] = fpr_half(fpr_add(f[2 * j], f[2 * j + 1]));
        fft_set(f1, j, m / 2, fpc_scale(fpc_conj(FFT_ROOTS[m / 2 + j]), difference));
    }
}

PQC_INLINE void merge_values(fpr *restrict f, const fpr *restrict f0, const fpr *restrict f1,
                             size_t m) {
    for (size_t j = 0; j < m / 2; j++) {
        fpc a = fft_get(f0, j, m / 2);
        fpc b = fpc_mul(fft_get(f1, j, m / 2), FFT_ROOTS[m / 2 + j]);
        fft_set(f, 2 * j, m, fpc_add(a, b));
        fft_set(f, 2 * j + 1, m, fpc_sub(a, b));
    }
}

#endif
