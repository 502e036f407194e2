/* Reading dates and clock times as people type them. Every text here must be padded and trimmed. */
#ifndef MRTOOL_VALUE_READ_TIME_H
#define MRTOOL_VALUE_READ_TIME_H

#include "mrtool/value/value.h"

/* How to read 02/03/2024. */
typedef enum { ORDER_UNSETTLED, ORDER_DAY_FIRST, ORDER_MONTH_FIRST } DateOrder;

/* Gives a value of KIND_DATE or KIND_CLOCK. */
ParseError read_time(Text text, DateOrder order, Value *value);

/* The order if the text is a date in that one alone, else ORDER_UNSETTLED. */
DateOrder order_shown_by(Text text);

/* KIND_DATE or KIND_CLOCK if it is such a time in either order, else KIND_INVALID. */
Kind time_kind_of(Text text);

#endif
