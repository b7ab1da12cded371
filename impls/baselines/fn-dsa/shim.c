/* The crate `fn-dsa`, through src/lib.rs. Its FFT is private, so only the NTT is an op. */
#include <stdbool.h>

#include "falcon_transforms.h"

#define ADAPTER_PUBLIC_KEY_BYTES (LOGN == 9 ? 897 : 1793)
#define ADAPTER_SECRET_KEY_BYTES (LOGN == 9 ? 1345 : 2369)
#define ADAPTER_SIGNATURE_BYTES (LOGN == 9 ? 666 : 1280)
#include "adapter.h"

#define Q 12289

void fn_dsa_keygen(uint32_t logn, uint8_t *pk, uint8_t *sk);
bool fn_dsa_sign(uint32_t logn, uint8_t *sig, const uint8_t *msg, size_t msg_len,
                 const uint8_t *sk);
bool fn_dsa_verify(uint32_t logn, const uint8_t *sig, size_t sig_len, const uint8_t *msg,
                   size_t msg_len, const uint8_t *pk);
void fn_dsa_ntt(uint32_t logn, uint16_t *a, bool inverse);

static int adapter_keygen(uint8_t *pk, uint8_t *sk) {
    fn_dsa_keygen(LOGN, pk, sk);
    return 0;
}

static int adapter_sign(uint8_t *sig, size_t *sig_len, const uint8_t *msg, size_t msg_len,
                        uint8_t *sk) {
    *sig_len = ADAPTER_SIGNATURE_BYTES;
    return fn_dsa_sign(LOGN, sig, msg, msg_len, sk) ? 0 : -1;
}

static int adapter_verify(const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t msg_len,
                          const uint8_t *pk) {
    return fn_dsa_verify(LOGN, sig, sig_len, msg, msg_len, pk) ? 0 : -1;
}

/* The crate writes zero as q. */
static void replace(uint16_t *a, uint16_t from, uint16_t to) {
    for (size_t i = 0; i < 1 << LOGN; i++) {
        a[i] = a[i] == from ? to : a[i];
    }
}

static int load(void *work, const uint8_t *input, size_t len) {
    int status = load_poly(work, input, len);
    replace(work, 0, Q);
    return status;
}

static size_t store(uint8_t *output, void *work) {
    replace(work, Q, 0);
    return store_poly(output, work);
}

static void run_ntt(void *work) {
    fn_dsa_ntt(LOGN, work, false);
}

static void run_intt(void *work) {
    fn_dsa_ntt(LOGN, work, true);
}

const pqc_kernel *const adapter_kernels[] = {
    &(const pqc_kernel){"ntt", POLY_BYTES, POLY_BYTES, load, run_ntt, store},
    &(const pqc_kernel){"intt", POLY_BYTES, POLY_BYTES, load, run_intt, store},
    NULL,
};
