/* 64-byte aligned memory with guard bytes behind it. */
#ifndef PQC_BUFFER_H
#define PQC_BUFFER_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes;
    size_t size;
} buffer;

/* Zeroed, so that no page is first touched while timing. Running out of memory is fatal. */
void *allocate(size_t size);

buffer buffer_new(size_t size);
void buffer_release(buffer *b);

/* Whether nothing wrote behind the buffer. */
int buffer_intact(const buffer *b);

/* A 64-bit fingerprint, to compare an output with one that was checked. */
uint64_t fingerprint(const uint8_t *bytes, size_t len);

#endif
