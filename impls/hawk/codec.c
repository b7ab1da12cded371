/* Algorithms 8 to 11. Every key and signature has one encoding. */
#include "hawk.h"

/* q00[0] is larger than the others, so this many of its low bits follow their code. */
#define EXTRA_BITS (16 - HAWK_HIGH_00)
#define EXTRA_MASK ((1U << EXTRA_BITS) - 1)

#define S1_BYTES (HAWK_SIGNATURE_BYTES - HAWK_SALT_BYTES)

static size_t whole_bytes(size_t bits) {
    return (bits + 7) / 8;
}

/* Whether the bits from j to the end of `len` bytes are zero. */
static int is_padding(const uint8_t *y, size_t j, size_t len) {
    uint8_t any = (uint8_t)(j % 8 == 0 ? 0 : y[j / 8] >> j % 8);
    for (size_t i = whole_bytes(j); i < len; i++) {
        any |= y[i];
    }
    return any == 0;
}

int hawk_encode_public(uint8_t *pk, hawk_public_key *key, uint8_t *room) {
    uint8_t *y = memset(room, 0, HAWK_PUBLIC_KEY_BYTES + HAWK_CODEC_SLACK);
    int16_t constant = key->q00[0];
    key->q00[0] = (int16_t)(constant >> EXTRA_BITS);
    size_t j = hawk_compress(y, HAWK_PUBLIC_KEY_BYTES, key->q00, N / 2, HAWK_LOW_00, HAWK_HIGH_00);
    key->q00[0] = constant;
    if (j == 0) {
        return -1;
    }
    unsigned extra = ((unsigned)constant & EXTRA_MASK) << j % 8;
    y[j / 8] |= (uint8_t)extra;
    y[j / 8 + 1] = (uint8_t)(extra >> 8);
    size_t used = whole_bytes(j + EXTRA_BITS);
    if (hawk_compress(y + used, HAWK_PUBLIC_KEY_BYTES - used, key->q01, N, HAWK_LOW_01,
                      HAWK_HIGH_01) == 0) {
        return -1;
    }
    memcpy(pk, y, HAWK_PUBLIC_KEY_BYTES);
    return 0;
}

_Static_assert(N / 2 * (HAWK_LOW_00 + 17) / 8 + 2 < HAWK_PUBLIC_KEY_BYTES, "q00 ends inside a key");

int hawk_decode_public(hawk_public_key *key, const uint8_t *pk) {
    int16_t *q00 = key->q00;
    size_t j = hawk_decompress(q00, pk, HAWK_PUBLIC_KEY_BYTES, N / 2, HAWK_LOW_00, HAWK_HIGH_00);
    size_t used = whole_bytes(j + EXTRA_BITS);
    if (j == 0 || !is_padding(pk, j + EXTRA_BITS, used)) {
        return -1;
    }
    unsigned extra = (unsigned)(pk[j / 8] | pk[j / 8 + 1] << 8) >> j % 8 & EXTRA_MASK;
    q00[0] = (int16_t)(q00[0] * (1 << EXTRA_BITS) + (int)extra);
    q00[N / 2] = 0;
    for (size_t i = 1; i < N / 2; i++) {
        q00[N / 2 + i] = (int16_t)-q00[N / 2 - i];
    }
    size_t left = HAWK_PUBLIC_KEY_BYTES - used;
    j = hawk_decompress(key->q01, pk + used, left, N, HAWK_LOW_01, HAWK_HIGH_01);
    return j != 0 && is_padding(pk + used, j, left) ? 0 : -1;
}

int hawk_encode_signature(uint8_t *sig, const uint8_t *salt, const int16_t s1[N], uint8_t *room) {
    uint8_t *y = memset(room, 0, S1_BYTES + HAWK_CODEC_SLACK);
    if (hawk_compress(y, S1_BYTES, s1, N, HAWK_LOW_S1, HAWK_HIGH_S1) == 0) {
        return -1;
    }
    memcpy(sig, salt, HAWK_SALT_BYTES);
    memcpy(sig + HAWK_SALT_BYTES, y, S1_BYTES);
    return 0;
}

int hawk_decode_signature(int16_t s1[N], const uint8_t *sig, size_t sig_len) {
    if (sig_len != HAWK_SIGNATURE_BYTES) {
        return -1;
    }
    const uint8_t *y = sig + HAWK_SALT_BYTES;
    size_t j = hawk_decompress(s1, y, S1_BYTES, N, HAWK_LOW_S1, HAWK_HIGH_S1);
    return j != 0 && is_padding(y, j, S1_BYTES) ? 0 : -1;
}
