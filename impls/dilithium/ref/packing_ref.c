/* Fields pass through a queue of bits, which is filled or emptied 32 at a time. */
#include "kernels.h"

PQC_KERNEL void dilithium_simple_bit_pack(uint8_t *out, const uint16_t w[DILITHIUM_N],
                                          unsigned bits) {
    uint64_t queue = 0;
    unsigned held = 0;
    for (size_t i = 0; i < DILITHIUM_N; i++) {
        queue |= (uint64_t)w[i] << held;
        held += bits;
        if (held >= 32) {
            uint32_t word = (uint32_t)queue;
            memcpy(out, &word, sizeof word);
            out += sizeof word;
            queue >>= 32;
            held -= 32;
        }
    }
}

PQC_KERNEL void dilithium_bit_unpack(dilithium_poly *w, const uint8_t *in, unsigned bits,
                                     int32_t b) {
    uint64_t queue = 0;
    unsigned held = 0;
    for (size_t i = 0; i < DILITHIUM_N; i++) {
        if (held < bits) {
            uint32_t word;
            memcpy(&word, in, sizeof word);
            in += sizeof word;
            queue |= (uint64_t)word << held;
            held += 32;
        }
        w->c[i] = b - (int32_t)(queue & ((1U << bits) - 1));
        queue >>= bits;
        held -= bits;
    }
}
