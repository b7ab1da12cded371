/* The AVX2 sampler's single-precision screen against the specification's BerExp, for every
 * candidate and every first byte, over seeded and extreme centres and widths. */
#include <stdio.h>

#include "ber_exp.h"
#include "rng.h"
#include "screen_avx2.h"

static double uniform(uint64_t *state) {
    return (double)(splitmix(state) >> 11) * 0x1p-53;
}

static int agrees(int32_t z, double r, double inverse_sigma) {
    int32_t z0 = z > 0 ? z - 1 : -z;
    int top = (int)(acceptance_threshold(z, z0, FPR(r), FPR(inverse_sigma)) >> 56);
    float bias = (float)(z0 * z0) * (float)(HALF_INVERSE_SIGMA_MAX_SQUARED * INVERSE_LN2);
    int undecided = 0;
    for (int first = 0; first < 256; first += 8) {
        __m256i bytes =
            _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        verdicts v =
            screen(_mm256_set1_ps((float)z - (float)r), _mm256_set1_ps(bias), bytes, inverse_sigma);
        for (int lane = 0; lane < 8; lane++) {
            int alive = (v.alive >> lane & 1) != 0;
            int u = first + lane;
            if (v.undecided >> lane & 1) {
                undecided += alive;
            } else if (u == top || alive != (u < top)) {
                return 0;
            }
        }
    }
    return undecided == 2;
}

int main(void) {
    uint64_t state = 1;
    long cases = 0;
    for (int trial = 0; trial < 20000; trial++) {
        double r = trial % 5 == 0 ? (trial % 2) * (1 - 0x1p-53) : uniform(&state);
        double share = trial % 7 < 2 ? trial % 7 : uniform(&state);
        double inverse_sigma = (1 - 0x1p-52) / (SIGMA_MIN + share * (1.8205 - SIGMA_MIN));
        for (int32_t z = -18; z <= 19; z++, cases++) {
            if (!agrees(z, r, inverse_sigma)) {
                printf("z = %d, r = %a, 1/sigma = %a\n", z, r, inverse_sigma);
                return 1;
            }
        }
    }
    printf("%ld\n", cases);
    return 0;
}
