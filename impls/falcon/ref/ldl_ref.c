#include "kernels.h"
#include "ldl.h"

PQC_KERNEL void falcon_ldl(const fpr *restrict g00, fpr *restrict g01, fpr *restrict g11,
                           unsigned logn) {
    ldl_values(g00, g01, g11, (size_t)1 << (logn - 1));
}
