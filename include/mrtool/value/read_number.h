/* Reading numbers as people type them: -3, +007, .5, 2.48E+12, $1,234.50, 1.234,5 €, (5.00), 5%.
 * Every text here must be padded. Blanks around a number make it none. */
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

/* Up to 16 bytes of digits, with perhaps a mark among them. */
typedef struct {
    uint64_t magnitude;
    size_t digits, places;
    bool has_mark, is_valid;
} DigitRun;

/* `is_mark_erratic` trades a branch on the mark for a few instructions. */
HOT_INLINE DigitRun read_digit_run(const char *end, size_t length, char mark, bool is_mark_erratic) {
    Vector bytes = vector_load(end - 16);
    unsigned marks = vector_mask(vector_equal(bytes, mark) & vector_last(length));
    DigitRun run = {.digits = length, .has_mark = marks != 0};
    if (is_mark_erratic || marks) {
        size_t after = 17 - bit_width(2 * marks + 1);
        bytes = vector_select(vector_last(after), bytes, vector_load(end - 17));
        run.places = after % 16;
        run.digits -= run.has_mark;
    }
    Vector digits = digit_values(bytes) & vector_last(run.digits);
    run.is_valid = vector_mask(vector_at_most(digits, 9)) == 0xFFFF;
    run.magnitude = vector_number(digits);
    return run;
}

/* The common spelling: perhaps a minus, then one run of digits. */
HOT_INLINE bool read_plain_number(Text text, char mark, Value *value) {
    int64_t negative = text.bytes[0] == '-';
    size_t length = text.length - (size_t)negative;
    if (UNLIKELY(length - 1 >= 16)) return false;
    DigitRun run = read_digit_run(text_end(text), length, mark, false);
    if (UNLIKELY(!run.is_valid || run.digits == 0)) return false;
    value->number = (Decimal){((int64_t)run.magnitude ^ -negative) + negative, -(int32_t)run.places};
    value->kind = KIND_NUMBER;
    return true;
}

/* Cuts off an exponent of two digits and its sign, and returns it. */
HOT_INLINE int take_printed_exponent(Text *text) {
    const char *at = text_end(*text) - 4;
    if (text->length <= 4 || (at[0] | 32) != 'e' || ((at[1] != '+') & (at[1] != '-')) || !is_digit(at[2]) ||
        !is_digit(at[3]))
        return 0;
    text->length -= 4;
    return (',' - at[1]) * ((at[2] - '0') * 10 + at[3] - '0'); /* the comma lies between the signs */
}

/* As programs print doubles: up to two runs of digits, then perhaps e+NN. */
HOT_INLINE bool read_printed_double(Text text, char mark, Value *value) {
    int exponent = take_printed_exponent(&text);
    int64_t sign = -(int64_t)(text.bytes[0] == '-');
    size_t length = text.length + (size_t)sign;
    if (length - 1 >= 32) return false;
    DigitRun low = read_digit_run(text_end(text), smaller(length, 16), mark, true), high = {.is_valid = true};
    if (length > 16) high = read_digit_run(text_end(text) - 16, length - 16, mark, true);
    if (!low.is_valid || !high.is_valid || low.has_mark + high.has_mark > 1 || low.digits == 0) return false;
    Int128 coefficient =
        (Int128)(((int64_t)high.magnitude ^ sign) - sign) * (int64_t)powers_of_ten[low.digits] +
        (((int64_t)low.magnitude ^ sign) - sign);
    value->number = (Decimal){coefficient, exponent - (int)(low.places + high.places + 16 * high.has_mark)};
    value->kind = KIND_NUMBER;
    return high.magnitude | low.magnitude; /* the scale of a zero is for the general reader to choose */
}

/* Any spelling. */
ParseError read_number(Text text, DecimalMark mark, Value *value);

/* With a decimal point if that can be, else with a comma. */
bool read_with_either_mark(Text text, Value *value);

static inline bool has_percent_sign(Text number) {
    return find_either(number.bytes, text_end(number), '%', '%') < text_end(number);
}

/* MARK_POINT or MARK_COMMA if the text is a number with that mark alone, else MARK_UNSETTLED. */
DecimalMark mark_shown_by(Text text);

/* Whether it is spelled like a number, with either mark and whatever its size. */
bool is_spelled_as_number(Text text);

/* Whether a digit follows any sign or currency. Needs no padding. */
bool starts_like_number(Text text);

#endif
