/* The encodings of s1, s2, z and h. */
#include "rounding.h"

void dilithium_pack_s(uint8_t *out, const int8_t s[N]) {
    PQC_ALIGNED uint16_t fields[N];
    for (size_t i = 0; i < N; i++) {
        fields[i] = (uint16_t)(DILITHIUM_ETA - s[i]);
    }
    dilithium_simple_bit_pack(out, fields, DILITHIUM_S_BITS);
}

bool dilithium_unpack_s(dilithium_rotations *s, const uint8_t *in) {
    poly wide;
    int8_t margins = 0;
    dilithium_bit_unpack(&wide, in, DILITHIUM_S_BITS, DILITHIUM_ETA);
    for (size_t i = 0; i < N; i++) {
        int8_t value = (int8_t)wide.c[i];
        margins = (int8_t)(margins | (value + DILITHIUM_ETA)); /* no field gives more than eta */
        s->c[i] = value;
        s->c[i + N] = (int8_t)-value;
        s->c[i + 2 * N] = value;
    }
    return margins >= 0;
}

/* Algorithm 17. Four fields are 9 or 10 bytes. */
void dilithium_pack_z(uint8_t *out, const poly *z) {
    for (size_t i = 0; i < N; i += 4, out += DILITHIUM_Z_BITS / 2) {
        uint64_t words[2] = {0};
        for (size_t j = 0; j < 4; j++) {
            words[0] |= (uint64_t)(uint32_t)(GAMMA1 - z->c[i + j]) << (j * DILITHIUM_Z_BITS);
        }
        words[1] = (uint32_t)(GAMMA1 - z->c[i + 3]) >> (64 - 3 * DILITHIUM_Z_BITS);
        memcpy(out, &words[0], 8);
        memcpy(out + 8, &words[1], DILITHIUM_Z_BITS / 2 - 8);
    }
}

/* 64 bytes that are 0 or 1, as bits. The product moves bit 8i of a word to bit 56 + i. */
static uint64_t as_bits(const uint8_t flags[64]) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t word;
        memcpy(&word, flags + i, sizeof word);
        bits |= (word * 0x0102040810204080 >> 56) << i;
    }
    return bits;
}

/* Algorithm 20. The hints of an accepted signature are public. */
void dilithium_pack_hints(dilithium_hints *out, const uint8_t h[K * N]) {
    uint8_t count = 0;
    memset(out, 0, sizeof *out);
    for (size_t i = 0; i < K * N; i += 64) {
        for (uint64_t bits = as_bits(h + i); bits != 0; bits &= bits - 1) {
            out->positions[count++] = (uint8_t)(i % N + (size_t)__builtin_ctzll(bits));
        }
        out->ends[i / N] = count;
    }
}

/* The tests of algorithm 21. */
bool dilithium_hints_are_canonical(const dilithium_hints *h) {
    size_t start = 0;
    for (size_t r = 0; r < K; start = h->ends[r++]) {
        if (h->ends[r] < start || h->ends[r] > DILITHIUM_OMEGA) {
            return false;
        }
        for (size_t i = start + 1; i < h->ends[r]; i++) {
            if (h->positions[i - 1] >= h->positions[i]) {
                return false;
            }
        }
    }
    for (size_t i = start; i < DILITHIUM_OMEGA; i++) {
        if (h->positions[i] != 0) {
            return false;
        }
    }
    return true;
}
