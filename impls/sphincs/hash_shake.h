/* What the kernels of a SHAKE set share: FIPS 205, section 11.1. */
#ifndef PQC_SPHINCS_HASH_SHAKE_H
#define PQC_SPHINCS_HASH_SHAKE_H

#include "address.h"
#include "keccak.h"
#include "params.h"

#define SPHINCS_NODE_LANES (SPHINCS_N / 8)

/* PK.seed, as the first lanes of a state. */
typedef struct {
    uint64_t lanes[SPHINCS_NODE_LANES];
} sphincs_seed;

#endif
