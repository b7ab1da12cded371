/* PQClean's transforms as ops. Their forms are our canonical ones.
 *
 * The NTT is static, so this file includes its source and is linked in that file's place. */
#include "vrfy.c" /* NOLINT(bugprone-suspicious-include) */

#include "falcon_transforms.h"

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

/* Its own callers pass the degree at run time, so it gets no specialised copy here either. */
static volatile unsigned degree = LOGN;

static void run_ntt(void *work) {
    mq_NTT(work, degree);
}

static void run_intt(void *work) {
    mq_iNTT(work, degree);
}

static void run_fft(void *work) {
    doubles *w = work;
    JOIN(PREFIX, FFT)((fpr *)w->values, w->logn);
}

static void run_ifft(void *work) {
    doubles *w = work;
    JOIN(PREFIX, iFFT)((fpr *)w->values, w->logn);
}

const pqc_kernel *const adapter_kernels[] = {
    &(const pqc_kernel){"ntt", POLY_BYTES, POLY_BYTES, load_poly, run_ntt, store_poly},
    &(const pqc_kernel){"intt", POLY_BYTES, POLY_BYTES, load_poly, run_intt, store_poly},
    &(const pqc_kernel){"fft", sizeof(doubles), 8 << LOGN, load_doubles, run_fft, store_doubles},
    &(const pqc_kernel){"ifft", sizeof(doubles), 8 << LOGN, load_doubles, run_ifft, store_doubles},
    NULL,
};
