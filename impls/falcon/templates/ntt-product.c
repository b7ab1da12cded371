#include "kernels.h"

/* Into [0, q). Compilers turn the remainder by a constant into multiplications. */
static int32_t reduced(int32_t x) {
    x %= FALCON_Q;
    return x + ((x >> 31) & FALCON_Q);
}

void falcon_ntt_mul(int16_t a[FALCON_N], const int16_t b[FALCON_N]) {
    const int32_t inverse_of_n = FALCON_Q - (FALCON_Q - 1) / FALCON_N;
    const int32_t scale = FALCON_INTT_DIVIDES ? 1 : inverse_of_n;
    for (size_t j = 0; j < FALCON_N; j++) {
        a[j] = (int16_t)reduced(reduced(a[j] * b[j]) * scale);
    }
}
