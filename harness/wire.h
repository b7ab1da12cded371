/* Messages to and from the runner. docs/architecture.md lists them.
 *
 * A message is a 32-bit count of fields, and each field is a 32-bit length and that many bytes.
 * A number is a field of 8 bytes. All are little-endian. */
#ifndef PQC_WIRE_H
#define PQC_WIRE_H

#include <stddef.h>
#include <stdint.h>

#include "buffer.h"

typedef struct {
    buffer *fields;
    size_t count;
    size_t next;
} message;

message message_receive(void);
void message_release(message *request);

/* These take the next field. A request that lacks it is a fault of the runner, and is fatal. */
buffer *next_bytes(message *request);
uint64_t next_number(message *request);
const char *next_text(message *request); /* sent with its terminating zero */

/* A reply is `reply_begin` and then exactly `fields` more calls. */
void reply_begin(const char *outcome, size_t fields);
void reply_bytes(const void *bytes, size_t len);
void reply_number(int64_t number);
void reply_text(const char *text);

/* Sends the cause of death and ends the program. Safe in a signal handler. */
__attribute__((noreturn)) void die(int side, const char *why);

#endif
