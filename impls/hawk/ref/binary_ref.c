/* Polynomials modulo 2 and x^n + 1, where multiplying by x is a rotation. */
#include "kernels.h"

#define WINDOW 4 /* bits of h at a time */

PQC_KERNEL void hawk_mod_2(hawk_bits *out, const int8_t a[HAWK_N]) {
    for (size_t i = 0; i < HAWK_N / 8; i++) {
        uint64_t eight;
        memcpy(&eight, a + 8 * i, sizeof eight);
        /* The product has bit 8j of its factor at bit 56 + j. */
        ((uint8_t *)out)[i] = (uint8_t)((eight & 0x0101010101010101) * 0x0102040810204080 >> 56);
    }
}

static hawk_bits rotated(const hawk_bits *a, unsigned bits) {
    hawk_bits out;
    uint64_t below = a->word[HAWK_WORDS - 1];
    for (size_t i = 0; i < HAWK_WORDS; i++) {
        out.word[i] = a->word[i] << bits | below >> (64 - bits);
        below = a->word[i];
    }
    return out;
}

/* Lopez and Dahab's comb. The table of a's multiples is indexed by h, which is public. Each entry
 * is there twice in a row, so that a rotation by whole words is an offset. */
static hawk_bits product(const hawk_bits *h, const hawk_bits *a) {
    uint64_t multiples[1 << WINDOW][2 * HAWK_WORDS];
    hawk_bits power = *a;
    memset(multiples[0], 0, sizeof multiples[0]);
    for (size_t bit = 1; bit < 1 << WINDOW; bit *= 2) {
        for (size_t m = 0; m < bit; m++) {
            for (size_t i = 0; i < HAWK_WORDS; i++) {
                multiples[bit + m][i] = multiples[m][i] ^ power.word[i];
                multiples[bit + m][HAWK_WORDS + i] = multiples[bit + m][i];
            }
        }
        power = rotated(&power, 1);
    }
    hawk_bits sum = {{0}};
    for (int place = 64 - WINDOW; place >= 0; place -= WINDOW) {
        sum = rotated(&sum, WINDOW);
        for (size_t j = 0; j < HAWK_WORDS; j++) {
            const uint64_t *term = multiples[h->word[j] >> place & ((1 << WINDOW) - 1)];
            for (size_t i = 0; i < HAWK_WORDS; i++) {
                sum.word[i] ^= term[HAWK_WORDS - j + i];
            }
        }
    }
    return sum;
}

PQC_KERNEL void hawk_binary_product(hawk_bits *t, const hawk_bits h[2], const hawk_bits *a,
                                    const hawk_bits *b) {
    hawk_bits first = product(&h[0], a);
    hawk_bits second = product(&h[1], b);
    for (size_t i = 0; i < HAWK_WORDS; i++) {
        t->word[i] = first.word[i] ^ second.word[i];
    }
}
