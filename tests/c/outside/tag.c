#include "fips202.h"

void toy_tag(uint8_t *tag, const uint8_t *key, const uint8_t *msg, size_t len);

void toy_tag(uint8_t *tag, const uint8_t *key, const uint8_t *msg, size_t len) {
    shake256incctx state;
    shake256_inc_init(&state);
    shake256_inc_absorb(&state, key, 32);
    shake256_inc_absorb(&state, msg, len);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(tag, 16, &state);
}
