#include "constants.h"
#include "kernels.h"

/* 1 if a - b - borrow is negative. */
static uint32_t borrows(uint32_t a, uint32_t b, uint32_t borrow) {
    return (uint32_t)(((uint64_t)a - b - borrow) >> 63);
}

PQC_KERNEL void falcon_base_sampler(int32_t z0[FALCON_BASE_BATCH], const falcon_uniform72 *u) {
    for (size_t j = 0; j < FALCON_BASE_BATCH; j++) {
        uint32_t count = 0;
        for (size_t i = 0; i < RCDT_ENTRIES; i++) {
            uint32_t below = borrows(u->low[j], RCDT[i].low, 0);
            below = borrows(u->middle[j], RCDT[i].middle, below);
            count += borrows(u->high[j], RCDT[i].high, below);
        }
        z0[j] = (int32_t)count;
    }
}
