/* ADRS: FIPS 205, sections 4.2 and 11.2. */
#ifndef PQC_SPHINCS_ADDRESS_H
#define PQC_SPHINCS_ADDRESS_H

#include "base.h"

#define SPHINCS_ADDRESS_BYTES 32
#define SPHINCS_COMPRESSED_BYTES 22

enum {
    SPHINCS_WOTS_HASH,
    SPHINCS_WOTS_PK,
    SPHINCS_TREE,
    SPHINCS_FORS_TREE,
    SPHINCS_FORS_ROOTS,
    SPHINCS_WOTS_PRF,
    SPHINCS_FORS_PRF,
};

typedef struct {
    uint64_t tree;
    uint8_t layer;
    uint8_t type;
    uint32_t key_pair;
    uint32_t chain_or_height;
    uint32_t hash_or_index;
} sphincs_address;

/* setTypeAndClear, but the key pair stays. */
static inline sphincs_address sphincs_with_type(const sphincs_address *adrs, uint8_t type) {
    return (sphincs_address){
        .tree = adrs->tree, .layer = adrs->layer, .type = type, .key_pair = adrs->key_pair};
}

static inline void sphincs_address_bytes(uint8_t out[SPHINCS_ADDRESS_BYTES],
                                         const sphincs_address *adrs) {
    store64_be(out, (uint64_t)adrs->layer << 32);
    store64_be(out + 8, adrs->tree);
    store64_be(out + 16, (uint64_t)adrs->type << 32 | adrs->key_pair);
    store64_be(out + 24, (uint64_t)adrs->chain_or_height << 32 | adrs->hash_or_index);
}

/* The 22 bytes of the compressed form and two zeros, as big-endian words. */
static inline void sphincs_compressed_words(uint64_t out[3], const sphincs_address *adrs) {
    out[0] = (uint64_t)adrs->layer << 56 | adrs->tree >> 8;
    out[1] = adrs->tree << 56 | (uint64_t)adrs->type << 48 | (uint64_t)adrs->key_pair << 16 |
             adrs->chain_or_height >> 16;
    out[2] = (uint64_t)adrs->chain_or_height << 48 | (uint64_t)adrs->hash_or_index << 16;
}

#endif
