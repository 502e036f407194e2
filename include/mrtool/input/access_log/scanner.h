/* Splits a line of Apache's or nginx's access log, in the common or the combined format:
 *
 *     client ident user [time] "request" status bytes "referer" "agent" ...
 *
 * Both servers put a backslash before any quote in a field, or write it as \x22. Escapes stay as typed. */
#ifndef MRTOOL_INPUT_ACCESS_LOG_SCANNER_H
#define MRTOOL_INPUT_ACCESS_LOG_SCANNER_H

#include "mrtool/input/line_records.h"

typedef enum {
    LOG_CLIENT,
    LOG_IDENT,
    LOG_USER,
    LOG_TIME,
    LOG_METHOD,
    LOG_PATH,
    LOG_STATUS,
    LOG_BYTES,
    LOG_REFERER,
    LOG_AGENT,
    LOG_FIELD_LIMIT = 1000,
    LOG_QUERY = LOG_FIELD_LIMIT,
    LOG_PROTOCOL,
} LogField;

typedef enum { LOG_WHOLE, LOG_BROKEN, LOG_HAS_PREFIX, LOG_TOO_WIDE } LogFault;

typedef struct {
    Text fields[LOG_PROTOCOL + 1];
    size_t width;
    Text request;
} LogLine;

enum { LOG_WINDOW_SIZE = 4096 };

/* The quotes and control characters of a window of the text are marked ahead, so that no line waits for the
 * searches of the one before. */
typedef struct {
    Text window, rest;
    const int32_t *next_mark, *marks_end;
    int32_t marks[LOG_WINDOW_SIZE];
} LogScanner;

/* The text is padded, and its last line has its end. */
void log_scanner_start(LogScanner *scanner, Text text);

/* Lines must be scanned in order. The fault is a LogFault. */
LineScan log_scan_line(LogScanner *scanner, const char *at, LogLine *line);

/* For a line by itself. */
LineScan log_scan_text(Text text, LogLine *line);

/* Sets the method, path, query and protocol, which scanning leaves unset. */
void log_split_request(LogLine *line);

#endif
