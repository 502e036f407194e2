/* Plain parsers of a line of JSON and of an access log, to hold the scanners against. */
#ifndef MRTOOL_TESTS_SUPPORT_NAIVE_LOGS_H
#define MRTOOL_TESTS_SUPPORT_NAIVE_LOGS_H

#include "mrtool/input/jsonl/scanner.h"

/* A line is padded, and has its one line end. Both check the members v and a.v too. */
bool json_scanner_agrees(JsonScanner *scanner, Text line);

/* True without a test for a line that has a NUL, or a user name that is not one word. */
bool log_scanner_agrees(Text line);

#endif
