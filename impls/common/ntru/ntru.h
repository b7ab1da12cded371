/* Solves the NTRU equation f G - g F = q in Z[x]/(x^n + 1), in constant time. docs/falcon.md
 * explains the method. */
#ifndef PQC_NTRU_H
#define PQC_NTRU_H

#include "fft.h"

typedef struct {
    unsigned logn; /* 7 to 10 */
    int32_t q;
    /* A bound on the resultants of f and g with x^n + 1, at most 7n. Candidates far above or
     * more than 300 bits below it are not solved. */
    unsigned resultant_bits;
} ntru_params;

#define NTRU_SCRATCH_BYTES(logn) ((size_t)48 << (logn))

/* Finds the reduced solution; f must have an odd sum of coefficients. Fails if there is none, if
 * a coefficient of F or G is beyond +-127, or, rarely, if a number outgrows its fixed size.
 * A success is exact. `scratch` is 32-byte aligned. */
int ntru_solve(int8_t *F, int8_t *G, const int8_t *f, const int8_t *g, const ntru_params *params,
               void *scratch);

/* G = (q + g F) / f, not rounded. All are in FFT form. */
void ntru_complete(fpr *restrict G, const fpr *restrict f, const fpr *restrict g,
                   const fpr *restrict F, int32_t q, unsigned logn);

/* Whether the equation holds exactly, for polynomials with coefficients within +-127 given in FFT
 * form. */
int ntru_holds(const fpr *f, const fpr *g, const fpr *F, const fpr *G, int32_t q, unsigned logn);

#endif
