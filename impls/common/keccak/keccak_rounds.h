/* The 24 rounds of FIPS 202, section 3.3, for any lane type that has C's bit operators.
 * Define `keccak_lane` first: uint64_t for one state, or a vector of them for several. */
#ifndef PQC_KECCAK_ROUNDS_H
#define PQC_KECCAK_ROUNDS_H

#include "base.h"
#include "keccak_constants.h"

PQC_INLINE keccak_lane keccak_rotate(keccak_lane x, unsigned bits) {
    return (x << bits) | (x >> ((64 - bits) & 63));
}

/* One output row at a time, so that few lanes are live at once. */
PQC_INLINE void keccak_round(keccak_lane *restrict out, const keccak_lane *restrict in,
                             uint64_t round_constant) {
    keccak_lane parity[5];
    keccak_lane theta[5];
    PQC_UNROLL
    for (int x = 0; x < 5; x++) {
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }
    PQC_UNROLL
    for (int x = 0; x < 5; x++) {
        theta[x] = parity[(x + 4) % 5] ^ keccak_rotate(parity[(x + 1) % 5], 1);
    }
    PQC_UNROLL
    for (int y = 0; y < 5; y++) {
        keccak_lane row[5];
        PQC_UNROLL
        for (int x = 0; x < 5; x++) {
            int column = (x + 3 * y) % 5; /* pi */
            int from = column + 5 * x;
            row[x] = keccak_rotate(in[from] ^ theta[column], KECCAK_RHO[from]);
        }
        PQC_UNROLL
        for (int x = 0; x < 5; x++) {
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]); /* chi */
        }
    }
    out[0] ^= round_constant;
}

PQC_INLINE void keccak_rounds(keccak_lane state[25]) {
    keccak_lane other[25];
    for (int round = 0; round < 24; round += 2) {
        keccak_round(other, state, KECCAK_ROUND_CONSTANTS[round]);
        keccak_round(state, other, KECCAK_ROUND_CONSTANTS[round + 1]);
    }
}

#endif
