/* An NTT modulo 7681 that stops at factors x^16 - w, and schoolbook products modulo those. */
#include "kernels.h"
#include "product_tables.h"

#define BLOCKS (HAWK_N / BLOCK)

/* a / 2^16, within q/2 + |a| / 2^16. */
static int16_t montgomery(int32_t a) {
    int16_t k = (int16_t)((int16_t)a * Q_INVERSE);
    return (int16_t)((a >> 16) - (k * Q >> 16));
}

/* a w / 2^16, likewise. */
static int16_t times(int16_t a, int16_t w) {
    int16_t k = (int16_t)(a * (int16_t)(w * Q_INVERSE));
    return (int16_t)((a * w >> 16) - (k * Q >> 16));
}

/* Six layers leave values within +-27000, and the last step within +-5500. */
static void transform(int16_t *restrict out, const int8_t *restrict a) {
    for (size_t i = 0; i < HAWK_N; i++) {
        out[i] = a[i];
    }
    size_t node = 1;
    for (size_t t = HAWK_N / 2; t >= BLOCK; t /= 2) {
        for (int16_t *part = out; part < out + HAWK_N; part += 2 * t) {
            int16_t w = BLOCK_ROOTS[node++];
            for (size_t j = 0; j < t; j++) {
                int16_t product = times(part[j + t], w);
                part[j + t] = (int16_t)(part[j] - product);
                part[j] = (int16_t)(part[j] + product);
            }
        }
    }
    for (size_t i = 0; i < HAWK_N; i++) {
        out[i] = times(out[i], MONTGOMERY_ONE);
    }
}

/* sum += sign a b modulo x^16 - w. */
static void add_product(int32_t sum[BLOCK], const int16_t *a, const int16_t *b, int16_t w,
                        int sign) {
    int16_t reversed[BLOCK];
    int16_t wrapped[2 * BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
        reversed[i] = (int16_t)(sign * a[BLOCK - 1 - i]);
        wrapped[i] = times(b[i], w);
        wrapped[BLOCK + i] = b[i];
    }
    for (size_t k = 0; k < BLOCK; k++) {
        int32_t dot = 0;
        _Pragma("GCC unroll 1") for (size_t i = 0; i < BLOCK; i++) {
            dot += reversed[i] * wrapped[k + 1 + i];
        }
        sum[k] += dot;
    }
}

/* The inverse of a root is minus its mirror image in the same layer. */
static void inverse_transform(int16_t *a) {
    size_t node = BLOCKS - 1;
    for (size_t t = BLOCK; t < HAWK_N; t *= 2) {
        for (int16_t *part = a; part < a + HAWK_N; part += 2 * t) {
            int16_t w = BLOCK_ROOTS[node--];
            for (size_t j = 0; j < t; j++) {
                int16_t difference = (int16_t)(part[j + t] - part[j]);
                part[j] = times((int16_t)(part[j] + part[j + t]), MONTGOMERY_ONE);
                part[j + t] = times(difference, w);
            }
        }
    }
}

PQC_KERNEL void hawk_sign_product(int16_t w1[HAWK_N], const int8_t fg[2 * HAWK_N],
                                  const int8_t x[2 * HAWK_N], int16_t room[4 * HAWK_N]) {
    int16_t *f = room;
    int16_t *g = f + HAWK_N;
    int16_t *x0 = g + HAWK_N;
    int16_t *x1 = x0 + HAWK_N;
    transform(f, fg);
    transform(g, fg + HAWK_N);
    transform(x0, x);
    transform(x1, x + HAWK_N);
    for (size_t block = 0; block < BLOCKS; block++) {
        size_t at = BLOCK * block;
        int16_t w = (int16_t)(BLOCK_ROOTS[(BLOCKS + block) / 2] * (block % 2 ? -1 : 1));
        int32_t sum[BLOCK] = {0};
        add_product(sum, f + at, x1 + at, w, 1);
        add_product(sum, g + at, x0 + at, w, -1);
        for (size_t k = 0; k < BLOCK; k++) {
            w1[at + k] = times(montgomery(sum[k]), PRODUCT_SCALE);
        }
    }
    inverse_transform(w1);
    for (size_t i = 0; i < HAWK_N; i++) {
        int16_t above = (int16_t)(Q / 2 - w1[i]);
        int16_t below = (int16_t)(Q / 2 + w1[i]);
        w1[i] = (int16_t)(w1[i] - (Q & above >> 15) + (Q & below >> 15));
    }
}
