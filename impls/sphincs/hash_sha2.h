/* What the kernels of a SHA-2 set share: FIPS 205, section 11.2. */
#ifndef PQC_SPHINCS_HASH_SHA2_H
#define PQC_SPHINCS_HASH_SHA2_H

#include "address.h"
#include "params.h"
#include "sha2.h"

/* F and PRF are always SHA-256. The other functions use this one. */
#if SPHINCS_N == 16
typedef sha256 wide_hash;
typedef uint32_t wide_word;
#define WIDE(function) sha256_##function
#else
typedef sha512 wide_hash;
typedef uint64_t wide_word;
#define WIDE(function) sha512_##function
#endif
#define WIDE_BYTES (8 * sizeof(wide_word))
#define WIDE_BLOCK (16 * sizeof(wide_word))

/* The length that F hashes, which ends its padding. */
#define SPHINCS_F_BITS (8 * (SHA256_BLOCK + SPHINCS_COMPRESSED_BYTES + SPHINCS_N))

/* The midstates after PK.seed, padded with zeros to a block. */
typedef struct {
    uint32_t narrow[8];
    wide_word wide[8];
} sphincs_seed;

/* The last two of the 24 bytes are not part of it. */
static inline void sphincs_compressed_bytes(uint8_t out[24], const sphincs_address *adrs) {
    uint64_t words[3];
    sphincs_compressed_words(words, adrs);
    for (size_t i = 0; i < 3; i++) {
        store64_be(out + 8 * i, words[i]);
    }
}

/* H and T: SHA-256 if n is 16, and otherwise SHA-512. */
static inline void sphincs_sha2_t(uint8_t *out, const uint8_t *in, size_t len,
                                  const sphincs_seed *seed, const sphincs_address *adrs) {
    uint8_t bytes[WIDE_BYTES];
    wide_hash hash;
    sphincs_compressed_bytes(bytes, adrs);
    WIDE(resume)(&hash, seed->wide, 1);
    WIDE(absorb)(&hash, bytes, SPHINCS_COMPRESSED_BYTES);
    WIDE(absorb)(&hash, in, len);
    WIDE(finish)(&hash, bytes);
    memcpy(out, bytes, SPHINCS_N);
}

#endif
