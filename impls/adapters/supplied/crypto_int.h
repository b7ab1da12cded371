/* The more common of SUPERCOP's integer helpers. The build writes crypto_int32.h and its like,
 * each of which uses this macro. A SUPERCOP checkout's own cryptoint/ takes precedence. */
#ifndef PQC_SUPPLIED_CRYPTO_INT_H
#define PQC_SUPPLIED_CRYPTO_INT_H

#include <stdint.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types */
#define PQC_PREDICATE(T, name, parameters, condition)                                              \
    static inline T T##_##name##_01 parameters {                                                   \
        return (T)(condition);                                                                     \
    }                                                                                              \
    static inline T T##_##name##_mask parameters {                                                 \
        return (T)(0 - (T)(condition));                                                            \
    }

#define PQC_CRYPTO_INT(T, standard)                                                                \
    typedef standard T;                                                                            \
    PQC_PREDICATE(T, negative, (T x), (x >> (8 * sizeof x - 1)) & 1)                               \
    PQC_PREDICATE(T, topbit, (T x), (x >> (8 * sizeof x - 1)) & 1)                                 \
    PQC_PREDICATE(T, bottombit, (T x), x & 1)                                                      \
    PQC_PREDICATE(T, bitmod, (T x, T s), (x >> (s & (8 * sizeof x - 1))) & 1)                      \
    PQC_PREDICATE(T, zero, (T x), x == 0)                                                          \
    PQC_PREDICATE(T, nonzero, (T x), x != 0)                                                       \
    PQC_PREDICATE(T, positive, (T x), x > 0)                                                       \
    PQC_PREDICATE(T, equal, (T x, T y), x == y)                                                    \
    PQC_PREDICATE(T, unequal, (T x, T y), x != y)                                                  \
    PQC_PREDICATE(T, smaller, (T x, T y), x < y)                                                   \
    PQC_PREDICATE(T, leq, (T x, T y), x <= y)                                                      \
    static inline T T##_min(T x, T y) {                                                            \
        return y ^ ((x ^ y) & T##_smaller_mask(x, y));                                             \
    }                                                                                              \
    static inline T T##_max(T x, T y) {                                                            \
        return x ^ ((x ^ y) & T##_smaller_mask(x, y));                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
