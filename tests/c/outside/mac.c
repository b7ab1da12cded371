#include <string.h>

#include "crypto_sign.h"
#include "randombytes.h"

void toy_tag(uint8_t *tag, const uint8_t *key, const uint8_t *msg, size_t len);

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memcpy(pk, sk, CRYPTO_PUBLICKEYBYTES);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *sm_len, const unsigned char *m,
                unsigned long long m_len, const unsigned char *sk) {
    toy_tag(sm, sk, m, m_len);
    memcpy(sm + CRYPTO_BYTES, m, m_len);
    *sm_len = CRYPTO_BYTES + m_len;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *m_len, const unsigned char *sm,
                     unsigned long long sm_len, const unsigned char *pk) {
    uint8_t tag[CRYPTO_BYTES];
    *m_len = sm_len - CRYPTO_BYTES;
    toy_tag(tag, pk, sm + CRYPTO_BYTES, *m_len);
    memcpy(m, sm + CRYPTO_BYTES, *m_len);
    return memcmp(tag, sm, sizeof tag) != 0;
}
