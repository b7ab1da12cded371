#include "split_merge.h"

PQC_KERNEL void fft_split(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f,
                          unsigned logn) {
    split_values(f0, f1, f, (size_t)1 << (logn - 1));
}

PQC_KERNEL void fft_split_real(fpr *restrict f0, fpr *restrict f1, const fpr *restrict f,
                               unsigned logn) {
    split_real_values(f0, f1, f, (size_t)1 << (logn - 1));
}

PQC_KERNEL void fft_merge(fpr *restrict f, const fpr *restrict f0, const fpr *restrict f1,
                          unsigned logn) {
    merge_values(f, f0, f1, (size_t)1 << (logn - 1));
}
