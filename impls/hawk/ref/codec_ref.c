/* Golomb-Rice codes in three parts: all signs, all low bits, and all high parts in unary. A
 * negative x is coded as its complement, -x - 1. */
#include "kernels.h"

PQC_KERNEL size_t hawk_compress(uint8_t *y, size_t len, const int16_t *x, size_t k, unsigned low,
                                unsigned high) {
    size_t j = k * (low + 1);
    uint8_t *low_part = y + k / 8;
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < k; i++) {
        uint32_t v = (uint32_t)(x[i] ^ x[i] >> 15);
        j += v >> low;
        if (v >> high != 0 || j >= 8 * len) {
            return 0;
        }
        y[j / 8] |= (uint8_t)(1 << j % 8);
        j++;
        y[i / 8] |= (uint8_t)((x[i] < 0) << i % 8);
        pending |= (v & ((1U << low) - 1)) << pending_bits;
        for (pending_bits += low; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
            *low_part++ = (uint8_t)pending;
        }
    }
    return j;
}

/* The high parts are the gaps between the set bits, which are taken from 32 bits at a time. */
static size_t read_high_parts(int16_t *z, const uint8_t *y, size_t len, size_t k, size_t j,
                              size_t limit) {
    size_t i = 0;
    for (size_t byte = j / 8; byte < len; byte += 4) {
        uint32_t bits = 0;
        for (size_t b = 0; b < 4 && byte + b < len; b++) {
            bits |= (uint32_t)y[byte + b] << 8 * b;
        }
        for (; bits != 0; bits &= bits - 1) {
            size_t one = 8 * byte + (size_t)__builtin_ctzl(bits);
            if (one - j >= limit) {
                return 0;
            }
            z[i++] = (int16_t)(one - j);
            j = one + 1;
            if (i == k) {
                return j;
            }
        }
    }
    return 0;
}

PQC_KERNEL size_t hawk_decompress(int16_t *x, const uint8_t *y, size_t len, size_t k, unsigned low,
                                  unsigned high) {
    size_t j = read_high_parts(x, y, len, k, k * (low + 1), (size_t)1 << (high - low));
    for (size_t i = 0; j != 0 && i < k; i++) {
        size_t at = k + i * low;
        int low_bits = (y[at / 8] | y[at / 8 + 1] << 8) >> at % 8 & ((1 << low) - 1);
        int sign = y[i / 8] >> i % 8 & 1;
        x[i] = (int16_t)((x[i] << low | low_bits) ^ -sign);
    }
    return j;
}
