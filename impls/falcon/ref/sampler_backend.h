/* The state of the reference sampler. */
#ifndef PQC_FALCON_SAMPLER_BACKEND_H
#define PQC_FALCON_SAMPLER_BACKEND_H

#include "base.h"

#define FALCON_BASE_BATCH 1
#define CHACHA_BUFFER_BYTES 512

typedef struct {
    uint32_t key[12];
    uint64_t counter;
    uint8_t buffer[CHACHA_BUFFER_BYTES];
    size_t used;
} falcon_sampler;

void falcon_chacha_refill(falcon_sampler *sampler);

#endif
