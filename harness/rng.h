/* The randomness that implementations get: repeatable, and not for real keys.
 *
 * It is a tape that was filled beforehand, so a draw costs one memcpy. SplitMix64 takes over if
 * the tape runs out. */
#ifndef PQC_RNG_H
#define PQC_RNG_H

#include "contract.h"

typedef struct {
    pqc_rng interface;
    const uint8_t *tape;
    size_t left;
    uint64_t state;
} tape_rng;

void tape_rng_init(tape_rng *rng, const uint8_t *tape, size_t len);

uint64_t splitmix(uint64_t *state);
void splitmix_fill(uint64_t *state, uint8_t *out, size_t len);

#endif
