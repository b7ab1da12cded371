#include "wire.h"

#include <string.h>

#include "platform.h"

static uint32_t read_length(void) {
    uint32_t length = 0;
    platform_read(&length, sizeof length);
    return length;
}

static void write_length(size_t length) {
    uint32_t word = (uint32_t)length;
    platform_write(&word, sizeof word);
}

message message_receive(void) {
    size_t count = read_length();
    message request = {allocate(count * sizeof(buffer)), count, 0};
    for (size_t i = 0; i < count; i++) {
        request.fields[i] = buffer_new(read_length());
        platform_read(request.fields[i].bytes, request.fields[i].size);
    }
    return request;
}

void message_release(message *request) {
    for (size_t i = 0; i < request->count; i++) {
        buffer_release(&request->fields[i]);
    }
    platform_release(request->fields);
    *request = (message){NULL, 0, 0};
}

buffer *next_bytes(message *request) {
    if (request->next >= request->count) {
        die(NO_SIDE, "a request to the harness has too few fields");
    }
    return &request->fields[request->next++];
}

uint64_t next_number(message *request) {
    const buffer *field = next_bytes(request);
    uint64_t number = 0;
    if (field->size != sizeof number) {
        die(NO_SIDE, "a request to the harness has a malformed number");
    }
    memcpy(&number, field->bytes, sizeof number);
    return number;
}

const char *next_text(message *request) {
    const buffer *field = next_bytes(request);
    if (field->size == 0 || field->bytes[field->size - 1] != 0) {
        die(NO_SIDE, "a request to the harness has malformed text");
    }
    return (const char *)field->bytes;
}

void reply_begin(const char *outcome, size_t fields) {
    write_length(fields + 1);
    reply_text(outcome);
}

void reply_bytes(const void *bytes, size_t len) {
    write_length(len);
    platform_write(bytes, len);
}

void reply_number(int64_t number) {
    reply_bytes(&number, sizeof number);
}

void reply_text(const char *text) {
    reply_bytes(text, strlen(text));
}

void die(int side, const char *why) {
    reply_begin("died", 2);
    reply_number(side);
    reply_text(why);
    platform_exit();
}
