/* Puts an outside implementation behind the contract. A shim defines the three sizes and the three
 * functions below, which return 0 for success.
 *
 *     ADAPTER_PUBLIC_KEY_BYTES, ADAPTER_SECRET_KEY_BYTES, ADAPTER_SIGNATURE_BYTES (a maximum)
 *
 * and includes this header after the sizes. It may also define ADAPTER_SIGNERS, as pointers to
 * further pqc_signer objects, and ADAPTER_HOLDS_MESSAGE. Any shim may define `adapter_kernels`. */
#ifndef PQC_ADAPTER_H
#define PQC_ADAPTER_H

#include "adapter_runtime.h"

static int adapter_keygen(uint8_t *pk, uint8_t *sk);
static int adapter_sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len,
                        uint8_t *sk);
static int adapter_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk);

#ifndef ADAPTER_SIGNERS
#define ADAPTER_SIGNERS NULL
#endif
#ifndef ADAPTER_HOLDS_MESSAGE
#define ADAPTER_HOLDS_MESSAGE 0
#endif

static int adapted_keygen(uint8_t *pk, uint8_t *sk, pqc_rng *rng, void *scratch) {
    (void)scratch;
    adapter_rng = rng;
    return adapter_keygen(pk, sk);
}

static int adapted_sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len,
                        void *key, pqc_rng *rng, void *scratch) {
    (void)scratch;
    adapter_rng = rng;
    return adapter_sign(sig, sig_len, msg, msg_len, key);
}

static int adapted_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk, void *scratch) {
    (void)scratch;
    adapter_rng = NULL;
    return adapter_verify(sig, sig_len, msg, msg_len, pk);
}

static const pqc_signer ADAPTED_SIGNER = {.op = "sign", .sign = adapted_sign};
static const pqc_signer *const ADAPTED_SIGNERS[] = {&ADAPTED_SIGNER, ADAPTER_SIGNERS, NULL};

/* NOLINTNEXTLINE(misc-definitions-in-headers): one shim includes this */
const pqc_impl pqc_descriptor = {
    .abi = PQC_ABI,
    .public_key_bytes = ADAPTER_PUBLIC_KEY_BYTES,
    .secret_key_bytes = ADAPTER_SECRET_KEY_BYTES,
    .signature_bytes = ADAPTER_SIGNATURE_BYTES,
    .keygen = adapted_keygen,
    .verify = adapted_verify,
    .signers = ADAPTED_SIGNERS,
    .kernels = adapter_kernels,
    .holds_message = ADAPTER_HOLDS_MESSAGE,
};

#endif
