/* The generator that the public signatures were made with; the specification fixes none.
 * It is ChaCha20 (RFC 8439) on 48 bytes of seed, with a 64-bit counter XORed into the last two
 * words. Eight blocks are made at a time and interleaved word by word. */
#include "kernels.h"

#define BLOCKS 8
#define WORDS 16

static uint32_t rotate(uint32_t x, unsigned bits) {
    return x << bits | x >> (32 - bits);
}

PQC_INLINE void quarter_round(uint32_t x[WORDS], int a, int b, int c, int d) {
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rotate(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rotate(x[b] ^ x[c], 7);
}

static void block(uint32_t x[WORDS], const uint32_t key[12], uint64_t counter) {
    uint32_t start[WORDS];
    memcpy(start, "expand 32-byte k", 4 * sizeof(uint32_t));
    memcpy(start + 4, key, 12 * sizeof(uint32_t));
    start[14] ^= (uint32_t)counter;
    start[15] ^= (uint32_t)(counter >> 32);
    memcpy(x, start, sizeof start);
    for (int round = 0; round < 20; round += 2) {
        PQC_UNROLL
        for (int i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + i, 8 + i, 12 + i);
        }
        PQC_UNROLL
        for (int i = 0; i < 4; i++) {
            quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
        }
    }
    for (int i = 0; i < WORDS; i++) {
        x[i] += start[i];
    }
}

PQC_KERNEL void falcon_chacha_refill(falcon_sampler *sampler) {
    for (size_t b = 0; b < BLOCKS; b++) {
        uint32_t x[WORDS];
        block(x, sampler->key, sampler->counter++);
        for (size_t i = 0; i < WORDS; i++) {
            memcpy(sampler->buffer + sizeof x[i] * (i * BLOCKS + b), &x[i], sizeof x[i]);
        }
    }
    sampler->used = 0;
}
