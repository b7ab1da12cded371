#include "sha2.h"

/* One register holds the same word of every state. */
typedef uint32_t sha256_word __attribute__((vector_size(32), may_alias));
#include "sha256_rounds.h"

PQC_KERNEL void sha256_compress_x8(uint32_t states[8][8], uint32_t blocks[16][8]) {
    sha256_word w[16];
    PQC_UNROLL
    for (size_t i = 0; i < 16; i++) {
        w[i] = *(const sha256_word *)blocks[i];
    }
    sha256_rounds((sha256_word *)states, w);
}
