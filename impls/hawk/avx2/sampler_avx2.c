/* Algorithm 14 on 32 samples at once, with one register for each of the ten bytes of their 78-bit
 * values.
 *
 * The two tables interleave, so round fences fit between each pair of entries and the next. The
 * number of fences above a value names the one entry that it must be compared with in full, and a
 * byte shuffle fetches that entry without an address. */
#include <immintrin.h>

#include "kernels.h"
#include "sampler_tables_avx2.h"

#define BYTES 10 /* eight for the low 63 bits, and two for the high 15 */
#define GROUP 5  /* registers of y for 16 samples */
#define SIGN_BYTE 7

/* From one group, as pairs of bytes: out[m] has bytes 2m and 2m + 1 of eight samples per half. */
PQC_INLINE void transpose_group(__m256i out[4], const __m256i *y) {
    __m256i even[2] = {_mm256_unpacklo_epi8(y[0], y[1]), _mm256_unpacklo_epi8(y[2], y[3])};
    __m256i odd[2] = {_mm256_unpackhi_epi8(y[0], y[1]), _mm256_unpackhi_epi8(y[2], y[3])};
    __m256i low[2] = {_mm256_unpacklo_epi16(even[0], even[1]),
                      _mm256_unpacklo_epi16(odd[0], odd[1])};
    __m256i high[2] = {_mm256_unpackhi_epi16(even[0], even[1]),
                       _mm256_unpackhi_epi16(odd[0], odd[1])};
    out[0] = _mm256_unpacklo_epi32(low[0], low[1]);
    out[1] = _mm256_unpackhi_epi32(low[0], low[1]);
    out[2] = _mm256_unpacklo_epi32(high[0], high[1]);
    out[3] = _mm256_unpackhi_epi32(high[0], high[1]);
}

/* Lanes hold samples 0 to 7, 16 to 23, 8 to 15 and 24 to 31. */
PQC_INLINE void transpose(__m256i c[BYTES], const __m256i *y) {
    const __m256i evens_first = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
    __m256i pairs[2][BYTES / 2];
    PQC_UNROLL
    for (size_t i = 0; i < 2; i++, y += GROUP) {
        transpose_group(pairs[i], y);
        pairs[i][4] = _mm256_shuffle_epi8(y[4], evens_first);
    }
    PQC_UNROLL
    for (size_t m = 0; m < BYTES / 2; m++) {
        c[2 * m] = _mm256_unpacklo_epi64(pairs[0][m], pairs[1][m]);
        c[2 * m + 1] = _mm256_unpackhi_epi64(pairs[0][m], pairs[1][m]);
    }
}

/* 32 bits as masks, in the same order. */
PQC_INLINE __m256i spread(const uint8_t *bits) {
    int32_t word;
    memcpy(&word, bits, sizeof word);
    const long long ones = 0x0101010101010101;
    __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(word),
                                        _mm256_setr_epi64x(0, 2 * ones, ones, 3 * ones));
    __m256i places = _mm256_set1_epi64x((long long)0x8040201008040201);
    return _mm256_cmpeq_epi8(bytes & places, places);
}

/* Fence m is FENCE_DIGIT[m] in byte FENCE_BYTE[m], and zero in the others. */
PQC_INLINE __m256i fences_above(const __m256i c[BYTES]) {
    const __m256i zero = _mm256_setzero_si256();
    __m256i from[BYTES + 1]; /* nonzero if this byte or a higher one is */
    from[BYTES] = zero;
    PQC_UNROLL
    for (size_t i = BYTES; i > 0; i--) {
        from[i - 1] = from[i] | c[i - 1];
    }
    __m256i count = zero;
    PQC_UNROLL
    for (size_t m = 0; m < sizeof FENCE_BYTE; m++) {
        size_t i = FENCE_BYTE[m];
        __m256i excess = _mm256_subs_epu8(c[i], _mm256_set1_epi8((char)(FENCE_DIGIT[m] - 1)));
        __m256i reached = FENCE_DIGIT[m] == 1 ? from[i] : _mm256_or_si256(from[i + 1], excess);
        count = _mm256_sub_epi8(count, _mm256_cmpeq_epi8(reached, zero));
    }
    return count;
}

/* A mask of the values below entry `index` of their table. Comparisons are signed, so the bytes
 * that use all eight bits have the top one flipped, here and in CDT_BYTES. */
PQC_INLINE __m256i is_below_entry(const __m256i c[BYTES], __m256i index, __m256i odd) {
    const __m256i top = _mm256_set1_epi8(-128);
    __m256i in_even = index | (odd & top); /* the top bit makes a shuffle give zero */
    __m256i in_odd = in_even ^ top;
    __m256i below = _mm256_setzero_si256();
    PQC_UNROLL
    for (size_t i = 0; i < BYTES; i++) {
        const __m256i *rows = (const __m256i *)CDT_BYTES[i];
        __m256i entry =
            _mm256_shuffle_epi8(rows[0], in_even) | _mm256_shuffle_epi8(rows[1], in_odd);
        __m256i byte = i == SIGN_BYTE || i == BYTES - 1 ? c[i] : _mm256_xor_si256(c[i], top);
        /* A borrow adds one to the entry's byte, unless that could overflow. */
        if (CDT_FULL_BYTES >> i & 1) {
            below = _mm256_cmpgt_epi8(entry, byte) | (below & _mm256_cmpeq_epi8(entry, byte));
        } else {
            below = _mm256_cmpgt_epi8(_mm256_sub_epi8(entry, below), byte);
        }
    }
    return below;
}

PQC_KERNEL void hawk_sampler_sign(int8_t x[2 * HAWK_N], const uint64_t y[HAWK_SAMPLER_WORDS],
                                  const hawk_bits t[2]) {
    const __m256i seven_bits = _mm256_set1_epi8(0x7F);
    for (size_t i = 0; i < 2 * HAWK_N / 32; i++) {
        __m256i c[BYTES];
        transpose(c, (const __m256i *)y + 2 * GROUP * i);
        __m256i sign = c[SIGN_BYTE] | seven_bits;
        c[SIGN_BYTE] &= seven_bits;
        c[BYTES - 1] &= seven_bits;
        __m256i odd = spread((const uint8_t *)t + 4 * i);
        __m256i index = fences_above(c);
        __m256i v = _mm256_sub_epi8(index, is_below_entry(c, index, odd));
        v = _mm256_sign_epi8(_mm256_sub_epi8(_mm256_add_epi8(v, v), odd), sign);
        ((__m256i *)x)[i] = _mm256_permute4x64_epi64(v, 0xD8);
    }
}
