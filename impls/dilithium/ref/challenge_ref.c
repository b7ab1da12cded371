#include "kernels.h"

PQC_KERNEL void dilithium_challenge_product(int16_t cs[DILITHIUM_N], const dilithium_challenge *c,
                                            const dilithium_rotations *s) {
    memset(cs, 0, DILITHIUM_N * sizeof cs[0]);
    for (size_t t = 0; t < DILITHIUM_TAU; t++) {
        const int8_t *rotated = s->c + (2 * DILITHIUM_N - c->exponents[t]);
        for (size_t i = 0; i < DILITHIUM_N; i++) {
            cs[i] = (int16_t)(cs[i] + rotated[i]);
        }
    }
}
