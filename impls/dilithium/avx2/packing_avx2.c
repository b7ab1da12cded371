/* Eight fields are `bits` bytes, so the same shifts and shuffles serve each group of eight. */
#include "kernels.h"
#include "vector_avx2.h"

/* Each half of a vector joins its eight fields: in pairs, in fours, and then all. */
PQC_KERNEL void dilithium_simple_bit_pack(uint8_t *out, const uint16_t w[DILITHIUM_N],
                                          unsigned bits) {
    const int64_t width = bits;
    const __m256i zero = _mm256_setzero_si256();
    const __m256i weights = _mm256_set1_epi32(1 << (16 + bits) | 1);
    const __m256i gap = _mm256_set1_epi64x(32 - 2 * width);
    const __m256i up = _mm256_setr_epi64x(4 * width, 64, 4 * width, 64);
    const __m256i down = _mm256_setr_epi64x(0, 64 - 4 * width, 0, 64 - 4 * width);
    uint8_t bytes[DILITHIUM_POLY_BYTES(DILITHIUM_D) + 16];
    uint8_t *to = bytes;
    PQC_UNROLL
    for (size_t i = 0; i < DILITHIUM_N; i += 16, to += 2 * bits) {
        __m256i pairs = _mm256_madd_epi16(load(w + i), weights);
        __m256i fours = _mm256_srlv_epi64(_mm256_sllv_epi32(pairs, gap), gap);
        __m256i upper = _mm256_sllv_epi64(_mm256_unpackhi_epi64(fours, zero), up);
        store_halves(to, to + bits, _mm256_or_si256(_mm256_srlv_epi64(fours, down), upper));
    }
    memcpy(out, bytes, DILITHIUM_POLY_BYTES(bits));
}

/* The groups whose loads stay inside the input even at 3 bits. */
#define ALWAYS_INSIDE 27

/* Each half of a vector takes four fields from a 16-byte load of its own. */
PQC_KERNEL void dilithium_bit_unpack(dilithium_poly *w, const uint8_t *in, unsigned bits,
                                     int32_t b) {
    const int width = (int)bits;
    const int odd = width % 2 * 4;
    const __m256i first_bits = _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_setr_epi32(0, 1, 2, 3, 0, 1, 2, 3), _mm256_set1_epi32(width)),
        _mm256_setr_epi32(0, 0, 0, 0, odd, odd, odd, odd));
    const __m256i shifts = _mm256_and_si256(first_bits, _mm256_set1_epi32(7));
    const __m256i order = _mm256_add_epi32(
        _mm256_mullo_epi32(_mm256_srli_epi32(first_bits, 3), _mm256_set1_epi32(0x01010101)),
        _mm256_set1_epi32(0x03020100));
    const __m256i mask = _mm256_set1_epi32((1 << bits) - 1);
    const size_t last = DILITHIUM_POLY_BYTES(bits) - 16;
    int32_t *to = w->c;
    size_t low = 0;
    PQC_UNROLL
    for (size_t i = 0; i < DILITHIUM_N / 8; i++, low += bits, to += 8) {
        if (i >= ALWAYS_INSIDE && low + bits / 2 > last) {
            break;
        }
        __m256i x = _mm256_shuffle_epi8(load_halves(in + low, in + low + bits / 2), order);
        x = _mm256_and_si256(_mm256_srlv_epi32(x, shifts), mask);
        store(to, _mm256_sub_epi32(_mm256_set1_epi32(b), x));
    }
    for (; to < w->c + DILITHIUM_N; low += bits, to += 8) { /* loads that must start earlier */
        size_t start = low < last ? low : last;
        __m256i skipped = _mm256_setr_m128i(_mm_set1_epi8((char)(low - start)),
                                            _mm_set1_epi8((char)(low + bits / 2 - last)));
        __m256i x = _mm256_shuffle_epi8(load_halves(in + start, in + last),
                                        _mm256_add_epi8(order, skipped));
        x = _mm256_and_si256(_mm256_srlv_epi32(x, shifts), mask);
        store(to, _mm256_sub_epi32(_mm256_set1_epi32(b), x));
    }
}
