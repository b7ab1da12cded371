/* Both transforms multiply by constants with three VPMADDWD, where Montgomery's method takes six
 * multiplications and some shuffles.
 *
 * A value is two 16-bit digits, a0 + 2^16 a1. Its product with w is congruent to a0 w0 + a1 w1,
 * where w0 = w and w1 = 2^16 w modulo q. The tables split those at bit 7, so the product is
 * 2^7 high + low with one multiply-add for each part. A third reduces 2^7 high, because 2^23 is
 * 2^13 - 1 modulo q. The result is within about +-2^28 whatever the input.
 *
 * VPMADDWD reads the low digit as signed. Flipping bit 15 makes that right but for a constant. The
 * transforms are linear, so one table at the end cancels all those constants.
 * tools/tables/dilithium.py computes it, and proves that nothing overflows. */
#include "kernels.h"
#include "ntt_tables_avx2.h"
#include "vector_avx2.h"

typedef struct {
    __m256i high;
    __m256i low;
} twiddle;

PQC_INLINE twiddle for_each_lane(const int32_t entry[2][8]) {
    return (twiddle){load(entry[0]), load(entry[1])};
}

PQC_INLINE twiddle for_all_lanes(const int32_t entry[2]) {
    return (twiddle){_mm256_set1_epi32(entry[0]), _mm256_set1_epi32(entry[1])};
}

PQC_INLINE __m256i multiply(__m256i a, twiddle w) {
    const __m256i bit_15 = _mm256_set1_epi32(0x8000);
    const __m256i weights = _mm256_set1_epi32(0x1FFF << 16 | 1 << 7);
    __m256i digits = _mm256_xor_si256(a, bit_15);
    __m256i high = _mm256_xor_si256(_mm256_madd_epi16(digits, w.high), bit_15);
    return _mm256_add_epi32(_mm256_madd_epi16(high, weights), _mm256_madd_epi16(digits, w.low));
}

PQC_INLINE void add_and_subtract(__m256i *a, __m256i *b, __m256i t) {
    *b = _mm256_sub_epi32(*a, t);
    *a = _mm256_add_epi32(*a, t);
}

PQC_INLINE void butterfly(__m256i *a, __m256i *b, twiddle w) {
    add_and_subtract(a, b, multiply(*b, w));
}

/* Within each 128-bit half, two bits of a coefficient's index give its place, and a third tells
 * a from b. This rotates the three, so that the upper bit of the place tells a from b. */
PQC_INLINE void interleave(__m256i *a, __m256i *b) {
    __m256i low = _mm256_unpacklo_epi32(*a, *b);
    *b = _mm256_unpackhi_epi32(*a, *b);
    *a = low;
}

/* The other way round. */
PQC_INLINE void deinterleave(__m256i *a, __m256i *b) {
    __m256 x = _mm256_castsi256_ps(*a);
    __m256 y = _mm256_castsi256_ps(*b);
    *a = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0x88));
    *b = _mm256_castps_si256(_mm256_shuffle_ps(x, y, 0xDD));
}

/* Exchanges bit 2 of the index, which tells the halves apart, with bit 3. */
PQC_INLINE void exchange_halves(__m256i *a, __m256i *b) {
    __m256i low = _mm256_permute2x128_si256(*a, *b, 0x20);
    *b = _mm256_permute2x128_si256(*a, *b, 0x31);
    *a = low;
}

/* The first member of pair p, among vectors that pair up at this distance. */
PQC_INLINE size_t paired(size_t p, size_t distance) {
    return p / distance * 2 * distance + p % distance;
}

/* Distances 128, 64 and 32, on every fourth vector from `c` on. */
PQC_INLINE void forward_outer(int32_t *c) {
    __m256i v[8];
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = load(c + 32 * i);
    }
    PQC_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        size_t d = (size_t)4 >> layer;
        PQC_UNROLL
        for (size_t p = 0; p < 4; p++) {
            size_t i = paired(p, d);
            butterfly(&v[i], &v[i + d], for_all_lanes(FORWARD_SHARED[(4 + p) / d]));
        }
    }
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        store(c + 32 * i, v[i]);
    }
}

