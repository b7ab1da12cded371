/* The SHA-3 interface that PQClean, pqm4 and pqax code expects from its harness, on our Keccak. */
#ifndef PQC_SUPPLIED_FIPS202_H
#define PQC_SUPPLIED_FIPS202_H

#include <stddef.h>
#include <stdint.h>

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

/* 25 lanes, then the number of bytes used in the current block. */
typedef struct {
    uint64_t ctx[26];
} pqc_sponge;

void pqc_sponge_absorb(pqc_sponge *s, size_t rate, const uint8_t *in, size_t len);
void pqc_sponge_finish(pqc_sponge *s, size_t rate, uint8_t domain);
void pqc_sponge_squeeze(pqc_sponge *s, size_t rate, uint8_t *out, size_t len);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names */
#define PQC_INCREMENTAL(name, rate)                                                                \
    typedef pqc_sponge name##incctx;                                                               \
    static inline void name##_inc_init(pqc_sponge *s) {                                            \
        *s = (pqc_sponge){{0}};                                                                    \
    }                                                                                              \
    static inline void name##_inc_ctx_clone(pqc_sponge *to, const pqc_sponge *s) {                 \
        *to = *s;                                                                                  \
    }                                                                                              \
    static inline void name##_inc_ctx_release(pqc_sponge *s) {                                     \
        (void)s;                                                                                   \
    }                                                                                              \
    static inline void name##_inc_absorb(pqc_sponge *s, const uint8_t *in, size_t len) {           \
        pqc_sponge_absorb(s, rate, in, len);                                                       \
    }

#define PQC_SHAKE(name, rate)                                                                      \
    PQC_INCREMENTAL(name, rate)                                                                    \
    typedef pqc_sponge name##ctx;                                                                  \
    static inline void name##_ctx_clone(pqc_sponge *to, const pqc_sponge *s) {                     \
        *to = *s;                                                                                  \
    }                                                                                              \
    static inline void name##_ctx_release(pqc_sponge *s) {                                         \
        (void)s;                                                                                   \
    }                                                                                              \
    static inline void name##_inc_finalize(pqc_sponge *s) {                                        \
        pqc_sponge_finish(s, rate, 0x1F);                                                          \
    }                                                                                              \
    static inline void name##_inc_squeeze(uint8_t *out, size_t len, pqc_sponge *s) {               \
        pqc_sponge_squeeze(s, rate, out, len);                                                     \
    }                                                                                              \
    static inline void name##_squeezeblocks(uint8_t *out, size_t blocks, pqc_sponge *s) {          \
        pqc_sponge_squeeze(s, rate, out, (rate) * blocks);                                         \
    }                                                                                              \
    static inline void name##_absorb(pqc_sponge *s, const uint8_t *in, size_t len) {               \
        name##_inc_init(s);                                                                        \
        name##_inc_absorb(s, in, len);                                                             \
        name##_inc_finalize(s);                                                                    \
    }                                                                                              \
    static inline void name(uint8_t *out, size_t out_len, const uint8_t *in, size_t len) {         \
        pqc_sponge s;                                                                              \
        name##_absorb(&s, in, len);                                                                \
        name##_inc_squeeze(out, out_len, &s);                                                      \
    }

#define PQC_SHA3(name, rate)                                                                       \
    PQC_INCREMENTAL(name, rate)                                                                    \
    static inline void name##_inc_finalize(uint8_t *out, pqc_sponge *s) {                          \
        pqc_sponge_finish(s, rate, 0x06);                                                          \
        pqc_sponge_squeeze(s, rate, out, (200 - (rate)) / 2);                                      \
    }                                                                                              \
    static inline void name(uint8_t *out, const uint8_t *in, size_t len) {                         \
        pqc_sponge s = {{0}};                                                                      \
        name##_inc_absorb(&s, in, len);                                                            \
        name##_inc_finalize(out, &s);                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PQC_SHAKE(shake128, SHAKE128_RATE)
PQC_SHAKE(shake256, SHAKE256_RATE)
PQC_SHA3(sha3_256, SHA3_256_RATE)
PQC_SHA3(sha3_384, SHA3_384_RATE)
PQC_SHA3(sha3_512, SHA3_512_RATE)

#endif
