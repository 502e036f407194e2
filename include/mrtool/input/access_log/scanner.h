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

/* The line must be padded, and have its end. The fault is a LogFault. */
LineScan log_scan_line(const char *at, LogLine *line);

/* Sets the method, path, query and protocol, which scanning leaves unset. */
void log_split_request(LogLine *line);

#endif
