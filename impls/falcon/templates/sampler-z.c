#include "ber_exp.h" /* acceptance_threshold, and the table RCDT */
#include "kernels.h"

static int32_t half_gaussian(falcon_sampler *sampler) {
    uint64_t low = 0;
    uint8_t high = 0;
    int32_t z0 = 0;
    falcon_sampler_bytes(sampler, (uint8_t *)&low, sizeof low);
    falcon_sampler_bytes(sampler, &high, 1);
    for (size_t i = 0; i < RCDT_ENTRIES; i++) {
        uint32_t borrow = low < ((uint64_t)RCDT[i].middle << 32 | RCDT[i].low);
        z0 += high < RCDT[i].high + borrow;
    }
    return z0;
}

static fpr sample(falcon_sampler *sampler, fpr mu, fpr inverse_sigma) {
    fpr whole = fpr_of(fpr_floor(mu));
    for (;;) {
        uint8_t b = 0;
        uint64_t u = 0;
        int32_t z0 = half_gaussian(sampler);
        falcon_sampler_bytes(sampler, &b, 1);
        falcon_sampler_bytes(sampler, (uint8_t *)&u, sizeof u);
        int32_t z = (b & 1) + (2 * (b & 1) - 1) * z0;
        if (u < acceptance_threshold(z, z0, fpr_sub(mu, whole), inverse_sigma)) {
            return fpr_add(whole, fpr_of(z));
        }
    }
}

fpc falcon_sampler_z(falcon_sampler *sampler, fpc mu, fpr inverse_sigma) {
    fpr first = sample(sampler, mu.re, inverse_sigma);
    return (fpc){first, sample(sampler, mu.im, inverse_sigma)};
}
