/* What is linked with every outside implementation. */
#ifndef PQC_ADAPTER_RUNTIME_H
#define PQC_ADAPTER_RUNTIME_H

#include "contract.h"

/* The generator of the call in progress. An extra signer sets it before calling the library. */
extern pqc_rng *adapter_rng;

/* Seeded bytes. `randombytes`, `PQCLEAN_randombytes`, `getentropy` and `getrandom` lead here. */
void adapter_random(void *out, size_t len);

/* NULL-terminated, and empty unless a shim defines it. */
extern const pqc_kernel *const adapter_kernels[];

#endif
