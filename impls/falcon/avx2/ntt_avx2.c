/* The NTT on sixteen signed 16-bit values per register, in two passes: 2 + 7 layers for n = 512
 * and 3 + 7 for n = 1024 (Nguyen and Gaj, AFRICACRYPT 2023).
 *
 * Values are reduced only where the next addition could overflow. tools/tables/falcon_ntt.py
 * chooses those places and proves the bounds: bit r of NTT_REDUCE[layer] or INTT_REDUCE[layer]
 * stands for the butterfly whose first input is register r of its pass. Layer l pairs values that
 * are 2^l apart.
 *
 * The result is shuffled back into the standard order, so that any correct NTT can take this one's
 * place. */
#include <immintrin.h>

#include "kernels.h"
#include "ntt_tables_avx2.h"

#define LANES 16
#define BLOCK 8 /* registers in the pass over the low seven layers */
#define BLOCKS (FALCON_N / LANES / BLOCK)
#define REGISTER_LAYER 4 /* the lowest that pairs whole registers */
#define BLOCK_LAYER 7    /* the lowest that pairs blocks */

/* A constant times 2^16, and that times 1/q modulo 2^16. */
typedef struct {
    __m256i value, twisted;
} factor;

PQC_INLINE __m256i times_q_high(__m256i k) {
    return _mm256_mulhi_epi16(k, _mm256_set1_epi16(FALCON_Q));
}

/* Signed Montgomery multiplication. The result is within q/2 + |a w| / 2^16. */
PQC_INLINE __m256i times(__m256i a, factor w) {
    return _mm256_sub_epi16(_mm256_mulhi_epi16(a, w.value),
                            times_q_high(_mm256_mullo_epi16(a, w.twisted)));
}

PQC_INLINE factor as_factor(__m256i value) {
    return (factor){value, _mm256_mullo_epi16(value, _mm256_set1_epi16(Q_INVERSE))};
}

/* Barrett reduction to about +-q/2. */
PQC_INLINE __m256i reduced(__m256i a) {
    __m256i k = _mm256_mulhi_epi16(a, _mm256_set1_epi16(BARRETT));
    k = _mm256_mulhrs_epi16(k, _mm256_set1_epi16(1 << (31 - BARRETT_SHIFT)));
    return _mm256_sub_epi16(a, _mm256_mullo_epi16(k, _mm256_set1_epi16(FALCON_Q)));
}

PQC_INLINE void butterfly(__m256i *a, __m256i *b, factor w, unsigned reduce, int inverse) {
    if (inverse) {
        __m256i sum = _mm256_add_epi16(*a, *b);
        *b = times(_mm256_sub_epi16(*a, *b), w);
        *a = reduce ? reduced(sum) : sum;
    } else {
        __m256i t = times(*b, w);
        __m256i u = reduce ? reduced(*a) : *a;
        *a = _mm256_add_epi16(u, t);
        *b = _mm256_sub_epi16(u, t);
    }
}

PQC_INLINE unsigned reduces(unsigned layer, size_t r, int inverse) {
    return (inverse ? INTT_REDUCE[layer] : NTT_REDUCE[layer]) >> r & 1;
}

/* One layer between `count` registers, `distance` apart. They are node `node` of the factor tree,
 * whose descendants at each depth are consecutive. */
PQC_INLINE void layer_across(__m256i *x, size_t count, size_t distance, size_t node, unsigned layer,
                             int inverse) {
    PQC_UNROLL
    for (size_t r = 0; r < count; r++) {
        if ((r & distance) == 0) {
            const int32_t *w = WIDE_ROOTS[inverse][(node * count + r) / (2 * distance)];
            butterfly(&x[r], &x[r + distance],
                      (factor){_mm256_set1_epi32(w[0]), _mm256_set1_epi32(w[1])},
                      reduces(layer, r, inverse), inverse);
        }
    }
}

/* Swaps the odd runs of 2^layer values in a with the even runs in b. It is its own inverse. */
PQC_INLINE void exchange(__m256i *a, __m256i *b, unsigned layer) {
    __m256i x = *a;
    __m256i y = *b;
    if (layer == 3) {
        *a = _mm256_inserti128_si256(x, _mm256_castsi256_si128(y), 1);
        *b = _mm256_permute2x128_si256(x, y, 0x31);
    } else if (layer == 2) {
        *a = _mm256_unpacklo_epi64(x, y);
        *b = _mm256_unpackhi_epi64(x, y);
    } else if (layer == 1) {
        *a = _mm256_blend_epi32(x, _mm256_slli_epi64(y, 32), 0xAA);
        *b = _mm256_blend_epi32(_mm256_srli_epi64(x, 32), y, 0xAA);
    } else {
        *a = _mm256_blend_epi16(x, _mm256_slli_epi32(y, 16), 0xAA);
        *b = _mm256_blend_epi16(_mm256_srli_epi32(x, 16), y, 0xAA);
    }
}

