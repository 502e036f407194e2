/* What the fuzzing harnesses share. A harness calls abort() when a property fails. */
#ifndef MRTOOL_TESTS_FUZZ_FUZZ_H
#define MRTOOL_TESTS_FUZZ_FUZZ_H

#include "mrtool/base/buffer.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool property) {
    if (!property) abort();
}

/* A padded copy with no more room than it needs, so that the sanitizer sees any read past the padding. */
static inline Buffer exact_copy(const uint8_t *data, size_t size, bool ends_line) {
    char *block = calloc(PADDING + size + ends_line + PADDING, 1);
    if (!block) abort();
    Buffer copy = {memcpy(block + PADDING, data, size), size + ends_line, size + ends_line};
    if (ends_line) copy.bytes[size] = '\n';
    return copy;
}

#endif
