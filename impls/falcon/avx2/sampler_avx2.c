/* SamplerZ on a queue of candidates that are made in batches from four SHAKE256 streams.
 *
 * The first sample of a leaf takes candidates from the front and the second from the back. Four
 * from each end are screened at once, which removes most of the unpredictable branches of the
 * rejection loop. Candidates after the accepted one had no say, so they stay in the queue. Its
 * positions depend only on the number of rejections, as time does in the specification. */
#include "ber_exp.h"
#include "kernels.h"
#include "screen_avx2.h"

#define BATCH FALCON_BASE_BATCH
#define WINDOW 4
#define PERMUTATIONS 3
#define X4_BLOCK_BYTES ((size_t)4 * SHAKE256_RATE)

typedef union {
    uint8_t blocks[PERMUTATIONS][X4_BLOCK_BYTES];
    struct {
        falcon_uniform72 u;
        uint8_t first_byte[BATCH];
        uint8_t signs[BATCH / 8];
    };
} batch_bytes;

_Static_assert(sizeof(batch_bytes) == PERMUTATIONS * X4_BLOCK_BYTES, "all of it is random");

/* Stream j is SHAKE256(seed, j). The fifth gives BerExp its bytes after the first. */
PQC_KERNEL void falcon_sampler_init(falcon_sampler *sampler,
                                    const uint8_t seed[FALCON_SAMPLER_SEED_BYTES]) {
    shake256 *xof = &sampler->later_bytes;
    for (uint8_t stream = 0; stream <= 4; stream++) {
        shake256_init(xof);
        shake256_absorb(xof, seed, FALCON_SAMPLER_SEED_BYTES);
        shake256_absorb(xof, &stream, 1);
        shake256_finish(xof);
        for (size_t lane = 0; stream < 4 && lane < KECCAK_LANES; lane++) {
            sampler->keccak[lane][stream] = xof->state[lane];
        }
    }
    sampler->front = sampler->back = 0;
}

PQC_KERNEL void falcon_sampler_bytes(falcon_sampler *sampler, uint8_t *out, size_t len) {
    shake256_squeeze(&sampler->later_bytes, out, len);
}

PQC_KERNEL int falcon_sampler_replay(falcon_sampler *sampler, const uint8_t *bytes, size_t len) {
    (void)sampler, (void)bytes, (void)len;
    return PQC_UNSUPPORTED;
}

static __attribute__((noinline)) void refill(falcon_sampler *sampler) {
    PQC_ALIGNED batch_bytes random;
    for (size_t i = 0; i < PERMUTATIONS; i++) {
        keccak_f1600_x4(sampler->keccak);
        PQC_UNROLL
        for (size_t lane = 0; lane < SHAKE256_RATE / 8; lane++) {
            _mm256_store_si256((__m256i *)random.blocks[i] + lane,
                               _mm256_load_si256((const __m256i *)sampler->keccak[lane]));
        }
    }
    falcon_base_sampler(sampler->z0, &random.u);

    const __m256i lane_bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    for (size_t j = 0; j < BATCH; j += 8) {
        __m256i z0 = _mm256_load_si256((const __m256i *)(sampler->z0 + j));
        __m256i signs = _mm256_set1_epi8((char)random.signs[j / 8]) & lane_bit;
        __m256i b = _mm256_cmpeq_epi32(signs, lane_bit);
        __m256i z = _mm256_sub_epi32(_mm256_setzero_si256(), z0 ^ b); /* -z0, or z0 + 1 */
        __m256 root = _mm256_cvtepi32_ps(z0);
        __m128i bytes = _mm_loadl_epi64((const __m128i *)(random.first_byte + j));
        _mm256_store_pd(sampler->z + j, _mm256_cvtepi32_pd(_mm256_castsi256_si128(z)));
        _mm256_store_pd(sampler->z + j + 4, _mm256_cvtepi32_pd(_mm256_extracti128_si256(z, 1)));
        _mm256_store_ps(sampler->z_single + j, _mm256_cvtepi32_ps(z));
        _mm256_store_ps(sampler->bias + j,
                        root * root * (float)(HALF_INVERSE_SIGMA_MAX_SQUARED * INVERSE_LN2));
        _mm256_store_si256((__m256i *)(sampler->first_byte + j), _mm256_cvtepu8_epi32(bytes));
    }
    sampler->front = 0;
    sampler->back = BATCH;
}

