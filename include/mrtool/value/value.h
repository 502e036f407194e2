/* Value: what one field of a time or value column turned out to hold. */
#ifndef MRTOOL_VALUE_VALUE_H
#define MRTOOL_VALUE_VALUE_H

#include "mrtool/value/print_time.h"

typedef enum {
    KIND_NUMBER,
    KIND_DATE, /* with or without a time of day */
    KIND_CLOCK,
    KIND_MISSING,
    KIND_INVALID,
    KIND_TEXT,
    KIND_OPEN, /* of a column: numbers or times, but the sample showed none */
} Kind;

/* Why a field could not be read. */
typedef enum {
    PARSE_OK,
    PARSE_SPELLING,
    PARSE_TOO_MANY_DIGITS,
    PARSE_OUT_OF_RANGE,
    PARSE_NO_SUCH_TIME,
    PARSE_TOO_FINE,
    PARSE_NOT_AN_INSTANT, /* a number that a span of time cannot be measured on */
    PARSE_PERCENT,        /* the sign is on some of a column's numbers only */
    /* These are questions for the user, which skipping bad rows does not answer. */
    PARSE_WHICH_MARK,
    PARSE_WHICH_DATE_ORDER,
    PARSE_WHICH_END_IS_YEAR,
    PARSE_WHICH_CENTURY,
} ParseError;

typedef struct {
    union {
        Decimal number;
        Timestamp timestamp;
        ParseError error;
    };
    uint8_t kind; /* a Kind */
} Value;

static inline bool value_is_present(const Value *value) { return value->kind <= KIND_CLOCK; }

/* Both are present, and of one kind. */
static inline int value_compare(const Value *left, const Value *right) {
    return left->kind == KIND_NUMBER ? decimal_compare(&left->number, &right->number)
                                     : timestamp_compare(&left->timestamp, &right->timestamp);
}

/* Needs NUMBER_ROOM bytes. */
HOT_INLINE char *value_print(char *out, const Value *value) {
    return value->kind == KIND_NUMBER ? decimal_print(out, value->number, DROP_ZEROS)
                                      : timestamp_print(out, &value->timestamp);
}

/* A present value's kind and spelling as one small number, which is 0 for numbers. With its place in the
 * order (see order.h) that is the whole value. */
enum { SHAPE_BITS = SPELLING_BITS };

static inline uint32_t value_shape(const Value *value) {
    return value->kind == KIND_NUMBER ? 0 : value->timestamp.spelling;
}

static inline Kind shape_kind(uint32_t shape) {
    if (shape == 0) return KIND_NUMBER;
    return spelling_has_date(shape) ? KIND_DATE : KIND_CLOCK;
}

const char *kind_name(Kind kind);

void value_pack(Buffer *out, const Value *value);
void value_unpack(Unpacker *in, Value *value);

#endif
