#include "kernels.h"

/* SHAKE256(PK.seed, ADRS, nodes). All three are whole lanes of the state. */
static void thash(uint8_t *out, const uint8_t *in, size_t len, const sphincs_seed *seed,
                  const sphincs_address *adrs) {
    uint64_t state[KECCAK_LANES] = {0};
    memcpy(state, seed->lanes, SPHINCS_N);
    sphincs_address_bytes((uint8_t *)state + SPHINCS_N, adrs);
    size_t used = (SPHINCS_N + SPHINCS_ADDRESS_BYTES) / 8;
    for (size_t at = 0; at < len; at += 8) {
        uint64_t lane;
        memcpy(&lane, in + at, 8);
        state[used++] ^= lane;
        if (used == SHAKE256_RATE / 8) {
            keccak_f1600(state);
            used = 0;
        }
    }
    state[used] ^= 0x1F;
    state[SHAKE256_RATE / 8 - 1] ^= (uint64_t)1 << 63;
    keccak_f1600(state);
    memcpy(out, state, SPHINCS_N);
}

PQC_KERNEL void sphincs_thash(uint8_t *out, const uint8_t *in, size_t width, size_t count,
                              const sphincs_seed *seed, const sphincs_address *adrs) {
    size_t len = width * SPHINCS_N;
    for (size_t i = 0; i < count; i++) {
        thash(out + i * SPHINCS_N, in + i * len, len, seed, &adrs[i]);
    }
}
