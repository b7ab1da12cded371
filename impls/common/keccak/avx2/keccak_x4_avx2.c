#include "keccak.h"

/* One register holds the same lane of four states. */
typedef uint64_t keccak_lane __attribute__((vector_size(32), may_alias));
#include "keccak_rounds.h"

PQC_KERNEL void keccak_f1600_x4(uint64_t states[KECCAK_LANES][4]) {
    keccak_rounds((keccak_lane *)states);
}
