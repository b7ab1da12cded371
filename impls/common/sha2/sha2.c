/* Padding and parsing: FIPS 180-4, section 5. */
#include "sha2.h"
#include "sha2_constants.h"

typedef void compression(void *state, const uint8_t *block);

PQC_INLINE void absorb(compression *compress, void *state, uint8_t *block, size_t size,
                       uint64_t length, const uint8_t *in, size_t len) {
    size_t used = (size_t)length % size;
    while (len > 0) {
        size_t take = len < size - used ? len : size - used;
        if (take == size) {
            compress(state, in);
        } else {
            memcpy(block + used, in, take);
            if (used + take == size) {
                compress(state, block);
            }
        }
        in += take;
        len -= take;
        used = 0;
    }
}

/* The length takes the last eighth of a block. */
PQC_INLINE void pad(compression *compress, void *state, uint8_t *block, size_t size,
                    uint64_t length) {
    size_t used = (size_t)length % size;
    block[used++] = 0x80;
    memset(block + used, 0, size - used);
    if (used > size - size / 8) {
        compress(state, block);
        memset(block, 0, size);
    }
    store64_be(block + size - 8, 8 * length);
    compress(state, block);
}

static void compress256(void *state, const uint8_t *block) {
    sha256_compress(state, block);
}

void sha256_init(sha256 *hash) {
    sha256_resume(hash, SHA256_INITIAL, 0);
}

void sha256_resume(sha256 *hash, const uint32_t midstate[8], size_t blocks) {
    memcpy(hash->state, midstate, sizeof hash->state);
    hash->length = (uint64_t)blocks * SHA256_BLOCK;
}

void sha256_absorb(sha256 *hash, const uint8_t *in, size_t len) {
    absorb(compress256, hash->state, hash->block, SHA256_BLOCK, hash->length, in, len);
    hash->length += len;
}

void sha256_finish(sha256 *hash, uint8_t out[SHA256_BYTES]) {
    pad(compress256, hash->state, hash->block, SHA256_BLOCK, hash->length);
    for (size_t i = 0; i < 8; i++) {
        sha256_store_word(out + 4 * i, hash->state[i]);
    }
}

static void compress512(void *state, const uint8_t *block) {
    sha512_compress(state, block);
}

void sha512_init(sha512 *hash) {
    sha512_resume(hash, SHA512_INITIAL, 0);
}

void sha512_resume(sha512 *hash, const uint64_t midstate[8], size_t blocks) {
    memcpy(hash->state, midstate, sizeof hash->state);
    hash->length = (uint64_t)blocks * SHA512_BLOCK;
}

void sha512_absorb(sha512 *hash, const uint8_t *in, size_t len) {
    absorb(compress512, hash->state, hash->block, SHA512_BLOCK, hash->length, in, len);
    hash->length += len;
}

void sha512_finish(sha512 *hash, uint8_t out[SHA512_BYTES]) {
    pad(compress512, hash->state, hash->block, SHA512_BLOCK, hash->length);
    for (size_t i = 0; i < 8; i++) {
        store64_be(out + 8 * i, hash->state[i]);
    }
}
