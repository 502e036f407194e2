/* Delimited text read a byte at a time, as the oracle for the vector scanner. */
#ifndef MRTOOL_TESTS_SUPPORT_NAIVE_SCANNER_H
#define MRTOOL_TESTS_SUPPORT_NAIVE_SCANNER_H

#include "mrtool/input/delimited/quotes.h"

/* Whether the scanner, in windows of `window_size`, and the cutting of blocks agree with the oracle.
 * The text is padded, ends in LF and has no NUL or byte order mark. */
bool scanner_agrees(Text text, Dialect dialect, size_t window_size);

#endif
