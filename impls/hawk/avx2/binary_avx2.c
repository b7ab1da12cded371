/* Polynomials modulo 2 and x^n + 1, by carry-less multiplication of 128-bit digits. */
#include <immintrin.h>

#include "kernels.h"

#define DIGITS (HAWK_N / 128)

PQC_KERNEL void hawk_mod_2(hawk_bits *out, const int8_t a[HAWK_N]) {
    for (size_t i = 0; i < HAWK_N / 32; i++) {
        int bits = _mm256_movemask_epi8(_mm256_slli_epi16(((const __m256i *)a)[i], 7));
        memcpy((uint8_t *)out + 4 * i, &bits, 4);
    }
}

/* With the sum of its two words, for Karatsuba's middle product. */
typedef struct {
    __m128i words, sum;
} digit;

PQC_INLINE digit digit_of(const hawk_bits *a, size_t i) {
    __m128i words = _mm_loadu_si128((const __m128i *)a + i);
    return (digit){words, words ^ _mm_shuffle_epi32(words, 0x4E)};
}

PQC_KERNEL __attribute__((target("pclmul"))) void
hawk_binary_product(hawk_bits *t, const hawk_bits h[2], const hawk_bits *a, const hawk_bits *b) {
    digit left[2][DIGITS];
    digit right[2][2 * DIGITS]; /* twice in a row, since x^n = 1 */
    for (size_t i = 0; i < DIGITS; i++) {
        left[0][i] = digit_of(&h[0], i);
        left[1][i] = digit_of(&h[1], i);
        right[0][i] = right[0][DIGITS + i] = digit_of(a, i);
        right[1][i] = right[1][DIGITS + i] = digit_of(b, i);
    }
    __m128i *out = (__m128i *)t;
    __m128i carry = _mm_setzero_si128();
    for (size_t k = 0; k < DIGITS; k++) {
        __m128i low = _mm_setzero_si128();
        __m128i middle = low;
        __m128i high = low;
        PQC_UNROLL
        for (size_t i = 0; i < 2 * DIGITS; i++) {
            digit x = left[i % 2][i / 2];
            digit y = right[i % 2][DIGITS + k - i / 2];
            low ^= _mm_clmulepi64_si128(x.words, y.words, 0x00);
            middle ^= _mm_clmulepi64_si128(x.sum, y.sum, 0x00);
            high ^= _mm_clmulepi64_si128(x.words, y.words, 0x11);
        }
        middle ^= low ^ high;
        _mm_storeu_si128(out + k, carry ^ low ^ _mm_slli_si128(middle, 8));
        carry = high ^ _mm_srli_si128(middle, 8);
    }
    _mm_storeu_si128(out, _mm_loadu_si128(out) ^ carry);
}
