/* Golomb-Rice codes, sixteen values at a time, with no branch on a single value. */
#include <immintrin.h>

#include "gaps_avx2.h"
#include "kernels.h"

PQC_INLINE void store64(uint8_t *out, uint64_t x) {
    memcpy(out, &x, sizeof x);
}

PQC_INLINE __m128i count_of(unsigned bits) {
    return _mm_cvtsi32_si128((int)bits);
}

PQC_INLINE __m256i complement_if_negative(__m256i x) {
    return x ^ _mm256_srai_epi16(x, 15);
}

/* Of four 64-bit lanes. */
PQC_INLINE size_t lane_sum(__m256i wide_sums) {
    __m128i sum =
        _mm_add_epi64(_mm256_castsi256_si128(wide_sums), _mm256_extracti128_si256(wide_sums, 1));
    return (size_t)(_mm_cvtsi128_si64(sum) + _mm_extract_epi64(sum, 1));
}

/* In bits, or 0 if a value is out of range. */
static size_t code_length(const __m256i *x, size_t k, unsigned low, unsigned high) {
    const __m256i zero = _mm256_setzero_si256();
    __m256i any = zero;
    __m256i sums = zero;
    for (size_t r = 0; r < k / 16; r++) {
        __m256i v = complement_if_negative(x[r]);
        any |= v;
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(_mm256_srl_epi16(v, count_of(low)), zero));
    }
    any = _mm256_srl_epi16(any, count_of(high));
    return _mm256_testz_si256(any, any) ? k * (low + 2) + lane_sum(sums) : 0;
}

/* Eight values fill `low` bytes. Stores run ahead with zeros, into what is written later. */
static void write_fixed_parts(uint8_t *y, const __m256i *x, size_t k, unsigned low) {
    uint64_t mask = 0x0001000100010001 * (((uint64_t)1 << low) - 1);
    uint8_t *out = y + k / 8;
    for (size_t r = 0; r < k / 16; r++) {
        uint32_t signs = _pext_u32((uint32_t)_mm256_movemask_epi8(x[r]), 0xAAAAAAAA);
        memcpy(y + 2 * r, &signs, 2);
        uint64_t v[4];
        _mm256_storeu_si256((__m256i *)v, complement_if_negative(x[r]));
        for (size_t i = 0; i < 4; i += 2, out += low) {
            uint64_t second = _pext_u64(v[i + 1], mask);
            store64(out, _pext_u64(v[i], mask) | second << 4 * low);
            store64(out + 8, second >> (64 - 4 * low));
        }
    }
}

typedef struct {
    uint8_t *out;
    uint64_t pending;
    size_t count; /* of pending bits, below 8 */
} bit_writer;

/* Each 16-bit lane of `mask` has z + 1 low bits set, 56 in all at most. */
PQC_INLINE void write_unary(bit_writer *w, uint64_t mask) {
    w->pending |= _pext_u64(~(mask >> 1 & 0x7FFF7FFF7FFF7FFF), mask) << w->count;
    w->count += (size_t)__builtin_popcountll(mask);
    store64(w->out, w->pending);
    w->out += w->count / 8;
    w->pending >>= w->count & 56;
    w->count %= 8;
}

static void write_high_parts(uint8_t *out, const __m256i *x, size_t k, unsigned low) {
    const __m256i low_ones = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(1, 3, 7, 15, 31, 63, 127, -1, -1, -1, -1, -1, -1, -1, -1, -1));
    const __m256i high_ones = _mm256_slli_si256(low_ones, 8);
    bit_writer w = {out, 0, 0};
    for (size_t r = 0; r < k / 16; r++) {
        __m256i z = _mm256_srl_epi16(complement_if_negative(x[r]), count_of(low));
        uint64_t masks[4];
        _mm256_storeu_si256((__m256i *)masks,
                            _mm256_shuffle_epi8(low_ones, z | _mm256_set1_epi16(INT16_MIN)) |
                                _mm256_shuffle_epi8(high_ones, _mm256_slli_epi16(z, 8)));
        PQC_UNROLL
        for (size_t i = 0; i < 4; i++) {
            uint64_t mask = masks[i];
            if (__builtin_expect(__builtin_popcountll(mask) > 56, 0)) {
                write_unary(&w, mask & UINT32_MAX);
                mask >>= 32;
            }
            write_unary(&w, mask);
        }
    }
}

PQC_KERNEL size_t hawk_compress(uint8_t *y, size_t len, const int16_t *x, size_t k, unsigned low,
                                unsigned high) {
    const __m256i *values = (const __m256i *)x;
    size_t bits = code_length(values, k, low, high);
    if (bits == 0 || bits > 8 * len) {
        return 0;
    }
    write_fixed_parts(y, values, k, low);
    write_high_parts(y + k / 8 * (low + 1), values, k, low);
    return bits;
}

/* GAPS has the runs of zeros before each set bit of a byte. Writes up to 7 values too many. */
static int read_high_parts(uint8_t *z, size_t k, const uint8_t *y, const uint8_t *end) {
    uint64_t run = 0;
    for (size_t i = 0; i < k; y++) {
        if (y >= end || run >= 16) {
            return -1;
        }
        store64(z + i, GAPS[*y] + run);
        i += (size_t)__builtin_popcount(*y);
        run = (*y == 0 ? run : 0) + _lzcnt_u32(*y) - 24;
    }
    return 0;
}

PQC_KERNEL size_t hawk_decompress(int16_t *x, const uint8_t *y, size_t len, size_t k, unsigned low,
                                  unsigned high) {
    PQC_ALIGNED uint8_t z[HAWK_N + 8];
    size_t fixed_bytes = k / 8 * (low + 1);
    if (len < fixed_bytes || read_high_parts(z, k, y + fixed_bytes, y + len) != 0) {
        return 0;
    }

    /* Each lane takes the two bytes that hold its low bits, and multiplies those to its top. The
     * loads run ahead into the high parts, which have k bits at least. */
    const __m256i zero = _mm256_setzero_si256();
    const __m256i places = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048,
                                             4096, 8192, 16384, INT16_MIN);
    int16_t bytes[8];
    int16_t factors[8];
    for (unsigned i = 0; i < 8; i++) {
        bytes[i] = (int16_t)(i * low / 8 * 0x0101 + 0x0100);
        factors[i] = (int16_t)(1 << (16 - low - i * low % 8));
    }
    __m256i gather = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)bytes));
    __m256i raise = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)factors));
    __m256i any = zero;
    __m256i sums = zero;
    const uint8_t *in = y + k / 8;
    for (size_t r = 0; r < k / 16; r++, in += 2 * low) {
        __m256i packed = _mm256_loadu2_m128i((const __m128i *)(in + low), (const __m128i *)in);
        __m256i lows = _mm256_mullo_epi16(_mm256_shuffle_epi8(packed, gather), raise);
        __m256i highs = _mm256_cvtepu8_epi16(((const __m128i *)z)[r]);
        any |= highs;
        sums = _mm256_add_epi64(sums, _mm256_sad_epu8(highs, zero));
        int16_t signs;
        memcpy(&signs, y + 2 * r, sizeof signs);
        ((__m256i *)x)[r] = _mm256_srl_epi16(lows, count_of(16 - low)) ^
                            _mm256_sll_epi16(highs, count_of(low)) ^
                            _mm256_cmpeq_epi16(_mm256_set1_epi16(signs) & places, places);
    }
    any = _mm256_srl_epi16(any, count_of(high - low));
    return _mm256_testz_si256(any, any) ? k * (low + 2) + lane_sum(sums) : 0;
}
