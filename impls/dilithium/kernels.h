/* Everything that a variant of Dilithium may replace, besides `keccak.h`. Algorithm numbers are
 * those of FIPS 204. Byte strings have no alignment, and nothing beyond them may be touched. */
#ifndef PQC_DILITHIUM_KERNELS_H
#define PQC_DILITHIUM_KERNELS_H

#include "hash.h"
#include "params.h"

typedef struct {
    PQC_ALIGNED int32_t c[DILITHIUM_N];
} dilithium_poly;

/* Group "ntt": sums of products in Z_q[x]/(x^256 + 1), as intt(pointwise(a, ntt(b))).
 *
 * NTT form: entry i is congruent to a(1753^(2r + 1)), where r is i with its 8 bits reversed.
 * Product form: the same, divided by 2^32, and within +-2^26.
 * The scheme layer only ever reduces such entries, so code that replaces this group and
 * dilithium_expand_a may choose another order. */

/* Algorithm 41. Coefficients within +-(q - 1) to NTT form, where any int32_t may stand for its
 * class. */
void dilithium_ntt(dilithium_poly *a);

/* The sum of a[j] b[j] over 1 <= count <= 8 terms, from NTT form to product form. a is in [0, q)
 * and b is any int32_t. `out` overlaps neither. */
void dilithium_pointwise(dilithium_poly *out, const dilithium_poly *a, const dilithium_poly *b,
                         size_t count);

/* Algorithm 42. Product form to coefficients in [0, q). */
void dilithium_intt(dilithium_poly *a);

/* Groups "expand-a" and "expand-mask" each sample from a numbered sequence of polynomials.
 *
 * They write those from number `first` on to `out`, and return how many: at least `needed`, which
 * may be 0, and at most `room`. So a kernel can fill all its lanes, and the caller keeps the
 * surplus. They may also absorb ready blocks of `rider`, which may be NULL, or leave it alone. */

/* The room beyond `needed` that callers offer where they can. */
#define DILITHIUM_SURPLUS 3

/* Algorithm 32. Number r l + s is entry (r, s) of A, in NTT form and in [0, q). first + room is at
 * most k l. rho is public. */
size_t dilithium_expand_a(dilithium_poly *out, const uint8_t rho[DILITHIUM_SEED_BYTES],
                          size_t first, size_t needed, size_t room, dilithium_hash *rider);

/* Algorithm 34. The number is the nonce, modulo 2^16. Coefficients are in (-gamma1, gamma1]. */
size_t dilithium_expand_mask(dilithium_poly *out, const uint8_t seed[DILITHIUM_LONG_SEED_BYTES],
                             size_t first, size_t needed, size_t room, dilithium_hash *rider);

/* Group "expand-s": algorithm 33, giving s1 and then s2. Timing may show which half-bytes were
 * rejected. */
void dilithium_expand_s(int8_t s[DILITHIUM_L + DILITHIUM_K][DILITHIUM_N],
                        const uint8_t seed[DILITHIUM_LONG_SEED_BYTES]);

/* Group "challenge". */

/* c is the sum of x^e over these exponents in [0, 512), as x^256 = -1. */
typedef struct {
    uint16_t exponents[DILITHIUM_TAU];
} dilithium_challenge;

/* The coefficients of s, -s and s again, within +-eta. Those of x^e s start at c[512 - e]. */
typedef struct {
    PQC_ALIGNED int8_t c[3 * DILITHIUM_N];
} dilithium_rotations;

/* cs = c s, 32-byte aligned. Addresses may depend on c, as those of SampleInBall do. */
void dilithium_challenge_product(int16_t cs[DILITHIUM_N], const dilithium_challenge *c,
                                 const dilithium_rotations *s);

/* Group "packing". */

/* Algorithm 16, for values below 2^bits and bits <= 13. w is 32-byte aligned. */
void dilithium_simple_bit_pack(uint8_t *out, const uint16_t w[DILITHIUM_N], unsigned bits);

/* Algorithm 19, for 3 <= bits <= 20: each coefficient is b minus its field. */
void dilithium_bit_unpack(dilithium_poly *w, const uint8_t *in, unsigned bits, int32_t b);

#endif