/* Lanes 0 to 3 are the first four candidates, and lanes 4 to 7 the last four. */
PQC_INLINE __m256 both_ends(const falcon_sampler *sampler, const void *array) {
    const float *numbers = array;
    return _mm256_loadu2_m128(numbers + sampler->back - WINDOW, numbers + sampler->front);
}

PQC_INLINE void ensure_both_ends(falcon_sampler *sampler) {
    if (__builtin_expect(sampler->back - sampler->front < (size_t)2 * WINDOW, 0)) {
        refill(sampler);
    }
}

PQC_INLINE verdicts screen_both_ends(const falcon_sampler *sampler, __m128d r,
                                     double inverse_sigma) {
    __m128 single = _mm_cvtpd_ps(r);
    __m256 centres = _mm256_setr_m128(_mm_permute_ps(single, 0x00), _mm_permute_ps(single, 0x55));
    return screen(both_ends(sampler, sampler->z_single) - centres,
                  both_ends(sampler, sampler->bias),
                  _mm256_castps_si256(both_ends(sampler, sampler->first_byte)), inverse_sigma);
}

/* Algorithm 14 in full, on candidate i. */
static int accepts_exactly(falcon_sampler *sampler, size_t i, double r, double inverse_sigma) {
    uint64_t threshold =
        acceptance_threshold((int32_t)sampler->z[i], sampler->z0[i], FPR(r), FPR(inverse_sigma));
    int w = sampler->first_byte[i] - (int)(threshold >> 56);
    for (int shift = 48; shift >= 0 && w == 0; shift -= 8) {
        uint8_t byte = 0;
        falcon_sampler_bytes(sampler, &byte, 1);
        w = byte - (uint8_t)(threshold >> shift);
    }
    return w < 0;
}

/* The general case. Both ends use up a screening before any refill: dropping a candidate that was
 * seen to be undecided would bias the result. */
static __attribute__((noinline)) __m128d sample_slowly(falcon_sampler *sampler, __m128d r,
                                                       double inverse_sigma, verdicts v) {
    double z[2] = {0, 0};
    int done[2] = {0, 0};
    for (;;) {
        PQC_UNROLL
        for (int end = 0; end < 2; end++) {
            for (int step = 0; step < WINDOW && !done[end]; step++) {
                size_t i = end == 0 ? sampler->front++ : --sampler->back;
                uint32_t lane = 1U << (end == 0 ? step : 2 * WINDOW - 1 - step);
                z[end] = sampler->z[i];
                done[end] = v.undecided & lane ? accepts_exactly(sampler, i, r[end], inverse_sigma)
                                               : (v.alive & lane) != 0;
            }
        }
        if (done[0] && done[1]) {
            return _mm_setr_pd(z[0], z[1]);
        }
        ensure_both_ends(sampler);
        v = screen_both_ends(sampler, r, inverse_sigma);
    }
}

PQC_KERNEL fpc falcon_sampler_z(falcon_sampler *sampler, fpc mu, fpr inverse_sigma) {
    ensure_both_ends(sampler);
    __m128d centre = _mm_setr_pd(mu.re.v, mu.im.v);
    __m128d whole = _mm_floor_pd(centre);
    __m128d r = centre - whole;
    verdicts v = screen_both_ends(sampler, r, inverse_sigma.v);

    uint32_t first = _tzcnt_u32(v.alive);      /* rejections at the front */
    uint32_t last = _lzcnt_u32(v.alive << 24); /* and at the back */
    uint32_t chosen = _blsi_u32(v.alive) | 0x80U >> (last & 31);
    if (__builtin_expect(((first | last) & ~(WINDOW - 1U)) | (chosen & v.undecided), 0)) {
        __m128d z = sample_slowly(sampler, r, inverse_sigma.v, v) + whole;
        return (fpc){FPR(z[0]), FPR(z[1])};
    }
    sampler->front += first + 1;
    sampler->back -= last + 1;
    return (fpc){FPR(sampler->z[sampler->front - 1] + whole[0]),
                 FPR(sampler->z[sampler->back] + whole[1])};
}
