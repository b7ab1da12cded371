/* What the files of the scheme layer share. */
#ifndef PQC_DILITHIUM_INTERNAL_H
#define PQC_DILITHIUM_INTERNAL_H

#include <stdbool.h>

#include "dilithium.h"

#define N DILITHIUM_N
#define Q DILITHIUM_Q
#define K DILITHIUM_K
#define L DILITHIUM_L
#define GAMMA1 DILITHIUM_GAMMA1
#define GAMMA2 DILITHIUM_GAMMA2
#define BETA DILITHIUM_BETA

typedef dilithium_poly poly;

/* What is hashed to give c-tilde. */
typedef struct {
    uint8_t mu[DILITHIUM_MU_BYTES];
    uint8_t w1[K][DILITHIUM_POLY_BYTES(DILITHIUM_W1_BITS)];
} dilithium_commitment;

/* matrix.c: A, one row at a time, for those who need each row once. */

typedef struct {
    const uint8_t *rho;
    size_t sampled;
    size_t used;
} dilithium_rows;

/* Leaves the next row at the start of `buffer`, which must be the same in every call. */
void dilithium_next_row(dilithium_rows *rows, poly buffer[L + DILITHIUM_SURPLUS],
                        dilithium_hash *rider);

/* challenge.c */

/* Returns nonzero if the message breaks the rules of its interface. */
int dilithium_compute_mu(uint8_t mu[DILITHIUM_MU_BYTES], const uint8_t tr[DILITHIUM_TR_BYTES],
                         const dilithium_message *message);
void dilithium_sample_in_ball(dilithium_challenge *c,
                              const uint8_t c_tilde[DILITHIUM_C_TILDE_BYTES]);

/* NTT(scale c), in [0, q). */
void dilithium_challenge_ntt(poly *c_hat, const dilithium_challenge *c, int32_t scale);

/* codec.c */

void dilithium_pack_s(uint8_t *out, const int8_t s[N]);

/* Returns false if a coefficient is beyond +-eta. */
bool dilithium_unpack_s(dilithium_rotations *s, const uint8_t *in);

void dilithium_pack_z(uint8_t *out, const poly *z);

/* h holds k polynomials of zeros and ones, with at most omega ones in all. */
void dilithium_pack_hints(dilithium_hints *out, const uint8_t h[K * N]);
bool dilithium_hints_are_canonical(const dilithium_hints *h);

/* ops.c and probes.c */

extern const pqc_kernel *const dilithium_kernel_ops[];
extern const pqc_kernel dilithium_sign_probe;
extern const pqc_kernel dilithium_verify_probe;

#endif
