#include "keccak.h"

typedef uint64_t keccak_lane;
#include "keccak_rounds.h"

PQC_KERNEL void keccak_f1600(uint64_t state[KECCAK_LANES]) {
    keccak_rounds(state);
}