/* After the four exchanges a holds the even values of the pair of registers and b the odd ones. */
PQC_INLINE void interleave(__m256i *a, __m256i *b) {
    __m256i low = _mm256_unpacklo_epi16(*a, *b);
    *b = _mm256_unpackhi_epi16(*a, *b);
    *a = low;
    exchange(a, b, 3);
}

PQC_INLINE void deinterleave(__m256i *a, __m256i *b) {
    const __m256i evens_first = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    exchange(a, b, 3);
    *a = _mm256_shuffle_epi8(*a, evens_first);
    *b = _mm256_shuffle_epi8(*b, evens_first);
    exchange(a, b, 2);
}

/* One layer inside the registers of a block, two registers at a time. */
PQC_INLINE void layer_within(__m256i x[BLOCK], size_t block, unsigned layer, int inverse) {
    PQC_UNROLL
    for (size_t r = 0; r < BLOCK; r += 2) {
        const __m256i *w = (const __m256i *)LANE_ROOTS[inverse][(block * BLOCK + r) / 2][layer];
        if (!inverse) {
            exchange(&x[r], &x[r + 1], layer);
        } else if (layer == 0) {
            deinterleave(&x[r], &x[r + 1]);
        }
        butterfly(&x[r], &x[r + 1], (factor){w[0], w[1]}, reduces(layer, r, inverse), inverse);
        if (inverse) {
            exchange(&x[r], &x[r + 1], layer);
        } else if (layer == 0) {
            interleave(&x[r], &x[r + 1]);
        }
    }
}

PQC_INLINE void copy_registers(__m256i *to, size_t to_step, const __m256i *from, size_t from_step,
                               size_t count) {
    PQC_UNROLL
    for (size_t r = 0; r < count; r++) {
        to[r * to_step] = from[r * from_step];
    }
}

PQC_INLINE void high_layers(__m256i *a, int inverse) {
    for (size_t column = 0; column < BLOCK; column++) {
        __m256i x[BLOCKS];
        copy_registers(x, 1, a + column, BLOCK, BLOCKS);
        PQC_UNROLL
        for (unsigned step = BLOCK_LAYER; step < FALCON_LOGN; step++) {
            unsigned layer = inverse ? step : FALCON_LOGN - 1 - (step - BLOCK_LAYER);
            layer_across(x, BLOCKS, (size_t)1 << (layer - BLOCK_LAYER), 1, layer, inverse);
        }
        copy_registers(a + column, BLOCK, x, 1, BLOCKS);
    }
}

PQC_INLINE void low_layers(__m256i *a, int inverse) {
    for (size_t block = 0; block < BLOCKS; block++, a += BLOCK) {
        __m256i x[BLOCK];
        copy_registers(x, 1, a, 1, BLOCK);
        PQC_UNROLL
        for (unsigned step = 0; step < BLOCK_LAYER; step++) {
            unsigned layer = inverse ? step : BLOCK_LAYER - 1 - step;
            if (layer >= REGISTER_LAYER) {
                size_t distance = (size_t)1 << (layer - REGISTER_LAYER);
                layer_across(x, BLOCK, distance, BLOCKS + block, layer, inverse);
            } else {
                layer_within(x, block, layer, inverse);
            }
        }
        copy_registers(a, 1, x, 1, BLOCK);
    }
}

PQC_KERNEL void falcon_ntt(int16_t a[FALCON_N]) {
    high_layers((__m256i *)a, 0);
    low_layers((__m256i *)a, 0);
}

PQC_KERNEL void falcon_intt(int16_t a[FALCON_N]) {
    low_layers((__m256i *)a, 1);
    high_layers((__m256i *)a, 1);
}

/* One operand must be converted to Montgomery form anyway, so the conversion divides by n too,
 * and the inverse transform has no scaling step. */
PQC_KERNEL void falcon_ntt_mul(int16_t a[FALCON_N], const int16_t b[FALCON_N]) {
    factor conversion = as_factor(_mm256_set1_epi16(MONTGOMERY_SQUARED_OVER_N));
    for (size_t r = 0; r < FALCON_N / LANES; r++) {
        __m256i *x = (__m256i *)a + r;
        *x = times(*x, as_factor(times(((const __m256i *)b)[r], conversion)));
    }
}

/* a^(q - 2) */
PQC_KERNEL int falcon_ntt_invert(int16_t a[FALCON_N]) {
    __m256i zeros = _mm256_setzero_si256();
    for (size_t r = 0; r < FALCON_N / LANES; r++) {
        __m256i *x = (__m256i *)a + r;
        factor base = as_factor(times(*x, as_factor(_mm256_set1_epi16(MONTGOMERY_SQUARED))));
        __m256i power = base.value;
        PQC_UNROLL
        for (int bit = 12; bit >= 0; bit--) {
            power = times(power, as_factor(power));
            if ((FALCON_Q - 2) >> bit & 1) {
                power = times(power, base);
            }
        }
        *x = times(power, as_factor(_mm256_set1_epi16(1)));
        zeros |= _mm256_cmpeq_epi16(base.value, _mm256_setzero_si256()); /* |base| < q */
    }
    return _mm256_movemask_epi8(zeros) != 0;
}
