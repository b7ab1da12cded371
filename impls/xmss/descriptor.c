/* XMSS behind the contract. */
#include "internal.h"

_Static_assert(sizeof(xmss_public_key) == 4 + 2 * XMSS_N, "an encoding has no padding");
_Static_assert(sizeof(xmss_signature) == 4 + (1 + WOTS_LEN + XMSS_HEIGHT) * XMSS_N,
               "an encoding has no padding");

static int keygen(uint8_t *pk, uint8_t *sk, pqc_rng *rng, void *scratch) {
    uint8_t seeds[3 * XMSS_N];
    (void)scratch;
    rng->fill(rng, seeds, sizeof seeds);
    xmss_keygen((xmss_public_key *)pk, (xmss_secret_key *)sk, seeds);
    return 0;
}

static int sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len, void *key,
                pqc_rng *rng, void *scratch) {
    (void)rng;
    (void)scratch;
    *sig_len = sizeof(xmss_signature);
    return xmss_sign((xmss_signature *)sig, msg, msg_len, key);
}

static int verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                  const uint8_t *pk, void *scratch) {
    (void)scratch;
    return xmss_verify(sig, sig_len, msg, msg_len, (const xmss_public_key *)pk);
}

static const pqc_signer SIGN = {.op = "sign", .sign = sign};
static const pqc_signer *const SIGNERS[] = {&SIGN, NULL};

const pqc_impl pqc_descriptor = {
    .abi = PQC_ABI,
    .public_key_bytes = sizeof(xmss_public_key),
    .secret_key_bytes = sizeof(xmss_secret_key),
    .signature_bytes = sizeof(xmss_signature),
    .keygen = keygen,
    .verify = verify,
    .signers = SIGNERS,
    .kernels = xmss_kernel_ops,
};
