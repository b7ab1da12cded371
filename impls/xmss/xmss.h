/* XMSS (RFC 8391), with the key derivation of NIST SP 800-208. Functions return 0 for success. */
#ifndef XMSS_H
#define XMSS_H

#include "params.h"

/* These structures hold only bytes, and are the encodings. Numbers are big-endian. */

typedef struct {
    uint8_t oid[4];
    xmss_node root;
    xmss_node seed;
} xmss_public_key;

/* Public nodes that spare the signer most of the tree. traversal.c explains them. */
typedef struct {
    xmss_node path[XMSS_HEIGHT];
    xmss_node next_leaf;
    xmss_node stacks[XMSS_REBUILT_LEVELS * (XMSS_REBUILT_LEVELS + 1) / 2];
    xmss_node retained[(1 << XMSS_RETAINED_LEVELS) - 1];
} xmss_traversal;

typedef struct {
    uint8_t oid[4];
    uint8_t index[4];
    xmss_node sk_seed;
    xmss_node sk_prf;
    xmss_node root;
    xmss_node seed;
    xmss_traversal traversal;
} xmss_secret_key;

typedef struct {
    uint8_t index[4];
    xmss_node r;
    xmss_node wots[WOTS_LEN];
    xmss_node path[XMSS_HEIGHT];
} xmss_signature;

/* `seeds` is SK_SEED, SK_PRF and the public SEED. */
void xmss_keygen(xmss_public_key *pk, xmss_secret_key *sk, const uint8_t seeds[3 * XMSS_N]);

/* Moves `sk` on. The caller must save it before releasing the signature, since two signatures with
 * one index allow forgeries. The last signature erases the secrets, and later calls fail. */
int xmss_sign(xmss_signature *sig, const uint8_t *msg, size_t msg_len, xmss_secret_key *sk);

int xmss_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                const xmss_public_key *pk);

#endif
