/* What the files of the scheme layer share. */
#ifndef XMSS_INTERNAL_H
#define XMSS_INTERNAL_H

#include "hash.h"
#include "xmss.h"

/* wots.c */
void xmss_wots_sign(xmss_node sig[WOTS_LEN], const xmss_node digest, const xmss_node sk_seed,
                    const xmss_seed *seed, uint32_t leaf);
void xmss_leaf(xmss_node out, const xmss_node sk_seed, const xmss_seed *seed, uint32_t leaf);
void xmss_leaf_from_signature(xmss_node out, const xmss_signature *sig, const xmss_node digest,
                              const xmss_seed *seed, uint32_t leaf);

/* traversal.c */

/* Replaces node `index` of a level by its parent. */
void xmss_climb(xmss_node node, const xmss_node sibling, const xmss_seed *seed, uint32_t height,
                uint32_t index);

/* Computes the root, and the state for leaf 0. */
void xmss_traversal_start(xmss_secret_key *sk, const xmss_seed *seed);

/* From the state for leaf `used`, which made this signature, to that for the next leaf. */
void xmss_traversal_advance(xmss_secret_key *sk, const xmss_seed *seed, uint32_t used,
                            const xmss_signature *sig, const xmss_node digest);

/* ops.c */
extern const pqc_kernel *const xmss_kernel_ops[];

#endif
