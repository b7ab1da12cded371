#include "rng.h"

#include <string.h>

#include "buffer.h"

/* Steele, Lea and Flood, OOPSLA 2014. */
uint64_t splitmix(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

void splitmix_fill(uint64_t *state, uint8_t *out, size_t len) {
    for (size_t i = 0; i < len; i += 8) {
        uint64_t word = splitmix(state);
        memcpy(out + i, &word, len - i < 8 ? len - i : 8);
    }
}

static void fill(pqc_rng *self, uint8_t *out, size_t len) {
    tape_rng *rng = (tape_rng *)self;
    size_t taken = len < rng->left ? len : rng->left;
    memcpy(out, rng->tape, taken);
    rng->tape += taken;
    rng->left -= taken;
    splitmix_fill(&rng->state, out + taken, len - taken);
}

void tape_rng_init(tape_rng *rng, const uint8_t *tape, size_t len) {
    *rng = (tape_rng){{fill}, tape, len, fingerprint(tape, len)};
}
