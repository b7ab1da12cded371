/* Behind supplied/fips202.h. It is linked only if that header was used. */
#include "supplied/fips202.h"
#include "sponge.h"

typedef uint64_t keccak_lane;
#include "keccak_rounds.h"

static __attribute__((noinline)) void permute(uint64_t state[25]) {
    keccak_rounds(state);
}

void pqc_sponge_absorb(pqc_sponge *s, size_t rate, const uint8_t *in, size_t len) {
    s->ctx[25] = sponge_absorb(permute, s->ctx, (size_t)s->ctx[25], rate, in, len);
}

void pqc_sponge_finish(pqc_sponge *s, size_t rate, uint8_t domain) {
    s->ctx[25] = sponge_finish(s->ctx, (size_t)s->ctx[25], rate, domain);
}

void pqc_sponge_squeeze(pqc_sponge *s, size_t rate, uint8_t *out, size_t len) {
    s->ctx[25] = sponge_squeeze(permute, s->ctx, (size_t)s->ctx[25], rate, out, len);
}
