/* pqcycles: scheme=falcon-512 base=ref
 *
 * `ref`'s hash-to-point, followed by DELAY_STEPS rounds of Keccak. A busy core slows those much as
 * it slows the op, so the delay keeps its share. Builds differ only in that number, or in
 * SHIFT_BYTES of dead code. */
#undef PQC_KERNEL
#define PQC_KERNEL
#include "kernels.h"

static void original(int16_t c[FALCON_N], const uint8_t nonce[FALCON_NONCE_BYTES],
                     const uint8_t *msg, size_t msg_len);

#define falcon_hash_to_point original
#include "hash_to_point_ref.c" /* NOLINT(bugprone-suspicious-include) */
#undef falcon_hash_to_point

typedef uint64_t keccak_lane;
#include "keccak_rounds.h"

#ifndef DELAY_STEPS
#define DELAY_STEPS 0
#endif

#ifdef SHIFT_BYTES
#define TEXT(number) #number
#define SPACE(bytes) ".text\n.space " TEXT(bytes) "\n"
__asm__(SPACE(SHIFT_BYTES));
#endif

/* Without these the delay would overlap with real work, and be shorter than it claims. */
#if defined(__x86_64__)
#define FENCE "lfence"
#elif defined(__aarch64__)
#define FENCE "isb"
#else
#define FENCE ""
#endif

/* Both builds run the loop, so that both pay for entering and leaving it. */
static volatile unsigned steps = 2 + DELAY_STEPS;
static keccak_lane states[2][KECCAK_LANES];

void falcon_hash_to_point(int16_t c[FALCON_N], const uint8_t nonce[FALCON_NONCE_BYTES],
                          const uint8_t *msg, size_t msg_len) {
    original(c, nonce, msg, msg_len);
    __asm__ volatile(FENCE : : "r"(states) : "memory");
    for (unsigned left = steps; left > 0; left--) {
        keccak_round(states[left % 2], states[1 - left % 2], left);
    }
    __asm__ volatile(FENCE : : "r"(states) : "memory");
}
