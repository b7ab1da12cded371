/* Verification's FFT on eight butterflies at once. The results equal `ref`'s bit for bit. */
#include "fixed_roots.h"
#include "kernels.h"
#include "lanes_avx2.h"

#define M (HAWK_N / 2)
#define REGISTERS (M / LANES) /* of real parts, and as many of imaginary parts */

typedef struct {
    __m256i re, im;
} cx8;

typedef struct {
    operands re, im;
} factors;

PQC_INLINE cx8 load(const __m256i *a) {
    return (cx8){a[0], a[REGISTERS]};
}

PQC_INLINE void store(__m256i *a, cx8 x) {
    a[0] = x.re;
    a[REGISTERS] = x.im;
}

PQC_INLINE factors root(size_t node) {
    __m256i re = _mm256_set1_epi32(FIXED_ROOTS_RE[node]);
    __m256i im = _mm256_set1_epi32(FIXED_ROOTS_IM[node]);
    return (factors){{{re, re}}, {{im, im}}};
}

/* For a layer within the pair of registers that starts at register r. */
PQC_INLINE factors roots_within(size_t r, unsigned layer) {
    size_t node = (M + LANES * r) >> (layer + 1);
    return (factors){lane_root_operands(FIXED_ROOTS_RE + node, layer),
                     lane_root_operands(FIXED_ROOTS_IM + node, layer)};
}

/* a b + c d, or a b - c d, in 64 bits. */
PQC_INLINE operands dot(operands a, operands b, operands c, operands d, int subtract) {
    operands out;
    PQC_UNROLL
    for (size_t i = 0; i < 2; i++) {
        __m256i first = _mm256_mul_epi32(a.part[i], b.part[i]);
        __m256i second = _mm256_mul_epi32(c.part[i], d.part[i]);
        out.part[i] = subtract ? _mm256_sub_epi64(first, second) : _mm256_add_epi64(first, second);
    }
    return out;
}

PQC_INLINE __m256i high_words(operands x) {
    return words_of(x.part[0], x.part[1], 1);
}

/* a, b = (2^31 a +- t) >> 32, given 2t. Its high word is t / 2^31 rounded down, and rounding down
 * -t / 2^31 gives the complement of that, plus one if the low word is zero. */
PQC_INLINE void add_and_subtract(__m256i *a, __m256i *b, operands twice) {
    __m256i high = high_words(twice);
    __m256i exact =
        _mm256_cmpeq_epi32(words_of(twice.part[0], twice.part[1], 0), _mm256_setzero_si256());
    *b = _mm256_srai_epi32(_mm256_sub_epi32(_mm256_add_epi32(*a, ~high), exact), 1);
    *a = _mm256_srai_epi32(_mm256_add_epi32(*a, high), 1);
}

/* Values stay within 2^29.5 in modulus, so twice them fits. */
PQC_INLINE void butterfly(cx8 *a, cx8 *b, factors w) {
    operands re = as_operands(_mm256_add_epi32(b->re, b->re));
    operands im = as_operands(_mm256_add_epi32(b->im, b->im));
    add_and_subtract(&a->re, &b->re, dot(re, w.re, im, w.im, 1));
    add_and_subtract(&a->im, &b->im, dot(re, w.im, im, w.re, 0));
}

PQC_INLINE void inverse_butterfly(cx8 *a, cx8 *b, factors w) {
    operands re = as_operands(_mm256_sub_epi32(a->re, b->re));
    operands im = as_operands(_mm256_sub_epi32(a->im, b->im));
    a->re = _mm256_srai_epi32(_mm256_add_epi32(a->re, b->re), 1);
    a->im = _mm256_srai_epi32(_mm256_add_epi32(a->im, b->im), 1);
    b->re = high_words(dot(re, w.re, im, w.im, 0));
    b->im = high_words(dot(im, w.re, re, w.im, 1));
}

typedef void butterfly_fn(cx8 *a, cx8 *b, factors w);

/* One layer between registers that are `distance` apart. */
PQC_INLINE void layer_across(__m256i *a, size_t distance, butterfly_fn *apply) {
    size_t node = REGISTERS / (2 * distance);
    for (size_t start = 0; start < REGISTERS; start += 2 * distance) {
        factors w = root(node++);
        for (__m256i *x = a + start; x < a + start + distance; x++) {
            cx8 first = load(x);
            cx8 second = load(x + distance);
            apply(&first, &second, w);
            store(x, first);
            store(x + distance, second);
        }
    }
}

PQC_INLINE void exchange_both(cx8 *a, cx8 *b, unsigned layer) {
    exchange(&a->re, &b->re, layer);
    exchange(&a->im, &b->im, layer);
}

