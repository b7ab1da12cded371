/* The op `empty`. It takes the same path through the harness as any kernel. */
#include "base.h"

static int load(void *work, const uint8_t *input, size_t len) {
    return load_exactly(work, 0, input, len);
}

static void run(void *work) {
    (void)work;
}

static size_t store(uint8_t *output, void *work) {
    return store_bytes(output, work, 0);
}

const pqc_kernel pqc_empty_op = {"empty", 0, 0, load, run, store};
