#include "kernels.h"
#include "rej_ntt_poly.h"

PQC_KERNEL size_t dilithium_expand_a(dilithium_poly *out, const uint8_t rho[DILITHIUM_SEED_BYTES],
                                     size_t first, size_t needed, size_t room,
                                     dilithium_hash *rider) {
    (void)room;
    (void)rider;
    for (size_t i = 0; i < needed; i++) {
        rej_ntt_poly(&out[i], rho, matrix_nonce(first + i));
    }
    return needed;
}
