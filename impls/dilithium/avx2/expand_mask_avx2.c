#include <stdbool.h>

#include "batch_avx2.h"

/* Masks that are sampled ahead are wasted if this attempt succeeds, so only a long ride pays. */
#define SHORTEST_RIDE 4

PQC_KERNEL size_t dilithium_expand_mask(dilithium_poly *out,
                                        const uint8_t seed[DILITHIUM_LONG_SEED_BYTES], size_t first,
                                        size_t needed, size_t room, dilithium_hash *rider) {
    for (size_t done = 0;;) {
        bool carry = dilithium_hash_ready(rider) >= SHORTEST_RIDE && done + RIDER_LANE <= room;
        if (done >= needed && !carry) {
            return done;
        }
        batch streams;
        uint16_t nonces[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            nonces[lane] = (uint16_t)(first + done + lane);
        }
        squeeze_batch(&streams, SHAKE256_RATE, seed, DILITHIUM_LONG_SEED_BYTES, nonces,
                      carry ? rider : NULL);
        for (size_t lane = 0; lane < (carry ? RIDER_LANE : LANES) && done < room; lane++, done++) {
            dilithium_bit_unpack(&out[done], streams.bytes[lane], DILITHIUM_Z_BITS,
                                 DILITHIUM_GAMMA1);
        }
    }
}
