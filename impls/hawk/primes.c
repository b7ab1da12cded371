#include "modular.h"
#include "prime_tables.h"

const hawk_prime hawk_primes[2] = {HAWK_P1, HAWK_P2};
