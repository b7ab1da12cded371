/* Arithmetic modulo p1 = 2147473409 and p2 = 2147389441. */
#ifndef PQC_HAWK_MODULAR_H
#define PQC_HAWK_MODULAR_H

#include "base.h"
#include "params.h"

/* Node k of the factor tree splits x^2t - w^2 into x^t - w and x^t + w, where w = roots[k]. */
typedef struct {
    uint32_t p;
    uint32_t inverse;  /* 1/p modulo 2^32 */
    uint32_t over_r;   /* 2^-32 modulo p */
    uint32_t r_fourth; /* 2^128 modulo p */
    uint32_t roots[HAWK_N];
    uint32_t quotients[HAWK_N]; /* floor(2^32 roots[k] / p), for Shoup's multiplication */
} hawk_prime;

extern const hawk_prime hawk_primes[2];

typedef struct {
    uint32_t numerator, denominator;
} hawk_fraction;

/* From [-p, p), modulo 2^32, to [0, p). */
static inline uint32_t hawk_positive(uint32_t x, uint32_t p) {
    return x + (p & (0 - (x >> 31)));
}

/* (a b + c d) / 2^32, all in [0, p). */
static inline uint32_t hawk_dot(uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                                const hawk_prime *prime) {
    uint64_t sum = (uint64_t)a * b + (uint64_t)c * d;
    uint64_t multiple = (uint64_t)((uint32_t)sum * prime->inverse) * prime->p;
    return hawk_positive((uint32_t)((sum - multiple) >> 32), prime->p);
}

/* a b / 2^32. */
static inline uint32_t hawk_times(uint32_t a, uint32_t b, const hawk_prime *prime) {
    return hawk_dot(a, b, 0, 0, prime);
}

static inline hawk_fraction hawk_fraction_sum(hawk_fraction a, hawk_fraction b,
                                              const hawk_prime *prime) {
    return (hawk_fraction){hawk_dot(a.numerator, b.denominator, b.numerator, a.denominator, prime),
                           hawk_times(a.denominator, b.denominator, prime)};
}

#endif
