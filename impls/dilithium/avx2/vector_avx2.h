/* Loads and stores, without the casts. */
#ifndef PQC_DILITHIUM_VECTOR_AVX2_H
#define PQC_DILITHIUM_VECTOR_AVX2_H

#include <immintrin.h>

#include "base.h"

PQC_INLINE __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

PQC_INLINE void store(void *to, __m256i x) {
    _mm256_storeu_si256(to, x);
}

PQC_INLINE __m256i load_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

/* Where the two overlap, the high half stays. */
PQC_INLINE void store_halves(void *low, void *high, __m256i x) {
    _mm_storeu_si128(low, _mm256_castsi256_si128(x));
    _mm_storeu_si128(high, _mm256_extracti128_si256(x, 1));
}

#endif
