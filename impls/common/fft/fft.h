/* Polynomials of R[x]/(x^n + 1), n = 2^logn, and their Fourier transform.
 *
 * FFT form holds the values at m = n/2 roots, one of each conjugate pair: m real parts, then m
 * imaginary parts. Value j is at exp(i pi (4 r + 1) / n), where r is j with its logn - 1 bits
 * reversed. So values 2j and 2j + 1 are at opposite roots, whose square is root j of degree n/2.
 * A self-adjoint polynomial has real values, and is stored as those m numbers alone.
 *
 * Arrays are 32-byte aligned, and outputs do not overlap inputs. */
#ifndef PQC_FFT_H
#define PQC_FFT_H

#include "fpr.h"

/* Kernels, in place, for 5 <= logn <= 10. */
void fft_forward(fpr *f, unsigned logn);
void fft_inverse(fpr *f, unsigned logn);

/* Kernels, for 4 <= logn <= 10: f(x) = f0(x^2) + x f1(x^2), all in FFT form (Falcon's algorithms
 * 1 and 2). In `fft_split_real`, f and f0 are self-adjoint. */
void fft_split(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f, unsigned logn);
void fft_split_real(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f, unsigned logn);
void fft_merge(fpr *restrict f, const fpr *restrict f0, const fpr *restrict f1, unsigned logn);

/* Value j of m. */
static inline fpc fft_get(const fpr *f, size_t j, size_t m) {
    return (fpc){f[j], f[j + m]};
}

static inline void fft_set(fpr *f, size_t j, size_t m, fpc value) {
    f[j] = value.re;
    f[j + m] = value.im;
}

/* The FFT form of a polynomial with small coefficients. */
void fft_of_small(fpr *restrict out, const int8_t *restrict f, unsigned logn);

/* Rounds a polynomial in FFT form to the nearest with integer coefficients, in FFT form. */
void fft_round(fpr *f, unsigned logn);

/* Leaves FFT form and rounds into `out`, and `f` is lost. Fails unless all are within +-127. */
int fft_to_small(int8_t *restrict out, fpr *restrict f, unsigned logn);

#endif
