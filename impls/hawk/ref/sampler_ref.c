/* Algorithm 14. Each sample meets every entry of both tables. */
#include "gaussian_tables.h"
#include "kernels.h"

/* How many entries of table t are above 2^63 high + low. A borrow shows in the top bit. */
PQC_INLINE uint32_t entries_above(uint32_t high, uint64_t low, uint32_t t) {
    uint64_t odd = 0 - (uint64_t)t;
    uint32_t count = 0;
    uint32_t tail = 0; /* among the entries below 2^63 */
    PQC_UNROLL
    for (size_t v = 0; v < CDT_ENTRIES; v++) {
        uint64_t entry_low = CDT_LOW[0][v] ^ (odd & (CDT_LOW[0][v] ^ CDT_LOW[1][v]));
        uint32_t entry_high = CDT_HIGH[0][v] ^ ((uint32_t)odd & (CDT_HIGH[0][v] ^ CDT_HIGH[1][v]));
        uint32_t borrow = (uint32_t)((low - entry_low) >> 63);
        if (CDT_HIGH[0][v] != 0) {
            count += (high - entry_high - borrow) >> 31;
        } else {
            tail += borrow;
        }
    }
    return count + (tail & (high - 1) >> 16);
}

PQC_KERNEL void hawk_sampler_sign(int8_t x[2 * HAWK_N], const uint64_t y[HAWK_SAMPLER_WORDS],
                                  const hawk_bits t[2]) {
    const uint8_t *parities = (const uint8_t *)t;
    for (size_t r = 0; r < 2 * HAWK_N; r++) {
        const uint64_t *stream = y + 20 * (r / 16) + r / 4 % 4;
        uint64_t a = stream[4 * (r % 4)];
        uint32_t b = (uint32_t)(stream[16] >> 16 * (r % 4)) & 0x7FFF;
        uint32_t parity = (uint32_t)parities[r / 8] >> r % 8 & 1;
        uint32_t v = 2 * entries_above(b, a & INT64_MAX, parity) + parity;
        uint32_t negative = 0 - (uint32_t)(a >> 63);
        x[r] = (int8_t)((v ^ negative) - negative);
    }
}
