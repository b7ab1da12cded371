#include "sha2.h"

typedef uint32_t sha256_word;
#include "sha256_rounds.h"

PQC_KERNEL void sha256_compress(uint32_t state[8], const uint8_t block[SHA256_BLOCK]) {
    uint32_t w[16];
    for (size_t i = 0; i < 16; i++) {
        w[i] = sha256_load_word(block + 4 * i);
    }
    sha256_rounds(state, w);
}
