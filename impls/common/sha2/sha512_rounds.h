/* SHA-512's rounds (see sha2_rounds.h) for any word type that has C's operators.
 * Define `sha512_word` first: uint64_t for one state, or a vector of them for several. */
#ifndef PQC_SHA512_ROUNDS_H
#define PQC_SHA512_ROUNDS_H

#include "base.h"
#include "sha2_constants.h"

/* The rotations and shifts of FIPS 180-4, section 4.1.3. */
#define SHA2(name) sha512_##name
#define SHA2_K SHA512_K
#define SHA2_BIG_SIGMA0 28, 34, 39
#define SHA2_BIG_SIGMA1 14, 18, 41
#define SHA2_SMALL_SIGMA0 1, 8, 7
#define SHA2_SMALL_SIGMA1 19, 61, 6
#include "sha2_rounds.h"

#endif
