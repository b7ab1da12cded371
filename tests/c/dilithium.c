/* What signatures reach too rarely: rounding on every input, kernels at their limits, and hashes of
 * every length in a spare lane. Prints how many comparisons it made. */
#include <stdio.h>
#include <stdlib.h>

#ifndef DILITHIUM_LEVEL /* for the linter */
#define DILITHIUM_LEVEL 2
#define DILITHIUM_FIPS 1
#endif

#include "rej_ntt_poly.h"
#include "rounding.h"

#define EXPECT(condition) expect(condition, __LINE__)

static long comparisons;
static bool jammed;

static void expect(bool holds, int line) {
    if (!holds) {
        printf("line %d fails\n", line);
        exit(1);
    }
    comparisons++;
}

/* In place of the variant's. While jammed, it gives only candidates that ExpandA rejects. */
void keccak_f1600_x4(uint64_t states[KECCAK_LANES][4]) {
    for (size_t lane = 0; lane < 4; lane++) {
        uint64_t state[KECCAK_LANES];
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            state[i] = states[i][lane];
        }
        keccak_f1600(state);
        for (size_t i = 0; i < KECCAK_LANES; i++) {
            states[i][lane] = jammed ? UINT64_MAX : state[i];
        }
    }
}

static void shake(void *out, size_t out_len, const void *in, size_t len) {
    shake256 xof;
    shake256_init(&xof);
    shake256_absorb(&xof, in, len);
    shake256_finish(&xof);
    shake256_squeeze(&xof, out, out_len);
}

static int32_t mod_centred(int32_t r, int32_t m) {
    return r % m > m / 2 ? r % m - m : r % m;
}

static split by_algorithm_36(int32_t r) {
    int32_t r0 = mod_centred(r, 2 * GAMMA2);
    return r - r0 == Q - 1 ? (split){0, r0 - 1} : (split){(r - r0) / (2 * GAMMA2), r0};
}

static void test_rounding(void) {
    for (int32_t r = 0; r < Q; r++) {
        split wanted = by_algorithm_36(r);
        split t = power2round(r);
        int32_t hinted = wanted.high + (wanted.low > 0 ? 1 : -1) + DILITHIUM_W1_VALUES;
        EXPECT(decompose(r).high == wanted.high && decompose(r).low == wanted.low);
        EXPECT(use_hint(r) == hinted % DILITHIUM_W1_VALUES);
        EXPECT(t.low == mod_centred(r, 8192) && t.high * 8192 + t.low == r);
        EXPECT(centred(r) == mod_centred(r, Q) && wrap(r - Q + 1) == (r + 1) % Q &&
               wrap(r + Q) == r);
    }
    for (int32_t w1 = 0; w1 < DILITHIUM_W1_VALUES; w1++) {
        for (int32_t low = -2 * GAMMA2 + 1; low < 2 * GAMMA2; low++) {
            int32_t moved = by_algorithm_36((w1 * 2 * GAMMA2 + low + Q) % Q).high;
            EXPECT(make_hint(low, w1) == (moved != w1));
        }
    }
}

/* The buffers have their exact size, so that a sanitizer sees any excess. */
static void test_packing(unsigned bits) {
    size_t len = DILITHIUM_POLY_BYTES(bits);
    uint8_t *bytes = malloc(len);
    uint8_t *again = malloc(len);
    PQC_ALIGNED uint16_t fields[N];
    poly w;
    EXPECT(bytes != NULL && again != NULL);
    shake(bytes, len, &bits, sizeof bits);
    dilithium_bit_unpack(&w, bytes, bits, 5);
    for (size_t i = 0; i < N; i++) {
        int32_t field = 0;
        for (size_t j = 0, bit = i * bits; j < bits; j++, bit++) {
            field |= (bytes[bit / 8] >> bit % 8 & 1) << j;
        }
        EXPECT(w.c[i] == 5 - field);
        fields[i] = (uint16_t)field;
    }
    if (bits <= DILITHIUM_D) {
        dilithium_simple_bit_pack(again, fields, bits);
        EXPECT(memcmp(again, bytes, len) == 0);
    }
    free(bytes);
    free(again);
}

/* With s all eta, these challenges reach +-beta, and both ends of the table of rotations. */
static void test_largest_products(size_t first_exponent) {
    static const uint8_t ALL_ETA[DILITHIUM_POLY_BYTES(DILITHIUM_S_BITS)] = {0};
    dilithium_rotations s;
    dilithium_challenge c;
    PQC_ALIGNED int16_t cs[N];
    int32_t wanted[N] = {0};
    EXPECT(dilithium_unpack_s(&s, ALL_ETA));
    for (size_t t = 0; t < DILITHIUM_TAU; t++) {
        c.exponents[t] = (uint16_t)(first_exponent + t);
        for (size_t e = c.exponents[t]; e < c.exponents[t] + (size_t)N; e++) {
            wanted[e % N] += e / N % 2 ? -DILITHIUM_ETA : DILITHIUM_ETA;
        }
    }
    dilithium_challenge_product(cs, &c, &s);
    for (size_t i = 0; i < N; i++) {
        EXPECT(cs[i] == wanted[i]);
    }
}

static void test_rider(size_t len) {
    static uint8_t in[12 * SHAKE256_RATE];
    static poly with[K * L];
    static poly without[K * L];
    uint8_t found[64];
    uint8_t wanted[64];
    dilithium_hash hash;
    shake(in, sizeof in, &len, sizeof len);
    dilithium_hash_start(&hash, in, len, len / 2);
    dilithium_expand_a(with, in, 0, K * L - 1, K * L, &hash);
    dilithium_expand_a(without, in, 0, K * L, K * L, NULL);
    EXPECT(memcmp(with, without, (K * L - 1) * sizeof(poly)) == 0);
    hash.filled = len;
    size_t masks = dilithium_expand_mask(with, in, 7, 1, 1 + len % 7, &hash);
    dilithium_expand_mask(without, in, 7, masks, masks, NULL);
    EXPECT(masks >= 1 && masks <= 1 + len % 7 && memcmp(with, without, masks * sizeof(poly)) == 0);
    dilithium_hash_finish(&hash, found, sizeof found);
    shake(wanted, sizeof wanted, in, len);
    EXPECT(memcmp(found, wanted, sizeof found) == 0);
}

static void test_streams_that_run_out(void) {
    const uint8_t rho[DILITHIUM_SEED_BYTES] = {1};
    poly found[L];
    poly wanted;
    jammed = true;
    dilithium_expand_a(found, rho, L, L, L, NULL);
    jammed = false;
    for (size_t s = 0; s < L; s++) {
        rej_ntt_poly(&wanted, rho, (uint16_t)(256 + s));
        EXPECT(memcmp(&found[s], &wanted, sizeof wanted) == 0);
    }
}

int main(void) {
    test_rounding();
    for (unsigned bits = 3; bits <= 20; bits++) {
        test_packing(bits);
    }
    test_largest_products(0);
    test_largest_products(2 * N - DILITHIUM_TAU);
    for (size_t len = 0; len <= 12 * SHAKE256_RATE; len += len < 8 * SHAKE256_RATE ? 17 : 1) {
        test_rider(len);
    }
    test_streams_that_run_out();
    printf("%ld\n", comparisons);
    return 0;
}
