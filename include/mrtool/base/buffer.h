/* Buffer: a growing, padded run of bytes. All zeros is an empty one. */
#ifndef MRTOOL_BASE_BUFFER_H
#define MRTOOL_BASE_BUFFER_H

#include "mrtool/base/text.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t room);
void buffer_free(Buffer *buffer);

/* Makes room for `room` more bytes and returns where they go; buffer_end_at() then keeps them. */
static inline char *buffer_room(Buffer *buffer, size_t room) {
    if (UNLIKELY(buffer->capacity - buffer->length <= room)) buffer_grow(buffer, room);
    return buffer->bytes + buffer->length;
}

static inline void buffer_end_at(Buffer *buffer, const char *end) {
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline Text buffer_text(const Buffer *buffer) { return (Text){buffer->bytes, buffer->length}; }

static inline void buffer_append(Buffer *buffer, Text text) {
    char *out = buffer_room(buffer, text.length);
    if (text.length) memcpy(out, text.bytes, text.length);
    buffer->length += text.length;
}

static inline void buffer_append_byte(Buffer *buffer, char byte) {
    *buffer_room(buffer, 1) = byte;
    buffer->length++;
}

/* Also leaves a NUL after the text, so that the bytes can serve as a C string. */
PRINTF_LIKE(2, 3) void buffer_print(Buffer *buffer, const char *format, ...);

void buffer_drop_front(Buffer *buffer, size_t count);

#endif
