/* Verification's FFT. Roots have 31 bits after the point, and every butterfly halves. */
#include "fixed_roots.h"
#include "kernels.h"

#define M (HAWK_N / 2)

PQC_KERNEL void hawk_fft(int32_t a[HAWK_N]) {
    size_t node = 1;
    for (size_t t = M / 2; t > 0; t /= 2) {
        for (size_t start = 0; start < M; start += 2 * t, node++) {
            int64_t w_re = FIXED_ROOTS_RE[node];
            int64_t w_im = FIXED_ROOTS_IM[node];
            for (size_t v = start; v < start + t; v++) {
                int64_t x_re = a[v] * ((int64_t)1 << 31);
                int64_t x_im = a[v + M] * ((int64_t)1 << 31);
                int64_t t_re = a[v + t] * w_re - a[v + t + M] * w_im;
                int64_t t_im = a[v + t] * w_im + a[v + t + M] * w_re;
                a[v] = (int32_t)((x_re + t_re) >> 32);
                a[v + M] = (int32_t)((x_im + t_im) >> 32);
                a[v + t] = (int32_t)((x_re - t_re) >> 32);
                a[v + t + M] = (int32_t)((x_im - t_im) >> 32);
            }
        }
    }
}

static int32_t wrapped(int64_t x) {
    return (int32_t)(uint32_t)x;
}

PQC_KERNEL void hawk_ifft(int32_t a[HAWK_N]) {
    for (size_t t = 1; t < M; t *= 2) {
        size_t node = M / (2 * t);
        for (size_t start = 0; start < M; start += 2 * t, node++) {
            int64_t w_re = FIXED_ROOTS_RE[node];
            int64_t w_im = FIXED_ROOTS_IM[node];
            for (size_t v = start; v < start + t; v++) {
                int32_t t_re = wrapped((int64_t)a[v] - a[v + t]);
                int32_t t_im = wrapped((int64_t)a[v + M] - a[v + t + M]);
                a[v] = wrapped((int64_t)a[v] + a[v + t]) >> 1;
                a[v + M] = wrapped((int64_t)a[v + M] + a[v + t + M]) >> 1;
                a[v + t] = (int32_t)((t_re * w_re + t_im * w_im) >> 32);
                a[v + t + M] = (int32_t)((t_im * w_re - t_re * w_im) >> 32);
            }
        }
    }
}

static int is_below(int64_t x, int64_t limit) {
    return x < limit && -x < limit;
}

PQC_KERNEL int hawk_fft_quotient(int32_t q01[HAWK_N], const int32_t w1[HAWK_N],
                                 const int32_t q00[HAWK_N / 2], int32_t alpha) {
    for (size_t u = 0; u < M; u++) {
        int64_t x_re = (int64_t)q01[u] * w1[u] - (int64_t)q01[u + M] * w1[u + M];
        int64_t x_im = (int64_t)q01[u] * w1[u + M] + (int64_t)q01[u + M] * w1[u];
        int64_t v = alpha + q00[u];
        if (v <= 0 || !is_below(x_re, v << 32) || !is_below(x_im, v << 32)) {
            return -1;
        }
        q01[u] = wrapped(x_re / v);
        q01[u + M] = wrapped(x_im / v);
    }
    return 0;
}
