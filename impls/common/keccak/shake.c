/* The sponge of FIPS 202. On a little-endian target the state's bytes are in stream order. */
#include "keccak.h"

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

void shake256_init(shake256 *xof) {
    memset(xof, 0, sizeof *xof);
}

void shake256_absorb(shake256 *xof, const uint8_t *in, size_t len) {
    while (len > 0) {
        uint8_t *block = (uint8_t *)xof->state + xof->used;
        size_t take = smaller(len, SHAKE256_RATE - xof->used);
        for (size_t i = 0; i < take; i++) {
            block[i] ^= in[i];
        }
        in += take;
        len -= take;
        xof->used += take;
        if (xof->used == SHAKE256_RATE) {
            keccak_f1600(xof->state);
            xof->used = 0;
        }
    }
}

void shake256_finish(shake256 *xof) {
    uint8_t *block = (uint8_t *)xof->state;
    block[xof->used] ^= 0x1F;
    block[SHAKE256_RATE - 1] ^= 0x80;
    xof->used = SHAKE256_RATE;
}

const uint8_t *shake256_next_block(shake256 *xof) {
    keccak_f1600(xof->state);
    xof->used = SHAKE256_RATE;
    return (const uint8_t *)xof->state;
}

void shake256_squeeze(shake256 *xof, void *out, size_t len) {
    uint8_t *next = out;
    while (len > 0) {
        if (xof->used == SHAKE256_RATE) {
            keccak_f1600(xof->state);
            xof->used = 0;
        }
        size_t take = smaller(len, SHAKE256_RATE - xof->used);
        memcpy(next, (const uint8_t *)xof->state + xof->used, take);
        next += take;
        len -= take;
        xof->used += take;
    }
}
