/* Hawk behind the contract. */
#include "hawk.h"

static const pqc_signer SIGN = {.op = "sign", .sign = hawk_sign};
static const pqc_signer *const SIGNERS[] = {&SIGN, NULL};

const pqc_impl pqc_descriptor = {
    .abi = PQC_ABI,
    .public_key_bytes = HAWK_PUBLIC_KEY_BYTES,
    .secret_key_bytes = HAWK_SECRET_KEY_BYTES,
    .signature_bytes = HAWK_SIGNATURE_BYTES,
    .scratch_bytes = HAWK_SCRATCH_BYTES,
    .keygen = hawk_keygen,
    .verify = hawk_verify,
    .signers = SIGNERS,
    .kernels = hawk_kernel_ops,
};
