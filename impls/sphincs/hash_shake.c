/* The hashes of whole messages with SHAKE: FIPS 205, section 11.1. */
#include "internal.h"

void sphincs_prepare_seed(sphincs_seed *seed, const uint8_t pk_seed[SPHINCS_N]) {
    memcpy(seed->lanes, pk_seed, SPHINCS_N);
}

static void hash_message(uint8_t *out, size_t out_len, const uint8_t first[SPHINCS_N],
                         const uint8_t *second, size_t second_len, const sphincs_message *msg) {
    shake256 xof;
    shake256_init(&xof);
    shake256_absorb(&xof, first, SPHINCS_N);
    shake256_absorb(&xof, second, second_len);
    shake256_absorb(&xof, msg->prefix, msg->prefix_len);
    shake256_absorb(&xof, msg->body, msg->body_len);
    shake256_finish(&xof);
    shake256_squeeze(&xof, out, out_len);
}

void sphincs_prf_msg(uint8_t r[SPHINCS_N], const uint8_t sk_prf[SPHINCS_N],
                     const uint8_t opt_rand[SPHINCS_N], const sphincs_message *msg) {
    hash_message(r, SPHINCS_N, sk_prf, opt_rand, SPHINCS_N, msg);
}

void sphincs_h_msg(uint8_t digest[SPHINCS_M], const uint8_t r[SPHINCS_N], const uint8_t *pk,
                   const sphincs_message *msg) {
    hash_message(digest, SPHINCS_M, r, pk, SPHINCS_PUBLIC_KEY_BYTES, msg);
}
