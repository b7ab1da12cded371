/* Everything that a variant of SPHINCS+ may replace. `keccak.h` and `sha2.h` hold the kernels that
 * other families share.
 *
 * Both kernels take many independent hashes, so that a variant can fill any number of lanes. Nodes
 * are the specification's strings of n bytes, back to back, at any alignment. They may be secret;
 * everything else is public. */
#ifndef PQC_SPHINCS_KERNELS_H
#define PQC_SPHINCS_KERNELS_H

#include "address.h"
#include "params.h"

#if SPHINCS_USES_SHA2
#include "hash_sha2.h"
#else
#include "hash_shake.h"
#endif

#define SPHINCS_MAX_CHAINS (SPHINCS_BATCH * SPHINCS_LEN)

/* Group "thash": node i of `out` is T(PK.seed, adrs[i], the i-th run of `width` nodes of `in`), for
 * i < count. Width 1 is F, and PRF when the node is SK.seed; width 2 is H. The widths len and k
 * also occur. `out` and `in` do not overlap. */
void sphincs_thash(uint8_t *out, const uint8_t *in, size_t width, size_t count,
                   const sphincs_seed *seed, const sphincs_address *adrs);

/* Group "wots-chain": algorithm 5 in place on count <= SPHINCS_MAX_CHAINS nodes. Node i goes from
 * position from[i] to position to[i] of its chain, where from[i] <= to[i] < w. It belongs to chain
 * i % len of key pair adrs->key_pair + i / len, in the layer and tree of `adrs`. */
void sphincs_wots_chain(uint8_t *nodes, const uint8_t *from, const uint8_t *to, size_t count,
                        const sphincs_seed *seed, const sphincs_address *adrs);

/* Moves an address from the first key pair to chain i, as counted above. */
static inline void sphincs_select_chain(sphincs_address *adrs, size_t i) {
    adrs->key_pair += (uint32_t)i / SPHINCS_LEN;
    adrs->chain_or_height = (uint32_t)i % SPHINCS_LEN;
}

#endif
