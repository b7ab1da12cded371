/* The scheme layer of SLH-DSA (FIPS 205) and SPHINCS+ 3.1. Functions that can fail return 0 for
 * success. Nothing uses the heap.
 *
 * `addrnd` is n fresh random bytes for a hedged signature, or NULL for the deterministic one. */
#ifndef PQC_SPHINCS_H
#define PQC_SPHINCS_H

#include "base.h"
#include "params.h"

/* SPHINCS+ 3.1 has no contexts. */
#define SPHINCS_MAX_CONTEXT (SPHINCS_FIPS ? 255 : 0)

#define SPHINCS_MAX_HEIGHT (SPHINCS_A > SPHINCS_HP ? SPHINCS_A : SPHINCS_HP)

/* The large temporaries of key generation and signing. */
typedef struct {
    uint8_t levels[SPHINCS_MAX_HEIGHT][2 * SPHINCS_BATCH * SPHINCS_N];
    uint8_t chains[SPHINCS_BATCH * SPHINCS_WOTS_BYTES];
    uint8_t from[SPHINCS_BATCH * SPHINCS_LEN];
    uint8_t to[SPHINCS_BATCH * SPHINCS_LEN];
} sphincs_scratch;

/* Algorithm 18. `seeds` holds SK.seed, SK.prf and PK.seed. */
void sphincs_keygen(uint8_t *pk, uint8_t *sk, const uint8_t seeds[3 * SPHINCS_N],
                    sphincs_scratch *scratch);

/* Algorithms 22 and 24. They refuse a context of more than SPHINCS_MAX_CONTEXT bytes. */
int sphincs_sign(uint8_t sig[SPHINCS_SIGNATURE_BYTES], const uint8_t *msg, size_t msg_len,
                 const uint8_t *ctx, size_t ctx_len, const uint8_t *sk, const uint8_t *addrnd,
                 sphincs_scratch *scratch);
int sphincs_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                   const uint8_t *ctx, size_t ctx_len, const uint8_t *pk);

/* M', in two parts so that a long message is not copied. */
typedef struct {
    const uint8_t *prefix;
    size_t prefix_len;
    const uint8_t *body;
    size_t body_len;
} sphincs_message;

/* Algorithms 19 and 20, for known answers. */
void sphincs_sign_internal(uint8_t sig[SPHINCS_SIGNATURE_BYTES], const sphincs_message *msg,
                           const uint8_t *sk, const uint8_t *addrnd, sphincs_scratch *scratch);
int sphincs_verify_internal(const uint8_t *sig, size_t sig_len, const sphincs_message *msg,
                            const uint8_t *pk);

#endif
