/* pqcycles: scheme=falcon-512 base=ref
 *
 * `ref`'s hash-to-point, followed by a delay of DELAY_STEPS multiplications. Builds differ only in
 * that number, or in SHIFT_BYTES of dead code. */
#undef PQC_KERNEL
#define PQC_KERNEL
#include "kernels.h"

static void original(int16_t c[FALCON_N], const uint8_t nonce[FALCON_NONCE_BYTES],
                     const uint8_t *msg, size_t msg_len);

#define falcon_hash_to_point original
#include "hash_to_point_ref.c" /* NOLINT(bugprone-suspicious-include) */
#undef falcon_hash_to_point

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
static volatile unsigned steps = 8 + DELAY_STEPS;

void falcon_hash_to_point(int16_t c[FALCON_N], const uint8_t nonce[FALCON_NONCE_BYTES],
                          const uint8_t *msg, size_t msg_len) {
    uintptr_t x = 3;
    original(c, nonce, msg, msg_len);
    __asm__ volatile(FENCE : "+r"(x) : : "memory");
    for (unsigned left = steps; left > 0; left--) {
        x *= x;
        __asm__ volatile("" : "+r"(x));
    }
    __asm__ volatile(FENCE : "+r"(x) : : "memory");
}
