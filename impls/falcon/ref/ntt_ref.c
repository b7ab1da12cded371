/* The textbook NTT: one layer per loop, and every value fully reduced. */
#include "kernels.h"
#include "ntt_roots.h"

#define Q FALCON_Q

/* From [-q, q) to [0, q). */
static int16_t normalised(int16_t x) {
    return (int16_t)(x + ((x >> 15) & Q));
}

static int16_t add(int16_t a, int16_t b) {
    return normalised((int16_t)(a + b - Q));
}

static int16_t subtract(int16_t a, int16_t b) {
    return normalised((int16_t)(a - b));
}

/* a b / 2^16 in [0, q), for |a b| < 2^15 q. */
static int16_t montgomery(int16_t a, int16_t b) {
    int32_t product = a * b;
    int16_t k = (int16_t)((uint32_t)product * (uint32_t)Q_INVERSE);
    return normalised((int16_t)((product - k * Q) >> 16));
}

PQC_KERNEL void falcon_ntt(int16_t a[FALCON_N]) {
    size_t node = 1;
    for (size_t t = FALCON_N / 2; t > 0; t /= 2) {
        for (size_t start = 0; start < FALCON_N; start += 2 * t) {
            int16_t w = NTT_ROOTS[node++];
            for (size_t j = start; j < start + t; j++) {
                int16_t u = a[j];
                int16_t v = montgomery(a[j + t], w);
                a[j] = add(u, v);
                a[j + t] = subtract(u, v);
            }
        }
    }
}

/* The inverse of a root is minus the root at the mirrored place in its layer. */
PQC_KERNEL void falcon_intt(int16_t a[FALCON_N]) {
    size_t node = FALCON_N;
    for (size_t t = 1; t < FALCON_N; t *= 2) {
        for (size_t start = 0; start < FALCON_N; start += 2 * t) {
            int16_t w = NTT_ROOTS[--node];
            for (size_t j = start; j < start + t; j++) {
                int16_t u = a[j];
                int16_t v = a[j + t];
                a[j] = add(u, v);
                a[j + t] = montgomery((int16_t)(v - u), w);
            }
        }
    }
    for (size_t j = 0; j < FALCON_N; j++) {
        a[j] = montgomery(a[j], (1 << 16) / FALCON_N);
    }
}

/* Product form is in [0, q), with no factor. */
PQC_KERNEL void falcon_ntt_mul(int16_t a[FALCON_N], const int16_t b[FALCON_N]) {
    for (size_t j = 0; j < FALCON_N; j++) {
        a[j] = montgomery(a[j], montgomery(b[j], MONTGOMERY_SQUARED));
    }
}

/* a^(q - 2) */
PQC_KERNEL int falcon_ntt_invert(int16_t a[FALCON_N]) {
    int32_t zero_seen = 0;
    for (size_t j = 0; j < FALCON_N; j++) {
        int16_t base = montgomery(a[j], MONTGOMERY_SQUARED);
        int16_t power = base;
        for (int bit = 12; bit >= 0; bit--) {
            power = montgomery(power, power);
            if ((Q - 2) >> bit & 1) {
                power = montgomery(power, base);
            }
        }
        a[j] = montgomery(power, 1);
        zero_seen |= base - 1;
    }
    return zero_seen >> 31;
}
