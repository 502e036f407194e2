/* The first byte chooses the dialect and the window; the scanner must agree with its oracle. */

#include "fuzz.h"
#include "naive_scanner.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || memchr(data + 1, 0, size - 1) || memchr(data + 1, 0xEF, size - 1)) return 0;
    Buffer text = exact_copy(data + 1, size - 1, true);
    require(scanner_agrees(buffer_text(&text), (Dialect){",\t ;"[data[0] & 3], (data[0] & 12) != 0},
                           1 + (size_t)(data[0] >> 4) * 23));
    buffer_free(&text);
    return 0;
}
