#include "sha2.h"

PQC_KERNEL void sha512_compress_x4(uint64_t states[8][4], uint64_t blocks[16][4]) {
    for (size_t j = 0; j < 4; j++) {
        uint64_t state[8];
        uint8_t block[SHA512_BLOCK];
        for (size_t i = 0; i < 8; i++) {
            state[i] = states[i][j];
        }
        for (size_t i = 0; i < 16; i++) {
            store64_be(block + 8 * i, blocks[i][j]);
        }
        sha512_compress(state, block);
        for (size_t i = 0; i < 8; i++) {
            states[i][j] = state[i];
        }
    }
}
