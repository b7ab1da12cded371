/* The hashes of whole messages with SHA-2: FIPS 205, section 11.2. */
#include "internal.h"

/* Starts with a block that holds the padded key, with `mask` added to every byte. */
static void start_keyed(wide_hash *hash, const uint8_t key[SPHINCS_N], uint8_t mask) {
    uint8_t block[WIDE_BLOCK];
    memset(block, mask, sizeof block);
    for (size_t i = 0; i < SPHINCS_N; i++) {
        block[i] ^= key[i];
    }
    WIDE(init)(hash);
    WIDE(absorb)(hash, block, sizeof block);
}

void sphincs_prepare_seed(sphincs_seed *seed, const uint8_t pk_seed[SPHINCS_N]) {
    uint8_t block[SHA256_BLOCK] = {0};
    memcpy(block, pk_seed, SPHINCS_N);
    sha256 narrow;
    sha256_init(&narrow);
    sha256_absorb(&narrow, block, sizeof block);
    memcpy(seed->narrow, narrow.state, sizeof seed->narrow);

    wide_hash wide;
    start_keyed(&wide, pk_seed, 0);
    memcpy(seed->wide, wide.state, sizeof seed->wide);
}

static void finish_with(wide_hash *hash, uint8_t out[WIDE_BYTES], const sphincs_message *msg) {
    WIDE(absorb)(hash, msg->prefix, msg->prefix_len);
    WIDE(absorb)(hash, msg->body, msg->body_len);
    WIDE(finish)(hash, out);
}

/* HMAC. */
void sphincs_prf_msg(uint8_t r[SPHINCS_N], const uint8_t sk_prf[SPHINCS_N],
                     const uint8_t opt_rand[SPHINCS_N], const sphincs_message *msg) {
    uint8_t digest[WIDE_BYTES];
    wide_hash hash;
    start_keyed(&hash, sk_prf, 0x36);
    WIDE(absorb)(&hash, opt_rand, SPHINCS_N);
    finish_with(&hash, digest, msg);

    start_keyed(&hash, sk_prf, 0x5C);
    WIDE(absorb)(&hash, digest, sizeof digest);
    WIDE(finish)(&hash, digest);
    memcpy(r, digest, SPHINCS_N);
}

/* MGF1 of R, PK.seed and a hash of everything. */
void sphincs_h_msg(uint8_t digest[SPHINCS_M], const uint8_t r[SPHINCS_N], const uint8_t *pk,
                   const sphincs_message *msg) {
    uint8_t input[2 * SPHINCS_N + WIDE_BYTES + 4] = {0};
    memcpy(input, r, SPHINCS_N);
    memcpy(input + SPHINCS_N, pk, SPHINCS_N);
    wide_hash hash;
    WIDE(init)(&hash);
    WIDE(absorb)(&hash, r, SPHINCS_N);
    WIDE(absorb)(&hash, pk, SPHINCS_PUBLIC_KEY_BYTES);
    finish_with(&hash, input + 2 * SPHINCS_N, msg);

    uint8_t mask[SPHINCS_M + WIDE_BYTES];
    for (size_t counter = 0; counter * WIDE_BYTES < SPHINCS_M; counter++) {
        input[sizeof input - 1] = (uint8_t)counter;
        WIDE(init)(&hash);
        WIDE(absorb)(&hash, input, sizeof input);
        WIDE(finish)(&hash, mask + counter * WIDE_BYTES);
    }
    memcpy(digest, mask, SPHINCS_M);
}
