/* All weak, so that code which insists on its own generator still links. */
#include "adapter_runtime.h"

#define SUPPLIED __attribute__((weak))

pqc_rng *adapter_rng;

SUPPLIED const pqc_kernel *const adapter_kernels[] = {NULL};

void adapter_random(void *out, size_t len) {
    static uint64_t spare = 1; /* for draws outside keygen and sign */
    if (adapter_rng != NULL) {
        adapter_rng->fill(adapter_rng, out, len);
        return;
    }
    for (size_t i = 0; i < len; i++) {
        spare = spare * 6364136223846793005U + 1;
        ((uint8_t *)out)[i] = (uint8_t)(spare >> 56);
    }
}

#define SUPPLY(name)                                                                               \
    int name(void *out, size_t len);                                                               \
    SUPPLIED int name(void *out, size_t len) {                                                     \
        adapter_random(out, len);                                                                  \
        return 0;                                                                                  \
    }

SUPPLY(randombytes)
SUPPLY(PQCLEAN_randombytes)
SUPPLY(getentropy)

long getrandom(void *out, size_t len, unsigned flags);
SUPPLIED long getrandom(void *out, size_t len, unsigned flags) {
    (void)flags;
    adapter_random(out, len);
    return (long)len;
}
