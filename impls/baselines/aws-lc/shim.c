/* AWS-LC's ML-DSA, called below its EVP layer so that no allocation is timed. */
#include <stdbool.h>
#include <string.h>

/* The library compiles these as one unit too. NOLINTBEGIN(bugprone-suspicious-include) */
#include "crypto/fipsmodule/cpucap/cpu_intel.c"
#include "crypto/fipsmodule/ml_dsa/ml_dsa.c"
#include "crypto/fipsmodule/sha/keccak1600.c"
#include "crypto/fipsmodule/sha/sha3.c"
/* NOLINTEND(bugprone-suspicious-include) */

#define JOIN_NOW(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_NOW(a, b, c)
#define ADAPTER_PUBLIC_KEY_BYTES JOIN(MLDSA, SET, _PUBLIC_KEY_BYTES)
#define ADAPTER_SECRET_KEY_BYTES JOIN(MLDSA, SET, _PRIVATE_KEY_BYTES)
#define ADAPTER_SIGNATURE_BYTES JOIN(MLDSA, SET, _SIGNATURE_BYTES)
#include "adapter.h"

/* These three stand for the rest of the library, which takes minutes to build. */

__attribute__((constructor)) static void detect_features(void) {
    OPENSSL_cpuid_setup();
}

int RAND_bytes(uint8_t *buf, size_t len) {
    adapter_rng->fill(adapter_rng, buf, len);
    return 1;
}

__attribute__((noinline)) void OPENSSL_cleanse(void *ptr, size_t len) {
    memset(ptr, 0, len);
    __asm__ volatile("" : : "r"(ptr) : "memory"); /* or the wipe would be optimised away */
}

static int adapter_keygen(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[JOIN(MLDSA, SET, _KEYGEN_SEED_BYTES)];
    return !JOIN(ml_dsa_, SET, _keypair)(pk, sk, seed);
}

static int adapter_sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len,
                        uint8_t *sk) {
    return !JOIN(ml_dsa_, SET, _sign)(sk, sig, sig_len, msg, msg_len, NULL, 0);
}

static int adapter_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk) {
    return !JOIN(ml_dsa_, SET, _verify)(pk, sig, sig_len, msg, msg_len, NULL, 0);
}
