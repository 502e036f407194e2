/* The scanner must agree with a plain parser on each line, whatever the lines before it were. */

#include "fuzz.h"
#include "naive_logs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = exact_copy(data, size, true);
    JsonScanner scanner = {0};
    json_scanner_reset(&scanner);
    for (Text rest = buffer_text(&text); rest.length;)
        require(json_scanner_agrees(&scanner, take_line(&rest)));
    json_scanner_free(&scanner);
    buffer_free(&text);
    return 0;
}
