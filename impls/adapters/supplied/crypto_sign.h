/* What SUPERCOP generates for an implementation of crypto_sign. */
#ifndef PQC_SUPPLIED_CRYPTO_SIGN_H
#define PQC_SUPPLIED_CRYPTO_SIGN_H

#include "api.h"

#define crypto_sign_PUBLICKEYBYTES CRYPTO_PUBLICKEYBYTES
#define crypto_sign_SECRETKEYBYTES CRYPTO_SECRETKEYBYTES
#define crypto_sign_BYTES CRYPTO_BYTES

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk);
int crypto_sign(unsigned char *sm, unsigned long long *sm_len, const unsigned char *m,
                unsigned long long m_len, const unsigned char *sk);
int crypto_sign_open(unsigned char *m, unsigned long long *m_len, const unsigned char *sm,
                     unsigned long long sm_len, const unsigned char *pk);

#endif
