/* SHA-256 on eight lanes of AVX2. lanes.h describes the interface. */
#ifndef XMSS_LANES_X8_H
#define XMSS_LANES_X8_H

#include <immintrin.h>

#include "kernels.h"

/* One register holds the same word of every lane. */
typedef uint32_t sha256_word __attribute__((vector_size(32)));
#include "sha256_rounds.h"

#define LANES 8
#define LANES_STEP static __attribute__((noinline, unused))
#define EACH_WORD(i) PQC_UNROLL for (size_t i = 0; (i) < 8; (i)++)

typedef struct {
    sha256_word words[8];
} lanes_half;

typedef lanes_half lanes_state;

typedef struct {
    lanes_state before;
    lanes_state after;
} lanes_start;

PQC_INLINE void lanes_splat(lanes_half *out, const uint32_t w[8]) {
    EACH_WORD(i) {
        out->words[i] = (sha256_word){0} + w[i];
    }
}

PQC_INLINE void lanes_address(lanes_half *out, xmss_address at, const uint32_t heights[LANES],
                              const uint32_t indices[LANES], uint32_t key_and_mask) {
    lanes_splat(out, (const uint32_t[8]){0, 0, 0, at.type, at.leaf, 0, 0, key_and_mask});
    memcpy(&out->words[5], heights, sizeof(sha256_word));
    memcpy(&out->words[6], indices, sizeof(sha256_word));
}

/* Between a node's bytes in each register and a word in each, either way. */
PQC_INLINE void lanes_transpose(__m256i rows[8]) {
    const __m256i swap =
        _mm256_broadcastsi128_si256(_mm_set_epi32(0x0C0D0E0F, 0x08090A0B, 0x04050607, 0x00010203));
    __m256i twos[8];
    __m256i fours[8];
    EACH_WORD(i) {
        twos[i] = i % 2 == 0 ? _mm256_unpacklo_epi32(rows[i], rows[i ^ 1])
                             : _mm256_unpackhi_epi32(rows[i ^ 1], rows[i]);
    }
    EACH_WORD(i) {
        size_t from = (i & 4) + i / 2 % 2;
        fours[i] = i % 2 == 0 ? _mm256_unpacklo_epi64(twos[from], twos[from + 2])
                              : _mm256_unpackhi_epi64(twos[from], twos[from + 2]);
    }
    EACH_WORD(i) {
        rows[i] = i < 4 ? _mm256_permute2x128_si256(fours[i], fours[i ^ 4], 0x20)
                        : _mm256_permute2x128_si256(fours[i ^ 4], fours[i], 0x31);
        rows[i] = _mm256_shuffle_epi8(rows[i], swap);
    }
}

PQC_INLINE void lanes_mask(lanes_half *mask, uint8_t *const nodes[LANES], size_t offset) {
    __m256i rows[8];
    EACH_WORD(i) {
        rows[i] = _mm256_loadu_si256((const void *)(nodes[i] + offset));
    }
    lanes_transpose(rows);
    EACH_WORD(i) {
        mask->words[i] ^= (sha256_word)rows[i];
    }
}

PQC_INLINE void lanes_digest(lanes_half *out, const lanes_state *state) {
    EACH_WORD(i) {
        out->words[i] = state->words[i];
    }
}

PQC_INLINE void lanes_store(uint8_t *const nodes[LANES], const lanes_state *state) {
    __m256i rows[8];
    EACH_WORD(i) {
        rows[i] = (__m256i)state->words[i];
    }
    lanes_transpose(rows);
    EACH_WORD(i) {
        _mm256_storeu_si256((void *)nodes[i], rows[i]);
    }
}

PQC_INLINE void lanes_prepare(lanes_start *start, const uint32_t state[8], const uint32_t w[8],
                              size_t shared) {
    lanes_splat(&start->before, state);
    lanes_splat(&start->after, state);
    PQC_UNROLL
    for (unsigned t = 0; t < shared; t++) {
        sha256_round(start->after.words, t, (sha256_word){0} + (w[t] + SHA256_K[t]));
    }
}

/* One copy serves every kind of block, to spare the cache of decoded instructions. */
LANES_STEP void lanes_late_rounds(lanes_state *state, const lanes_state *before,
                                  const sha256_word variables[restrict 8],
                                  sha256_word w[restrict 16]) {
    sha256_word v[8];
    EACH_WORD(i) {
        v[i] = variables[i];
    }
    sha256_late_rounds(v, w, 16);
    EACH_WORD(i) {
        state->words[i] = before->words[i] + v[i];
    }
}

PQC_INLINE void lanes_rounds(lanes_state *state, const lanes_state *before,
                             const lanes_state *after, const lanes_half *left,
                             const lanes_half *right, size_t shared) {
    sha256_word v[8];
    sha256_word w[16];
    EACH_WORD(i) {
        v[i] = after->words[i];
        w[i] = left->words[i];
        w[i + 8] = right->words[i];
    }
    sha256_early_rounds(v, w, (unsigned)shared, 16);
    lanes_late_rounds(state, before, v, w);
}

PQC_INLINE void lanes_first_block(lanes_state *state, const lanes_start *start,
                                  const lanes_half *left, const lanes_half *right, size_t shared) {
    lanes_rounds(state, &start->before, &start->after, left, right, shared);
}

PQC_INLINE void lanes_block(lanes_state *state, const lanes_half *left, const lanes_half *right) {
    lanes_rounds(state, state, state, left, right, 0);
}

#endif
