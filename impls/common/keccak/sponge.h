/* The sponge of FIPS 202 at any rate. On a little-endian target the state's bytes are in stream
 * order. `used` counts the bytes of the current block, and each function returns its new value. */
#ifndef PQC_SPONGE_H
#define PQC_SPONGE_H

#include "base.h"

typedef void permutation(uint64_t state[25]);

PQC_INLINE size_t sponge_absorb(permutation *permute, uint64_t *state, size_t used, size_t rate,
                                const uint8_t *in, size_t len) {
    while (len > 0) {
        uint8_t *block = (uint8_t *)state + used;
        size_t take = len < rate - used ? len : rate - used;
        for (size_t i = 0; i < take; i++) {
            block[i] ^= in[i];
        }
        in += take;
        len -= take;
        used += take;
        if (used == rate) {
            permute(state);
            used = 0;
        }
    }
    return used;
}

PQC_INLINE size_t sponge_finish(uint64_t *state, size_t used, size_t rate, uint8_t domain) {
    ((uint8_t *)state)[used] ^= domain;
    ((uint8_t *)state)[rate - 1] ^= 0x80;
    return rate;
}

PQC_INLINE size_t sponge_squeeze(permutation *permute, uint64_t *state, size_t used, size_t rate,
                                 uint8_t *out, size_t len) {
    while (len > 0) {
        if (used == rate) {
            permute(state);
            used = 0;
        }
        size_t take = len < rate - used ? len : rate - used;
        memcpy(out, (const uint8_t *)state + used, take);
        out += take;
        len -= take;
        used += take;
    }
    return used;
}

#endif
