#include "sha2.h"

PQC_KERNEL void sha256_compress_x8(uint32_t states[8][8], uint32_t blocks[16][8]) {
    for (size_t j = 0; j < 8; j++) {
        uint32_t state[8];
        uint8_t block[SHA256_BLOCK];
        for (size_t i = 0; i < 8; i++) {
            state[i] = states[i][j];
        }
        for (size_t i = 0; i < 16; i++) {
            sha256_store_word(block + 4 * i, blocks[i][j]);
        }
        sha256_compress(state, block);
        for (size_t i = 0; i < 8; i++) {
            states[i][j] = state[i];
        }
    }
}
