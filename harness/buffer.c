#include "buffer.h"

#include <string.h>

#include "platform.h"
#include "wire.h"

/* AddressSanitizer's own guard also catches reads, so it gets to sit right behind the buffer. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GUARD_BYTES 0
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(GUARD_BYTES)
#define GUARD_BYTES 0
#endif
#ifndef GUARD_BYTES
#define GUARD_BYTES 64
#endif

void *allocate(size_t size) {
    void *memory = platform_allocate(size > 0 ? size : 1);
    if (memory == NULL) {
        die(NO_SIDE, "the harness ran out of memory");
    }
    return memset(memory, 0, size);
}

static uint8_t guard_byte(size_t i) {
    return (uint8_t)(0xA5 + 29 * i);
}

buffer buffer_new(size_t size) {
    buffer b = {allocate(size + GUARD_BYTES), size};
    for (size_t i = 0; i != GUARD_BYTES; i++) {
        b.bytes[size + i] = guard_byte(i);
    }
    return b;
}

void buffer_release(buffer *b) {
    platform_release(b->bytes);
    *b = (buffer){NULL, 0};
}

int buffer_intact(const buffer *b) {
    uint8_t changed = 0;
    for (size_t i = 0; b->bytes != NULL && i != GUARD_BYTES; i++) {
        changed |= b->bytes[b->size + i] ^ guard_byte(i);
    }
    return changed == 0;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t fingerprint(const uint8_t *bytes, size_t len) {
    uint64_t hash = len;
    size_t i = 0;
    for (; i + 8 <= len; i += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, sizeof word);
        hash = mix(hash, word);
    }
    for (; i < len; i++) {
        hash = mix(hash, bytes[i]);
    }
    return hash;
}
