#include "kernels.h"

PQC_KERNEL size_t dilithium_expand_mask(dilithium_poly *out,
                                        const uint8_t seed[DILITHIUM_LONG_SEED_BYTES], size_t first,
                                        size_t needed, size_t room, dilithium_hash *rider) {
    (void)room;
    (void)rider;
    for (size_t i = 0; i < needed; i++) {
        uint8_t v[DILITHIUM_POLY_BYTES(DILITHIUM_Z_BITS)];
        uint16_t nonce = (uint16_t)(first + i);
        shake256 xof;
        shake256_init(&xof);
        shake256_absorb(&xof, seed, DILITHIUM_LONG_SEED_BYTES);
        shake256_absorb(&xof, (const uint8_t *)&nonce, sizeof nonce);
        shake256_finish(&xof);
        shake256_squeeze(&xof, v, sizeof v);
        dilithium_bit_unpack(&out[i], v, DILITHIUM_Z_BITS, DILITHIUM_GAMMA1);
    }
    return needed;
}
