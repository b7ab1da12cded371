/* The parameter sets of FIPS 205, table 2. The build defines SPHINCS_HASH (sha2 or shake),
 * SPHINCS_SET (128s to 256f), and SPHINCS_FIPS (1 for SLH-DSA, 0 for SPHINCS+ 3.1). */
#ifndef PQC_SPHINCS_PARAMS_H
#define PQC_SPHINCS_PARAMS_H

#include <stddef.h>

#define SPHINCS_ROW_128s(column) column(16, 7, 9, 12, 14)
#define SPHINCS_ROW_128f(column) column(16, 22, 3, 6, 33)
#define SPHINCS_ROW_192s(column) column(24, 7, 9, 14, 17)
#define SPHINCS_ROW_192f(column) column(24, 22, 3, 8, 33)
#define SPHINCS_ROW_256s(column) column(32, 8, 8, 14, 22)
#define SPHINCS_ROW_256f(column) column(32, 17, 4, 9, 35)

#define SPHINCS_COLUMN_N(n, d, hp, a, k) n
#define SPHINCS_COLUMN_D(n, d, hp, a, k) d
#define SPHINCS_COLUMN_HP(n, d, hp, a, k) hp
#define SPHINCS_COLUMN_A(n, d, hp, a, k) a
#define SPHINCS_COLUMN_K(n, d, hp, a, k) k

#define SPHINCS_PASTE(a, b) a##b
#define SPHINCS_JOIN(a, b) SPHINCS_PASTE(a, b)
#define SPHINCS_ROW SPHINCS_JOIN(SPHINCS_ROW_, SPHINCS_SET)

#define SPHINCS_N SPHINCS_ROW(SPHINCS_COLUMN_N)   /* bytes of a node */
#define SPHINCS_D SPHINCS_ROW(SPHINCS_COLUMN_D)   /* layers of the hypertree */
#define SPHINCS_HP SPHINCS_ROW(SPHINCS_COLUMN_HP) /* h', the height of a layer */
#define SPHINCS_A SPHINCS_ROW(SPHINCS_COLUMN_A)   /* the height of a FORS tree */
#define SPHINCS_K SPHINCS_ROW(SPHINCS_COLUMN_K)   /* FORS trees */

#define SPHINCS_USES_SHA2_sha2 1
#define SPHINCS_USES_SHA2_shake 0
#define SPHINCS_USES_SHA2 SPHINCS_JOIN(SPHINCS_USES_SHA2_, SPHINCS_HASH)

/* WOTS+, section 5. */
#define SPHINCS_W 16
#define SPHINCS_LEN1 (2 * SPHINCS_N)
#define SPHINCS_LEN (SPHINCS_LEN1 + 3)

/* The three parts of a message's digest, section 9.2. */
#define SPHINCS_TREE_BITS ((SPHINCS_D - 1) * SPHINCS_HP)
#define SPHINCS_MD_BYTES ((SPHINCS_K * SPHINCS_A + 7) / 8)
#define SPHINCS_TREE_BYTES ((SPHINCS_TREE_BITS + 7) / 8)
#define SPHINCS_LEAF_BYTES ((SPHINCS_HP + 7) / 8)
#define SPHINCS_M (SPHINCS_MD_BYTES + SPHINCS_TREE_BYTES + SPHINCS_LEAF_BYTES)

#define SPHINCS_FORS_BYTES ((size_t)SPHINCS_K * (1 + SPHINCS_A) * SPHINCS_N)
#define SPHINCS_WOTS_BYTES ((size_t)SPHINCS_LEN * SPHINCS_N)
#define SPHINCS_XMSS_BYTES (SPHINCS_WOTS_BYTES + SPHINCS_HP * SPHINCS_N)

#define SPHINCS_PUBLIC_KEY_BYTES ((size_t)2 * SPHINCS_N)
#define SPHINCS_SECRET_KEY_BYTES ((size_t)4 * SPHINCS_N)
#define SPHINCS_SIGNATURE_BYTES (SPHINCS_N + SPHINCS_FORS_BYTES + SPHINCS_D * SPHINCS_XMSS_BYTES)

/* How many nodes of a tree are made together. No variant has more lanes. */
#define SPHINCS_BATCH 16

#endif
