/* The whole sum stays in eight vectors of bytes. Where beta exceeds 127, it takes two runs. */
#include "kernels.h"
#include "vector_avx2.h"

#define VECTORS (DILITHIUM_N / 32)
#define RUN (INT8_MAX / DILITHIUM_ETA)

PQC_KERNEL void dilithium_challenge_product(int16_t cs[DILITHIUM_N], const dilithium_challenge *c,
                                            const dilithium_rotations *s) {
    PQC_UNROLL
    for (size_t start = 0; start < DILITHIUM_TAU; start += RUN) {
        size_t end = start + RUN < DILITHIUM_TAU ? start + RUN : DILITHIUM_TAU;
        __m256i sum[VECTORS] = {0};
        for (size_t t = start; t < end; t++) {
            const int8_t *rotated = s->c + (2 * DILITHIUM_N - c->exponents[t]);
            PQC_UNROLL
            for (size_t v = 0; v < VECTORS; v++) {
                sum[v] = _mm256_add_epi8(sum[v], load(rotated + 32 * v));
            }
        }
        PQC_UNROLL
        for (size_t half = 0; half < 2 * VECTORS; half++) {
            __m256i both = sum[half / 2];
            __m256i wide = _mm256_cvtepi8_epi16(half % 2 ? _mm256_extracti128_si256(both, 1)
                                                         : _mm256_castsi256_si128(both));
            store(cs + 16 * half, start == 0 ? wide : _mm256_add_epi16(wide, load(cs + 16 * half)));
        }
    }
}
