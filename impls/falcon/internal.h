/* Shared between the files of the scheme layer. */
#ifndef PQC_FALCON_INTERNAL_H
#define PQC_FALCON_INTERNAL_H

#include "falcon.h"

#define N FALCON_N
#define M (FALCON_N / 2) /* complex values in FFT form */

/* codec.c */

void falcon_encode_public_key(uint8_t *pk, const int16_t h[N]);
int falcon_decode_public_key(int16_t h[N], const uint8_t *pk);
void falcon_encode_secret_key(uint8_t *sk, const int8_t f[N], const int8_t g[N], const int8_t F[N]);
int falcon_decode_secret_key(int8_t f[N], int8_t g[N], int8_t F[N], const uint8_t *sk);
int falcon_encode_signature(uint8_t *sig, size_t *sig_len, const uint8_t *nonce,
                            const int16_t s2[N], falcon_format format);
int falcon_decode_signature(int16_t s2[N], const uint8_t *sig, size_t sig_len);

/* private_key.c */

/* The two halves of equation 3.28. The second takes FFT form. */
int falcon_fg_is_short(const int8_t f[N], const int8_t g[N]);
int falcon_orthogonal_is_short(const fpr f[N], const fpr g[N]);

int falcon_load_basis(falcon_basis *basis, falcon_decoded_key *key, const uint8_t *sk, fpr room[N]);

/* tree.c. A Gram matrix of degree n is 2n numbers in a row: g01, then g00 and g11. */

void falcon_gram(fpr gram[2 * N], const falcon_basis *basis);

/* Algorithm 9. `gram` is lost, and has room for 2N more numbers behind it. */
void falcon_build_tree(fpr *tree, fpr *gram);

/* Algorithm 11: t = (t0, t1) becomes z. `room` holds 2N numbers. */
void falcon_sample_tree(falcon_sampler *sampler, fpr t[2 * N], const fpr *tree, fpr *room);

/* The same, building each node as it is needed. `gram` is lost, and has room for 4N more numbers
 * behind it. */
void falcon_sample_gram(falcon_sampler *sampler, fpr t[2 * N], fpr *gram);

/* verify.c */

/* Whether |(s1, s2)|^2 <= beta^2, for coefficients within +-q/2. */
int falcon_is_short(const int16_t s1[N], const int16_t s2[N]);

/* From +-(q - 1) to [0, q). */
static inline int16_t falcon_positive(int16_t x) {
    return (int16_t)(x + ((x >> 15) & FALCON_Q));
}

/* ops.c and sampler_ops.c */

extern const pqc_kernel *const falcon_kernel_ops[];
extern const pqc_kernel falcon_base_sampler_op;
extern const pqc_kernel falcon_sampler_z_op;
extern const pqc_kernel falcon_sampler_replay_op;
extern const pqc_kernel falcon_seeded_sign_op;

#endif
