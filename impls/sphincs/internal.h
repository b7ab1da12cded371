/* What the files of the scheme layer share. Algorithms are those of FIPS 205.
 *
 * An `adrs` parameter gives the layer, the tree and the key pair. */
#ifndef PQC_SPHINCS_INTERNAL_H
#define PQC_SPHINCS_INTERNAL_H

#include "kernels.h"
#include "sphincs.h"

/* hash_sha2.c or hash_shake.c */

void sphincs_prepare_seed(sphincs_seed *seed, const uint8_t pk_seed[SPHINCS_N]);
void sphincs_prf_msg(uint8_t r[SPHINCS_N], const uint8_t sk_prf[SPHINCS_N],
                     const uint8_t opt_rand[SPHINCS_N], const sphincs_message *msg);
void sphincs_h_msg(uint8_t digest[SPHINCS_M], const uint8_t r[SPHINCS_N], const uint8_t *pk,
                   const sphincs_message *msg);

/* What all of a signer's hashes need. PRF is F of SK.seed, so a batch of it takes copies. */
typedef struct {
    sphincs_seed seed;
    uint8_t sk_seeds[SPHINCS_BATCH][SPHINCS_N];
    sphincs_scratch *scratch;
} sphincs_signer;

static inline size_t sphincs_batch(size_t left) {
    return left < SPHINCS_BATCH ? left : SPHINCS_BATCH;
}

/* merkle.c */

/* Trees of one height, whose nodes are numbered through: an XMSS tree, or the k trees of FORS. */
typedef struct {
    sphincs_address adrs; /* of the inner nodes */
    uint32_t trees;
    uint32_t height;
    const uint32_t *opened; /* the number of one leaf in each tree */
    size_t stride;          /* from one tree's authentication path to the next's, in bytes */
} sphincs_forest;

/* Makes count <= SPHINCS_BATCH leaves, from number `first`. */
typedef void sphincs_leaves(uint8_t *out, uint32_t first, size_t count, const void *source);

/* The roots, and unless `paths` is NULL the authentication paths of the opened leaves. */
void sphincs_merkle_build(uint8_t *roots, uint8_t *paths, const sphincs_forest *forest,
                          sphincs_leaves *leaves, const void *source, const sphincs_signer *signer);

/* From the opened leaves to the roots, in place. */
void sphincs_merkle_climb(uint8_t *nodes, const uint8_t *paths, const sphincs_forest *forest,
                          const sphincs_seed *seed);

/* xmss.c */

void sphincs_xmss_root(uint8_t root[SPHINCS_N], const sphincs_signer *signer,
                       const sphincs_address *adrs);

/* These two replace the signed `node` by the root of the tree. */
void sphincs_xmss_sign(uint8_t sig[SPHINCS_XMSS_BYTES], uint8_t node[SPHINCS_N],
                       const sphincs_signer *signer, const sphincs_address *adrs);
void sphincs_xmss_pk_from_sig(uint8_t node[SPHINCS_N], const uint8_t sig[SPHINCS_XMSS_BYTES],
                              const sphincs_seed *seed, const sphincs_address *adrs);

/* fors.c */

void sphincs_fors_sign(uint8_t sig[SPHINCS_FORS_BYTES], uint8_t pk[SPHINCS_N],
                       const uint8_t md[SPHINCS_MD_BYTES], const sphincs_signer *signer,
                       const sphincs_address *adrs);
void sphincs_fors_pk_from_sig(uint8_t pk[SPHINCS_N], const uint8_t sig[SPHINCS_FORS_BYTES],
                              const uint8_t md[SPHINCS_MD_BYTES], const sphincs_seed *seed,
                              const sphincs_address *adrs);

/* ops.c */

extern const pqc_kernel *const sphincs_kernel_ops[];

#endif
