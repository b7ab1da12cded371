#include "sha2.h"

typedef uint64_t sha512_word;
#include "sha512_rounds.h"

PQC_KERNEL void sha512_compress(uint64_t state[8], const uint8_t block[SHA512_BLOCK]) {
    uint64_t w[16];
    for (size_t i = 0; i < 16; i++) {
        w[i] = load64_be(block + 8 * i);
    }
    sha512_rounds(state, w);
}
