#include "mrtool/base/buffer.h"

#include "mrtool/base/memory.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(Buffer *buffer, size_t room) {
    buffer->capacity = larger(buffer->length + room + 1, buffer->capacity + buffer->capacity / 2 + 64);
    char *block =
        reallocate(buffer->bytes ? buffer->bytes - PADDING : NULL, PADDING + buffer->capacity + PADDING);
    memset(block, 0, PADDING);
    buffer->bytes = block + PADDING;
}

void buffer_free(Buffer *buffer) {
    if (buffer->bytes) free(buffer->bytes - PADDING);
    *buffer = (Buffer){0};
}

void buffer_print(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf(buffer_room(buffer, length + 1), length + 1, format, arguments);
    va_end(arguments);
    buffer->length += length;
}

void buffer_drop_front(Buffer *buffer, size_t count) {
    if (count == 0) return;
    buffer->length -= count;
    memmove(buffer->bytes, buffer->bytes + count, buffer->length);
}
