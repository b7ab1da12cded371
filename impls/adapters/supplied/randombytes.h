/* For code that expects this header from its harness. */
#ifndef PQC_SUPPLIED_RANDOMBYTES_H
#define PQC_SUPPLIED_RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *out, size_t len);

#endif
