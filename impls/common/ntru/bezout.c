/* The bottom of the tower: a modular inverse by Bernstein and Yang's division steps (TCHES 2019),
 * then a long division. */
#include "tower.h"

/* Random inputs need 2.0 steps per bit. One that needs more than it gets is just not solved. */
#define STEPS_PER_100_BITS 205

/* The top limbs that estimate a quotient digit. The divisor's length is secret, but it starts
 * well inside them. */
#define ESTIMATE_LIMBS 16

/* 2^28 (f, g) becomes (u f + v g, q f + r g). */
typedef struct {
    int32_t u, v, q, r;
} transition;

/* LIMB_BITS steps, which depend on the low limbs alone. `twice_delta` is odd. */
static transition division_steps(int32_t *twice_delta, uint32_t f, uint32_t g) {
    uint32_t delta = (uint32_t)*twice_delta;
    uint32_t u = 1;
    uint32_t v = 0;
    uint32_t q = 0;
    uint32_t r = 1;
    for (int i = 0; i < LIMB_BITS; i++) {
        uint32_t positive = (delta >> 31) - 1;
        uint32_t odd = 0 - (g & 1);
        uint32_t swap = positive & odd;
        g += ((f ^ positive) - positive) & odd;
        q += ((u ^ positive) - positive) & odd;
        r += ((v ^ positive) - positive) & odd;
        f += g & swap;
        u = (u + (q & swap)) << 1;
        v = (v + (r & swap)) << 1;
        g >>= 1;
        delta = (delta ^ swap) - swap + 2;
    }
    *twice_delta = (int32_t)delta;
    return (transition){(int32_t)u, (int32_t)v, (int32_t)q, (int32_t)r};
}

/* (a, b) = (t (a, b) + (ka, kb) modulus) / 2^28, which is exact. Low limbs come out in [0, 2^28)
 * and the top one has the sign. `modulus` has one limb less than a and b. */
PQC_INLINE void apply(int32_t *restrict a, int32_t *restrict b, transition t,
                      const int32_t *modulus, int32_t ka, int32_t kb, size_t limbs) {
    int64_t carry_a = 0;
    int64_t carry_b = 0;
    for (size_t i = 0; i < limbs; i++) {
        int64_t m = i + 1 < limbs ? modulus[i] : 0;
        carry_a += (int64_t)t.u * a[i] + (int64_t)t.v * b[i] + ka * m;
        carry_b += (int64_t)t.q * a[i] + (int64_t)t.r * b[i] + kb * m;
        if (i > 0) {
            a[i - 1] = (int32_t)(carry_a & LIMB_MASK);
            b[i - 1] = (int32_t)(carry_b & LIMB_MASK);
        }
        carry_a >>= LIMB_BITS;
        carry_b >>= LIMB_BITS;
    }
    a[limbs - 1] = (int32_t)carry_a;
    b[limbs - 1] = (int32_t)carry_b;
}

/* -1/x modulo 2^32 for odd x, by Newton's iteration. */
static uint32_t negated_inverse(uint32_t x) {
    uint32_t y = x;
    for (int i = 0; i < 4; i++) {
        y *= 2 - x * y;
    }
    return 0 - y;
}

/* a = k a, in balanced limbs. */
static void rebalance(int32_t *a, int32_t k, size_t limbs) {
    int64_t carry = 0;
    for (size_t i = 0; i < limbs; i++) {
        carry += (int64_t)k * a[i];
        a[i] = low_limb(carry);
        carry = (carry - a[i]) >> LIMB_BITS;
    }
}

/* Leaves d = numerator / x modulo `modulus` at the start of `room`, with one more limb. Each round
 * adds at most half the modulus to |d| and |e|. */
static int divide_modulo(int32_t *room, int32_t numerator, bigpoly x, bigpoly modulus) {
    size_t limbs = modulus.limbs + 1;
    int32_t *d = memset(room, 0, 4 * limbs * sizeof(int32_t));
    int32_t *e = d + limbs;
    int32_t *f = memcpy(e + limbs, modulus.limb, modulus.limbs * sizeof(int32_t));
    int32_t *g = memcpy(f + limbs, x.limb, x.limbs * sizeof(int32_t));
    e[0] = numerator; /* throughout, x (d, e) = numerator (f, g) */

    uint32_t inverse = negated_inverse((uint32_t)modulus.limb[0]);
    int32_t twice_delta = 1;
    for (size_t round = 0; round <= limbs * STEPS_PER_100_BITS / 100; round++) {
        transition t = division_steps(&twice_delta, (uint32_t)f[0], (uint32_t)g[0]);
        uint32_t low_d = (uint32_t)t.u * (uint32_t)d[0] + (uint32_t)t.v * (uint32_t)e[0];
        uint32_t low_e = (uint32_t)t.q * (uint32_t)d[0] + (uint32_t)t.r * (uint32_t)e[0];
        apply(f, g, t, modulus.limb, 0, 0, limbs);
        apply(d, e, t, modulus.limb, low_limb((int32_t)(low_d * inverse)),
              low_limb((int32_t)(low_e * inverse)), limbs);
    }

    int32_t sign = (f[limbs - 1] >> 31) | 1;
    rebalance(f, sign, limbs);
    rebalance(d, sign, limbs);
    int32_t not_one = f[0] ^ 1;
    for (size_t i = 1; i < limbs; i++) {
        not_one |= f[i];
    }
    return not_one == 0 ? 0 : -1;
}

/* The value of limbs `from` to `to`. */
static fpr estimate(const int32_t *a, size_t from, size_t to) {
    fpr value = FPR(0.0);
    while (to-- > from) {
        value = fpr_add(fpr_mul(value, FPR(1 << LIMB_BITS)), fpr_of(a[to]));
    }
    return value;
}

/* Digits are signed and the remainder is exact, so the next digit mends an estimate that was off
 * by one. `remainder` has one more limb than the divisor. */
static void long_division(bigpoly fraction, int32_t *remainder, bigpoly divisor) {
    size_t limbs = divisor.limbs;
    size_t from = limbs > ESTIMATE_LIMBS ? limbs - ESTIMATE_LIMBS : 0;
    fpr reciprocal = fpr_inv(estimate(divisor.limb, from, limbs));
    for (size_t place = fraction.limbs + 1; place-- > 0;) {
        int32_t digit = fpr_rint(fpr_mul(estimate(remainder, from, limbs + 1), reciprocal));
        if (place < fraction.limbs) {
            fraction.limb[place] = digit;
        }
        int64_t carry = 0;
        int32_t shifted = 0;
        for (size_t i = 0; i < limbs; i++) {
            carry += remainder[i] - (int64_t)digit * divisor.limb[i];
            remainder[i] = shifted;
            shifted = low_limb(carry);
            carry = (carry - shifted) >> LIMB_BITS;
        }
        remainder[limbs] = shifted;
    }
    rebalance(fraction.limb, 1, fraction.limbs);
}

int bezout_fraction(bigpoly fraction, bigpoly f, bigpoly g, int32_t q, int32_t *room) {
    if (divide_modulo(room, -q, g, f) != 0) {
        return -1;
    }
    long_division(fraction, room, f);
    return 0;
}
