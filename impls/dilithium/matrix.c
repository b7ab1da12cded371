#include "internal.h"

void dilithium_next_row(dilithium_rows *rows, poly buffer[L + DILITHIUM_SURPLUS],
                        dilithium_hash *rider) {
    size_t kept = rows->sampled - rows->used;
    size_t room = L + DILITHIUM_SURPLUS - kept;
    size_t left = K * L - rows->sampled;
    memcpy(buffer, buffer + L, kept * sizeof(poly));
    rows->sampled += dilithium_expand_a(buffer + kept, rows->rho, rows->sampled, L - kept,
                                        room < left ? room : left, rider);
    rows->used += L;
}
