/* Loading and storing Falcon's canonical forms, for a shim that exposes its transforms. It defines
 * LOGN first. */
#ifndef PQC_FALCON_TRANSFORMS_H
#define PQC_FALCON_TRANSFORMS_H

#include "adapter_runtime.h"
#include "base.h"

/* ntt, intt: uint16 values in [0, q). */
#define POLY_BYTES (sizeof(uint16_t) << LOGN)

static inline int load_poly(void *work, const uint8_t *input, size_t len) {
    return load_exactly(work, POLY_BYTES, input, len);
}

static inline size_t store_poly(uint8_t *output, void *work) {
    return store_bytes(output, work, POLY_BYTES);
}

/* fft, ifft: doubles, at the degree that the input's length gives. */
typedef struct {
    unsigned logn;
    PQC_ALIGNED uint64_t values[1 << LOGN];
} doubles;

static inline int load_doubles(void *work, const uint8_t *input, size_t len) {
    doubles *w = work;
    for (w->logn = LOGN; w->logn > 1 && sizeof w->values[0] << w->logn > len; w->logn--) {
    }
    return load_exactly(w->values, sizeof w->values[0] << w->logn, input, len);
}

static inline size_t store_doubles(uint8_t *output, void *work) {
    doubles *w = work;
    return store_bytes(output, w->values, sizeof w->values[0] << w->logn);
}

#endif
