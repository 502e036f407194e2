/* Reading dates and clock times as people type them. Every text here must be padded and trimmed. */
#ifndef MRTOOL_VALUE_READ_TIME_H
#define MRTOOL_VALUE_READ_TIME_H

#include "mrtool/value/value.h"

/* How to read 02/03/24. */
typedef enum {
    ORDER_UNSETTLED,
    ORDER_DAY_FIRST,
    ORDER_MONTH_FIRST,
    ORDER_YEAR_FIRST,
    ORDER_YEAR_IN_DOUBT, /* a year of two digits could stand at either end */
} DateOrder;

/* What a time's spelling leaves open. All zeros settles nothing. */
typedef struct {
    uint8_t order;          /* a DateOrder */
    bool has_dotted_months; /* 12.2023 is a month and no number */
    uint16_t first_year;    /* of the hundred that two digits stand for */
} TimeNotation;

/* Gives a value of KIND_DATE or KIND_CLOCK. */
ParseError read_time(Text text, TimeNotation notation, Value *value);

/* Reads texts for as long as they are times of that kind, or of either if it is KIND_OPEN, and returns how
 * many that is. If not all are, `*error` says why. */
size_t read_times(const Text *texts, size_t count, TimeNotation notation, Kind kind, Value *values,
                  ParseError *error);

bool is_date_in_order(Text text, DateOrder order);

/* The order if the text is a date in that one alone, else ORDER_UNSETTLED. */
DateOrder order_shown_by(Text text);

/* KIND_DATE or KIND_CLOCK if it is such a time in some order, else KIND_INVALID. That includes 1-4-5, which
 * only a flag makes a date. */
Kind time_kind_of(Text text);

#endif
