/* SHA-256's rounds (see sha2_rounds.h) for any word type that has C's operators.
 * Define `sha256_word` first: uint32_t for one state, or a vector of them for several. */
#ifndef PQC_SHA256_ROUNDS_H
#define PQC_SHA256_ROUNDS_H

#include "base.h"
#include "sha2_constants.h"

/* The rotations and shifts of FIPS 180-4, section 4.1.2. */
#define SHA2(name) sha256_##name
#define SHA2_K SHA256_K
#define SHA2_BIG_SIGMA0 2, 13, 22
#define SHA2_BIG_SIGMA1 6, 11, 25
#define SHA2_SMALL_SIGMA0 7, 18, 3
#define SHA2_SMALL_SIGMA1 17, 19, 10
#include "sha2_rounds.h"

#endif
