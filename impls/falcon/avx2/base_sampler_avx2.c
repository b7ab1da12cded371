/* BaseSampler on eight values per register (Zhang and Zhang, TCHES 2026), in limbs of 32, 32 and 8
 * bits. Most entries of the table have no high limb, and the last have only a low one. */
#include <immintrin.h>

#include "constants.h"
#include "kernels.h"

/* Flipping the top bit turns signed comparison into unsigned. */
#define TOP_BIT 0x80000000U

static inline __m256i splat(uint32_t x) {
    return _mm256_set1_epi32((int32_t)x);
}

static inline __m256i load_flipped(const uint32_t *limbs) {
    return _mm256_loadu_si256((const __m256i *)limbs) ^ splat(TOP_BIT);
}

/* All ones where limb - borrow < entry. No entry is 2^32 - 1, so adding the borrow cannot wrap. */
static inline __m256i below(__m256i limb, uint32_t entry, __m256i borrow) {
    return _mm256_cmpgt_epi32(_mm256_sub_epi32(splat(entry), borrow), limb);
}

PQC_KERNEL void falcon_base_sampler(int32_t z0[FALCON_BASE_BATCH], const falcon_uniform72 *u) {
    const __m256i zero = _mm256_setzero_si256();
    for (size_t j = 0; j < FALCON_BASE_BATCH; j += 8) {
        __m256i low = load_flipped(u->low + j);
        __m256i middle = load_flipped(u->middle + j);
        __m256i high = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(u->high + j)));
        __m256i count[3] = {zero, zero, zero}; /* by the entry's length in limbs */
        PQC_UNROLL
        for (size_t i = 0; i < RCDT_ENTRIES; i++) {
            size_t top = RCDT[i].high != 0 ? 2 : RCDT[i].middle != 0;
            __m256i less = below(low, RCDT[i].low ^ TOP_BIT, zero);
            if (top >= 1) {
                less = below(middle, RCDT[i].middle ^ TOP_BIT, less);
            }
            if (top == 2) {
                less = below(high, RCDT[i].high, less);
            }
            count[top] = _mm256_sub_epi32(count[top], less);
        }
        /* A short entry counts only where the value's upper limbs are zero. */
        __m256i sum = count[0] & _mm256_cmpeq_epi32(middle, splat(TOP_BIT));
        sum = _mm256_add_epi32(sum, count[1]) & _mm256_cmpeq_epi32(high, zero);
        _mm256_storeu_si256((__m256i *)(z0 + j), _mm256_add_epi32(sum, count[2]));
    }
}
