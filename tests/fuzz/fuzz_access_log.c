/* The scanner must agree with a regular expression. */

#include "fuzz.h"
#include "naive_logs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = exact_copy(data, size, true);
    const char *end = find_either(text.bytes, text.bytes + text.length, '\n', '\r');
    require(log_scanner_agrees(text_between(text.bytes, end + 1)));
    buffer_free(&text);
    return 0;
}
