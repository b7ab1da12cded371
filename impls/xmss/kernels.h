/* The kernels of XMSS. Each takes many independent hashes, so that a variant can fill its lanes. */
#ifndef XMSS_KERNELS_H
#define XMSS_KERNELS_H

#include "params.h"
#include "sha2.h"

enum { XMSS_OTS, XMSS_L_TREE, XMSS_HASH_TREE };

/* Words 3 to 6 of ADRS (section 2.5). The layer and the tree are 0 with a single tree. */
typedef struct {
    uint32_t type;
    uint32_t leaf;   /* the OTS or L-tree address; 0 in the hash tree */
    uint32_t height; /* or the chain address */
    uint32_t index;  /* or the hash address */
} xmss_address;

/* SEED, and SHA-256's state after toByte(3, 32) || SEED, where each PRF(SEED, ADRS) starts. */
typedef struct {
    uint32_t midstate[8];
    xmss_node bytes;
} xmss_seed;

/* For each i < count, out[i] = RAND_HASH(in[2i], in[2i + 1]) at `first` with i added to its index.
 * `out` may be `in`. */
void xmss_thash(xmss_node *out, xmss_node *in, size_t count, const xmss_seed *seed,
                xmss_address first);

/* Takes nodes[i] from position from[i] to to[i] of chain i, where from[i] <= to[i] < WOTS_W. */
void xmss_wots_chains(xmss_node nodes[WOTS_LEN], const uint8_t from[WOTS_LEN],
                      const uint8_t to[WOTS_LEN], const xmss_seed *seed, uint32_t leaf);

/* The start of each chain, by PRF_keygen of NIST SP 800-208. */
void xmss_wots_secrets(xmss_node nodes[WOTS_LEN], const xmss_node sk_seed, const xmss_seed *seed,
                       uint32_t leaf);

#endif