PQC_KERNEL void hawk_fft(int32_t a[HAWK_N]) {
    __m256i *x = (__m256i *)a;
    for (size_t distance = REGISTERS / 2; distance > 0; distance /= 2) {
        layer_across(x, distance, butterfly);
    }
    PQC_UNROLL
    for (int layer = 2; layer >= 0; layer--) {
        for (size_t r = 0; r < REGISTERS; r += 2) {
            cx8 first = load(x + r);
            cx8 second = load(x + r + 1);
            exchange_both(&first, &second, (unsigned)layer);
            butterfly(&first, &second, roots_within(r, (unsigned)layer));
            if (layer > 0) {
                store(x + r, first);
                store(x + r + 1, second);
            } else {
                store_interleaved(x + r, first.re, second.re);
                store_interleaved(x + r + REGISTERS, first.im, second.im);
            }
        }
    }
}

PQC_INLINE void load_deinterleaved(__m256i *a, __m256i *b, const __m256i *in) {
    const __m128i *halves = (const __m128i *)in;
    __m256i x = _mm256_loadu2_m128i(halves + 2, halves);
    __m256i y = _mm256_loadu2_m128i(halves + 3, halves + 1);
    *a = words_of(x, y, 0);
    *b = words_of(x, y, 1);
}

PQC_KERNEL void hawk_ifft(int32_t a[HAWK_N]) {
    __m256i *x = (__m256i *)a;
    for (size_t r = 0; r < REGISTERS; r += 2) {
        cx8 first;
        cx8 second;
        load_deinterleaved(&first.re, &second.re, x + r);
        load_deinterleaved(&first.im, &second.im, x + r + REGISTERS);
        PQC_UNROLL
        for (unsigned layer = 0; layer < 3; layer++) {
            inverse_butterfly(&first, &second, roots_within(r, layer));
            exchange_both(&first, &second, layer);
        }
        store(x + r, first);
        store(x + r + 1, second);
    }
    for (size_t distance = 1; distance < REGISTERS; distance *= 2) {
        layer_across(x, distance, inverse_butterfly);
    }
}

/* The double 2^52 + x, for x below 2^52, and back. */
#define INTEGER_BITS 0x4330000000000000

PQC_INLINE __m256d as_double(__m256i x) {
    return _mm256_castsi256_pd(x | _mm256_set1_epi64x(INTEGER_BITS)) - _mm256_set1_pd(0x1p52);
}

/* floor(|x| / v) in the low words. The estimate is within 2^-18 before it is rounded, so it is
 * right or one too large, and the remainder tells which. `fits` loses its sign bits where the
 * quotient needs more than 32 bits. */
PQC_INLINE __m256i divide(__m256i x, __m256i v, __m256d reciprocal, __m256i *fits) {
    const __m256i zero = _mm256_setzero_si256();
    __m256i negative = _mm256_cmpgt_epi64(zero, x);
    __m256i size = _mm256_sub_epi64(x ^ negative, negative);
    __m256i high = _mm256_srli_epi64(size, 32);
    *fits &= _mm256_sub_epi64(high, v);
    __m256d value =
        as_double(high) * _mm256_set1_pd(0x1p32) + as_double(_mm256_blend_epi32(size, zero, 0xAA));
    __m256d estimate = _mm256_min_pd(value * reciprocal, _mm256_set1_pd(UINT32_MAX));
    __m256i y = _mm256_castpd_si256(estimate + _mm256_set1_pd(0x1p52));
    y = _mm256_add_epi32(y, _mm256_cmpgt_epi64(_mm256_mul_epu32(y, v), size));
    return _mm256_sub_epi32(y ^ negative, negative);
}

PQC_KERNEL int hawk_fft_quotient(int32_t q01[HAWK_N], const int32_t w1[HAWK_N],
                                 const int32_t q00[HAWK_N / 2], int32_t alpha) {
    const __m256i zero = _mm256_setzero_si256();
    __m256i fits = ~zero;
    for (size_t r = 0; r < REGISTERS; r++) {
        __m256i *x = (__m256i *)q01 + r;
        const __m256i *y = (const __m256i *)w1 + r;
        factors a = {as_operands(x[0]), as_operands(x[REGISTERS])};
        factors b = {as_operands(y[0]), as_operands(y[REGISTERS])};
        operands re = dot(a.re, b.re, a.im, b.im, 1);
        operands im = dot(a.re, b.im, a.im, b.re, 0);
        /* A divisor that is not positive becomes zero, under which no quotient fits. */
        __m256i v = _mm256_add_epi32(((const __m256i *)q00)[r], _mm256_set1_epi32(alpha));
        v = _mm256_max_epi32(v, zero);
        operands wide = {{_mm256_unpacklo_epi32(v, zero), _mm256_unpackhi_epi32(v, zero)}};
        PQC_UNROLL
        for (size_t i = 0; i < 2; i++) {
            __m256d reciprocal = _mm256_set1_pd(1.0) / as_double(wide.part[i]);
            re.part[i] = divide(re.part[i], wide.part[i], reciprocal, &fits);
            im.part[i] = divide(im.part[i], wide.part[i], reciprocal, &fits);
        }
        store(x, (cx8){words_of(re.part[0], re.part[1], 0), words_of(im.part[0], im.part[1], 0)});
    }
    return _mm256_movemask_pd(_mm256_castsi256_pd(fits)) == 15 ? 0 : -1;
}
