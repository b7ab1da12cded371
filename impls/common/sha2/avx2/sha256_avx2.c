#include "sha2.h"

#ifdef __SHA__
#include "sha256_ni.h"
#else
typedef uint32_t sha256_word;
#include "sha256_rounds.h"
#endif

PQC_KERNEL void sha256_compress(uint32_t state[8], const uint8_t block[SHA256_BLOCK]) {
#ifdef __SHA__
    sha256_ni_state before = sha256_ni_from_words(state);
    sha256_ni_state after = {before.abef, before.cdgh};
    __m128i w[4];
    PQC_UNROLL
    for (size_t q = 0; q < 4; q++) {
        w[q] = sha256_ni_swap(sha256_ni_load(block + 16 * q));
    }
    sha256_ni_rounds(1, &after, &w, 0);
    sha256_ni_add(&after, &before);
    sha256_ni_store(state, sha256_ni_quad(&after, 0));
    sha256_ni_store(state + 4, sha256_ni_quad(&after, 1));
#else
    uint32_t w[16];
    for (size_t i = 0; i < 16; i++) {
        w[i] = sha256_load_word(block + 4 * i);
    }
    sha256_rounds(state, w);
#endif
}
