/* Reading numbers as people type them: -3, +007, .5, 2.48E+12, $1,234.50, 1.234,5 €.
 * Every text here must be padded and trimmed. */
#ifndef MRTOOL_VALUE_READ_NUMBER_H
#define MRTOOL_VALUE_READ_NUMBER_H

#include "mrtool/base/vector.h"
#include "mrtool/value/value.h"

/* What a file's sample showed of its decimal mark. */
typedef enum {
    MARK_POINT,
    MARK_COMMA,
    /* It showed nothing. A point is the mark and a comma is a question, but... */
    MARK_UNSETTLED,
    MARK_UNSETTLED_IN_CSV, /* ...1,234 is a thousand and more */
    MARK_IN_DOUBT,         /* ...1.234 is a question too */
} DecimalMark;

/* The mark for read_plain_number(): NUL, which no field holds, if every mark needs thought. */
static inline char plain_mark(DecimalMark mark) {
    if (mark == MARK_IN_DOUBT) return '\0';
    return mark == MARK_COMMA ? ',' : '.';
}

/* The common spelling: perhaps a minus, then up to 16 bytes of digits with perhaps a mark inside. */
HOT_INLINE bool read_plain_number(Text text, char mark, Value *value) {
    bool negative = text.bytes[0] == '-';
    size_t length = text.length - negative, places = 0;
    if (UNLIKELY(length - 1 >= 16)) return false;
    const char *end = text_end(text);
    Vector bytes = vector_load(end - 16);
    unsigned marks = vector_mask(vector_equal(bytes, mark) & vector_last(length));
    if (marks) {
        places = 15 - lowest_bit(marks);
        if (UNLIKELY(places == 0 || places == --length)) return false;
        bytes = vector_select(vector_last(places), bytes, vector_load(end - 17));
    }
    Vector digits = (bytes - '0') & vector_last(length);
    if (UNLIKELY(vector_mask(vector_at_most(digits, 9)) != 0xFFFF)) return false;
    int64_t sign = -(int64_t)negative;
    value->number = (Decimal){((int64_t)vector_number(digits) ^ sign) - sign, -(int32_t)places};
    value->kind = KIND_NUMBER;
    value->is_plain = !marks || mark == '.';
    return true;
}

/* Any spelling. */
Flaw read_number(Text text, DecimalMark mark, Value *value);

/* MARK_POINT or MARK_COMMA if the text is a number with that mark alone, else MARK_UNSETTLED. */
DecimalMark mark_shown_by(Text text);

/* Whether it is spelled like a number, with either mark and whatever its size. */
bool is_spelled_as_number(Text text);

/* Whether a digit follows any sign or currency. Needs no padding. */
bool starts_like_number(Text text);

#endif
