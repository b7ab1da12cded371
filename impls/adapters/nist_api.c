/* The shim for code with NIST's API. The build defines:
 *
 *     API_PREFIX                         of the macros in api.h
 *     API_KEYPAIR, API_SIGN, API_VERIFY  the symbols, as strings
 *     API_DETACHED                       0 if they are crypto_sign and crypto_sign_open
 *     API_CONTEXT                        1 if they take a context, which is left empty
 *     API_LENGTH                         the type of lengths */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "api.h"

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define ADAPTER_PUBLIC_KEY_BYTES JOIN(API_PREFIX, CRYPTO_PUBLICKEYBYTES)
#define ADAPTER_SECRET_KEY_BYTES JOIN(API_PREFIX, CRYPTO_SECRETKEYBYTES)
#define ADAPTER_SIGNATURE_BYTES JOIN(API_PREFIX, CRYPTO_BYTES)
#define ADAPTER_HOLDS_MESSAGE (!API_DETACHED)
#include "adapter.h"

#if API_CONTEXT
#define CONTEXT_TYPES const uint8_t *, size_t,
#define NO_CONTEXT NULL, 0,
#else
#define CONTEXT_TYPES
#define NO_CONTEXT
#endif

/* Under our own names, so that whatever api.h declares or renames cannot clash. */
typedef API_LENGTH api_length;
typedef int writes_fn(uint8_t *, api_length *, const uint8_t *, api_length,
                      CONTEXT_TYPES const uint8_t *);
int api_keypair(uint8_t *pk, uint8_t *sk) __asm__(API_KEYPAIR);
writes_fn api_sign __asm__(API_SIGN);

static int adapter_keygen(uint8_t *pk, uint8_t *sk) {
    return api_keypair(pk, sk);
}

static int adapter_sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len,
                        uint8_t *sk) {
    api_length len = ADAPTER_SIGNATURE_BYTES + (API_DETACHED ? 0 : msg_len);
    int status = api_sign(sig, &len, msg, msg_len, NO_CONTEXT sk);
    *sig_len = (size_t)len;
    return status;
}

#if API_DETACHED

int api_verify(const uint8_t *, api_length, const uint8_t *, api_length,
               CONTEXT_TYPES const uint8_t *) __asm__(API_VERIFY);

static int adapter_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk) {
    return api_verify(sig, sig_len, msg, msg_len, NO_CONTEXT pk);
}

#else

writes_fn api_open __asm__(API_VERIFY);

/* crypto_sign_open may use as many bytes as it is given. Pages that it leaves alone cost nothing.
 */
static _Alignas(64) uint8_t opened[((size_t)1 << 24) + ADAPTER_SIGNATURE_BYTES];

static int adapter_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk) {
    api_length len = sig_len;
    if (sig_len > sizeof opened || api_open(opened, &len, sig, sig_len, NO_CONTEXT pk) != 0) {
        return -1;
    }
    return len == msg_len && memcmp(opened, msg, msg_len) == 0 ? 0 : -1;
}

#endif
