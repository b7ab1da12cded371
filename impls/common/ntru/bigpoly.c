/* Schoolbook products. Degree times size is about the same at every depth of the tower, some 128
 * limbs for n = 512, which is too little for residue arithmetic to pay. */
#include "bigpoly.h"

/* Limbs `first` to `first + limbs` of a product, before carrying. */
typedef struct {
    int64_t *sum;
    size_t n;
    size_t first;
    size_t limbs;
} window;

static window open_window(const bigpoly_room *room, size_t n, size_t first, size_t limbs) {
    memset(room->sums, 0, n * limbs * sizeof(int64_t));
    return (window){room->sums, n, first, limbs};
}

static void add_multiple(int64_t *restrict sum, const int32_t *restrict a, int32_t k, size_t len) {
    for (size_t i = 0; i < len; i++) {
        sum[i] += (int64_t)a[i] * k;
    }
}

/* Multiplies by x. The result starts one place earlier, so only the wrapped coefficient moves. */
static int32_t *times_x(int32_t *a, size_t n, size_t limbs) {
    a--;
    for (size_t l = 0; l < limbs; l++) {
        a[l * n] = -a[(l + 1) * n];
    }
    return a;
}

/* w += sign x^shift a b, for a shift of 0 or 1. */
static void add_product(window w, bigpoly a, bigpoly b, int32_t sign, size_t shift,
                        const bigpoly_room *room) {
    size_t end = w.first + w.limbs;
    int32_t *rotated = memcpy(room->rotated + w.n, a.limb, w.n * a.limbs * sizeof(int32_t));
    for (size_t j = 0; j < w.n; j++) {
        if (j + shift > 0) {
            rotated = times_x(rotated, w.n, a.limbs);
        }
        for (size_t l = 0; l < b.limbs; l++) {
            size_t from = w.first > l ? w.first - l : 0;
            size_t to = end - l < a.limbs ? end - l : a.limbs;
            add_multiple(w.sum + (from + l - w.first) * w.n, rotated + from * w.n,
                         sign * b.limb[l * w.n + j], (to - from) * w.n);
        }
    }
}

/* Carries, and writes coefficient i to `out` at i stride + offset. Returns nonzero if anything is
 * left above `out`. */
static uint32_t close_window(bigpoly out, size_t stride, size_t offset, window w) {
    uint64_t lost = 0;
    for (size_t i = 0; i < w.n; i++) {
        int64_t carry = 0;
        for (size_t l = 0; l < w.limbs; l++) {
            carry += w.sum[l * w.n + i];
            int32_t limb = low_limb(carry);
            carry = (carry - limb) >> LIMB_BITS;
            if (l < out.limbs) {
                out.limb[l * out.n + i * stride + offset] = limb;
            } else {
                lost |= (uint32_t)limb;
            }
        }
        lost |= (uint64_t)carry;
    }
    return (uint32_t)(lost | lost >> 32);
}

/* The even (0) or odd (1) coefficients. */
static bigpoly half_of(bigpoly a, size_t parity, const bigpoly_room *room) {
    for (size_t i = 0; i < a.n * a.limbs / 2; i++) {
        room->half[i] = a.limb[2 * i + parity];
    }
    return (bigpoly){room->half, a.n / 2, a.limbs};
}

uint32_t bigpoly_mul(bigpoly out, bigpoly a, bigpoly b, const bigpoly_room *room) {
    window w = open_window(room, out.n, 0, a.limbs + b.limbs);
    add_product(w, a, b, 1, 0, room);
    return close_window(out, 1, 0, w);
}

uint32_t bigpoly_norm(bigpoly out, bigpoly a, const bigpoly_room *room) {
    window w = open_window(room, out.n, 0, 2 * a.limbs);
    bigpoly even = half_of(a, 0, room);
    add_product(w, even, even, 1, 0, room);
    bigpoly odd = half_of(a, 1, room);
    add_product(w, odd, odd, -1, 1, room);
    return close_window(out, 1, 0, w);
}

void bigpoly_lift(bigpoly out, bigpoly fraction, bigpoly h, const bigpoly_room *room) {
    for (size_t parity = 0; parity < 2; parity++) {
        window w = open_window(room, fraction.n, h.limbs, out.limbs);
        add_product(w, fraction, half_of(h, parity, room), parity ? -1 : 1, 0, room);
        (void)close_window(out, 2, parity, w); /* what is left above is the integer part */
    }
}