/* Distances 16 to 1, on one quarter of the coefficients. */
PQC_INLINE void forward_inner(int32_t *c, size_t quarter) {
    __m256i v[8];
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = load(c + 64 * quarter + 8 * i);
    }
    PQC_UNROLL
    for (size_t d = 2; d >= 1; d--) {
        PQC_UNROLL
        for (size_t p = 0; p < 4; p++) {
            size_t i = paired(p, d);
            butterfly(&v[i], &v[i + d],
                      for_all_lanes(FORWARD_SHARED[(16 + 4 * quarter) / d + p / d]));
        }
    }
    PQC_UNROLL
    for (size_t p = 0; p < 4; p++) {
        exchange_halves(&v[2 * p], &v[2 * p + 1]);
    }
    PQC_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        PQC_UNROLL
        for (size_t p = 0; p < 4; p++) {
            butterfly(&v[2 * p], &v[2 * p + 1],
                      for_each_lane(FORWARD_LANES[12 * quarter + 4 * layer + p]));
            interleave(&v[2 * p], &v[2 * p + 1]);
        }
    }
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        int32_t *to = c + 64 * quarter + 16 * (i / 2) + 4 * (i % 2);
        store_halves(to, to + 8, _mm256_add_epi32(v[i], load(FORWARD_OFFSETS[8 * quarter + i])));
    }
}

PQC_KERNEL void dilithium_ntt(dilithium_poly *a) {
    for (size_t column = 0; column < 4; column++) {
        forward_outer(a->c + 8 * column);
    }
    for (size_t quarter = 0; quarter < 4; quarter++) {
        forward_inner(a->c, quarter);
    }
}

/* The inverse is a cyclic transform with the same butterfly, whose sums grow slowly, and then a
 * twist. This is distances 1 to 16, on 64 coefficients. */
PQC_INLINE void inverse_inner(int32_t *c) {
    __m256i v[8];
    PQC_UNROLL
    for (size_t i = 0; i < 8; i += 2) {
        v[i] = load_halves(c + 8 * i, c + 8 * i + 8);
        v[i + 1] = load_halves(c + 8 * i + 4, c + 8 * i + 12);
        deinterleave(&v[i], &v[i + 1]);
        add_and_subtract(&v[i], &v[i + 1], v[i + 1]);
    }
    PQC_UNROLL
    for (size_t layer = 0; layer < 2; layer++) {
        PQC_UNROLL
        for (size_t i = 0; i < 8; i += 2) {
            deinterleave(&v[i], &v[i + 1]);
            butterfly(&v[i], &v[i + 1], for_each_lane(INVERSE_LANES[layer]));
        }
    }
    PQC_UNROLL
    for (size_t i = 0; i < 8; i += 2) {
        exchange_halves(&v[i], &v[i + 1]);
    }
    PQC_UNROLL
    for (size_t d = 1; d <= 2; d++) {
        PQC_UNROLL
        for (size_t p = 0; p < 4; p++) {
            size_t i = paired(p, d);
            butterfly(&v[i], &v[i + d], for_each_lane(INVERSE_LANES[1 + d + p % d]));
        }
    }
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        store(c + 8 * i, v[i]);
    }
}

/* [0, 2^31) to [0, q). */
PQC_INLINE __m256i reduce(__m256i a) {
    __m256i folded = _mm256_madd_epi16(_mm256_srli_epi32(a, 23), _mm256_set1_epi32(0x1FFF));
    a = _mm256_add_epi32(_mm256_and_si256(a, _mm256_set1_epi32(0x7FFFFF)), folded);
    return _mm256_min_epu32(a, _mm256_sub_epi32(a, _mm256_set1_epi32(DILITHIUM_Q)));
}

/* Distances 32, 64 and 128 and the twist, on every fourth vector. */
PQC_INLINE void inverse_outer(int32_t *c, size_t column) {
    __m256i v[8];
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        v[i] = load(c + 8 * column + 32 * i);
    }
    PQC_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        size_t d = (size_t)1 << layer;
        PQC_UNROLL
        for (size_t p = 0; p < 4; p++) {
            size_t i = paired(p, d);
            butterfly(&v[i], &v[i + d], for_each_lane(INVERSE_LANES[1 + 4 * (d + p % d) + column]));
        }
    }
    PQC_UNROLL
    for (size_t i = 0; i < 8; i++) {
        size_t n = column + 4 * i;
        __m256i twisted = multiply(v[i], for_each_lane(INVERSE_TWIST[n]));
        store(c + 8 * n, reduce(_mm256_add_epi32(twisted, load(INVERSE_OFFSETS[n]))));
    }
}

PQC_KERNEL void dilithium_intt(dilithium_poly *a) {
    for (size_t quarter = 0; quarter < 4; quarter++) {
        inverse_inner(a->c + 64 * quarter);
    }
    for (size_t column = 0; column < 4; column++) {
        inverse_outer(a->c, column);
    }
}
