/* SHAKE256 of a buffer that may still be filling. A sampling kernel can advance it in a spare lane
 * of a parallel Keccak, where a block costs far less than it does alone. */
#ifndef PQC_DILITHIUM_HASH_H
#define PQC_DILITHIUM_HASH_H

#include "keccak.h"

typedef struct {
    uint64_t state[KECCAK_LANES];
    const uint8_t *in;
    size_t len;
    size_t filled; /* the bytes of `in` that are final */
    size_t blocks; /* those absorbed and permuted */
} dilithium_hash;

static inline void dilithium_hash_start(dilithium_hash *hash, const uint8_t *in, size_t len,
                                        size_t filled) {
    *hash = (dilithium_hash){.in = in, .len = len, .filled = filled};
}

/* The blocks still to come, with the padding. */
static inline size_t dilithium_hash_left(const dilithium_hash *hash) {
    return hash->len / SHAKE256_RATE + 1 - hash->blocks;
}

/* Those of them that can be absorbed now. NULL has none. */
static inline size_t dilithium_hash_ready(const dilithium_hash *hash) {
    if (hash == NULL) {
        return 0;
    }
    return hash->filled / SHAKE256_RATE + (hash->filled == hash->len) - hash->blocks;
}

/* Adds a ready block to a state whose lane i is state[i * stride]. The caller permutes it. */
static inline void dilithium_hash_absorb(dilithium_hash *hash, uint64_t *state, size_t stride) {
    size_t start = hash->blocks++ * SHAKE256_RATE;
    size_t rest = hash->len - start;
    const uint8_t *block = hash->in + start;
    uint8_t padded[SHAKE256_RATE];
    if (rest < SHAKE256_RATE) {
        memset(padded, 0, sizeof padded);
        block = memcpy(padded, block, rest);
        padded[rest] = 0x1F;
        padded[SHAKE256_RATE - 1] |= 0x80;
    }
    for (size_t i = 0; i < SHAKE256_RATE / 8; i++) {
        uint64_t lane;
        memcpy(&lane, block + 8 * i, sizeof lane);
        state[i * stride] ^= lane;
    }
}

/* Does what no kernel has done. The buffer must be full, and len at most SHAKE256_RATE. */
static inline void dilithium_hash_finish(dilithium_hash *hash, uint8_t *out, size_t len) {
    hash->filled = hash->len;
    while (dilithium_hash_left(hash) > 0) {
        dilithium_hash_absorb(hash, hash->state, 1);
        keccak_f1600(hash->state);
    }
    memcpy(out, hash->state, len);
}

#endif
