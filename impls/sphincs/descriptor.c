/* SPHINCS+ and SLH-DSA behind the contract. Randomness is drawn as the authors' NIST API draws it:
 * 3n bytes for a key, and n for a signature. */
#include "internal.h"

static int keygen(uint8_t *pk, uint8_t *sk, pqc_rng *rng, void *scratch) {
    uint8_t seeds[3 * SPHINCS_N];
    rng->fill(rng, seeds, sizeof seeds);
    sphincs_keygen(pk, sk, seeds, scratch);
    return 0;
}

static int sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len, void *key,
                pqc_rng *rng, void *scratch) {
    uint8_t addrnd[SPHINCS_N];
    rng->fill(rng, addrnd, sizeof addrnd);
    *sig_len = SPHINCS_SIGNATURE_BYTES;
    return sphincs_sign(sig, msg, msg_len, NULL, 0, key, addrnd, scratch);
}

static int verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                  const uint8_t *pk, void *scratch) {
    (void)scratch;
    return sphincs_verify(sig, sig_len, msg, msg_len, NULL, 0, pk);
}

static const pqc_signer SIGN = {.op = "sign", .sign = sign};
static const pqc_signer *const SIGNERS[] = {&SIGN, NULL};

const pqc_impl pqc_descriptor = {
    .abi = PQC_ABI,
    .public_key_bytes = SPHINCS_PUBLIC_KEY_BYTES,
    .secret_key_bytes = SPHINCS_SECRET_KEY_BYTES,
    .signature_bytes = SPHINCS_SIGNATURE_BYTES,
    .scratch_bytes = sizeof(sphincs_scratch),
    .keygen = keygen,
    .verify = verify,
    .signers = SIGNERS,
    .kernels = sphincs_kernel_ops,
};
