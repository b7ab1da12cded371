#include <stdbool.h>

#include "batch_avx2.h"
#include "rej_ntt_poly.h"

#define STREAM_BYTES (BATCH_BLOCKS * SHAKE128_RATE)

/* Eight candidates at a time. Only one in a thousand is rejected, so the loop just starts again
 * after it. Returns false if the stream is too short. */
static bool accept_stream(dilithium_poly *a, const uint8_t *bytes) {
    const __m256i spread = _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4,
                                            5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
    size_t count = 0;
    size_t used = 0;
    while (count + 8 <= DILITHIUM_N && used + 24 <= STREAM_BYTES) {
        __m256i z = _mm256_shuffle_epi8(load_halves(bytes + used, bytes + used + 8), spread);
        z = _mm256_and_si256(z, _mm256_set1_epi32(0x7FFFFF));
        store(a->c + count, z);
        unsigned rejected = (unsigned)_mm256_movemask_epi8(
            _mm256_cmpgt_epi32(z, _mm256_set1_epi32(DILITHIUM_Q - 1)));
        if (__builtin_expect(rejected == 0, 1)) {
            count += 8;
            used += 24;
        } else {
            size_t accepted = _tzcnt_u32(rejected) / 4;
            count += accepted;
            used += 3 * (accepted + 1);
        }
    }
    return accept_coefficients(a, count, bytes + used, STREAM_BYTES - used) == DILITHIUM_N;
}

/* Whether the next batch should carry the rider, with this many entries of A left. */
static bool should_carry(const dilithium_hash *rider, size_t left) {
    size_t ready = dilithium_hash_ready(rider);
    size_t idle_lanes = (LANES - left % LANES) % LANES;
    if (idle_lanes > 0) { /* free, but best kept for a long ride while other batches remain */
        return ready >= BATCH_BLOCKS - 1 || left <= RIDER_LANE * idle_lanes;
    }
    /* It costs one more batch, whose other three lanes must still find a use. */
    return ready >= BATCH_BLOCKS && dilithium_hash_left(rider) >= 2 * BATCH_BLOCKS &&
           left >= RIDER_LANE * LANES;
}

PQC_KERNEL size_t dilithium_expand_a(dilithium_poly *out, const uint8_t rho[DILITHIUM_SEED_BYTES],
                                     size_t first, size_t needed, size_t room,
                                     dilithium_hash *rider) {
    size_t done = 0;
    while (done < needed) {
        batch streams;
        uint16_t nonces[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            nonces[lane] = matrix_nonce(first + done + lane);
        }
        bool carry = dilithium_hash_ready(rider) > 0 &&
                     should_carry(rider, DILITHIUM_K * DILITHIUM_L - first - done);
        squeeze_batch(&streams, SHAKE128_RATE, rho, DILITHIUM_SEED_BYTES, nonces,
                      carry ? rider : NULL);
        for (size_t lane = 0; lane < (carry ? RIDER_LANE : LANES) && done < room; lane++, done++) {
            if (!accept_stream(&out[done], streams.bytes[lane])) { /* under once in 2^128 */
                rej_ntt_poly(&out[done], rho, nonces[lane]);
            }
        }
    }
    return done;
}
