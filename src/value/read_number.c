#include "mrtool/value/read_number.h"

/* A number being read. Digits past DECIMAL_DIGITS are dropped, which is an error unless all are zeros. */
typedef struct {
    Text rest;
    Uint128 magnitude;
    int64_t exponent;
    bool has_overflowed;
    bool is_negative, has_sign, has_unit, is_in_parentheses;
} Reading;

static inline bool take_byte(Text *text, char byte) {
    if (text->length == 0 || text->bytes[0] != byte) return false;
    *text = text_after(*text, 1);
    return true;
}

static inline bool starts_with_digit(Text text) { return text.length && is_digit(text.bytes[0]); }
static inline bool starts_outside_ascii(Text text) { return text.length && (text.bytes[0] & 0x80); }

static bool take_no_break_space(Text *text) {
    return starts_outside_ascii(*text) &&
           (text_take(text, TEXT("\xC2\xA0")) || text_take(text, TEXT("\xE2\x80\xAF")));
}

static void take_gap(Text *text) {
    if (!take_byte(text, ' ')) take_no_break_space(text);
}

static bool take_currency(Text *text) {
    if (!starts_outside_ascii(*text)) return take_byte(text, '$');
    return text_take(text, TEXT("€")) || text_take(text, TEXT("£")) || text_take(text, TEXT("¥")) ||
           text_take(text, TEXT("￥"));
}

static bool take_minus(Text *text) {
    return take_byte(text, '-') || (starts_outside_ascii(*text) && text_take(text, TEXT("−")));
}

static void take_sign(Reading *reading) {
    if (reading->has_sign) return;
    reading->is_in_parentheses = take_byte(&reading->rest, '(');
    reading->is_negative = reading->is_in_parentheses || take_minus(&reading->rest);
    reading->has_sign = reading->is_negative || take_byte(&reading->rest, '+');
}

/* A sign and a currency, each optional, in either order. */
static inline void take_prefix(Reading *reading) {
    Text *text = &reading->rest;
    /* A plain minus comes as often as not, so it is taken without a branch. */
    reading->has_sign = reading->is_negative = text->length && text->bytes[0] == '-';
    *text = text_after(*text, reading->is_negative);
    if (LIKELY(starts_with_digit(*text))) return;
    take_sign(reading);
    reading->has_unit = take_currency(text);
    if (!reading->has_unit) return;
    take_gap(text);
    take_sign(reading);
}

static void append_digit(Reading *reading, char digit) {
    if (reading->magnitude < power_of_ten(DECIMAL_DIGITS - 1)) {
        reading->magnitude = reading->magnitude * 10 + (unsigned)(digit - '0');
        return;
    }
    reading->has_overflowed |= digit != '0';
    reading->exponent++;
}

/* Appends a run of digits, sixteen at a time while they are sure to fit, and returns its length. */
HOT_INLINE size_t take_digits(Reading *reading) {
    size_t count = 0, step = 16;
    while (step == 16) {
        const char *at = reading->rest.bytes;
        step = smaller(lowest_bit(~vector_mask(vector_is_digit(vector_load(at)))), reading->rest.length);
        if (LIKELY(reading->magnitude >> 64 == 0)) {
            uint64_t digits = vector_number(digit_values(vector_load(at + step - 16)) & vector_last(step));
            reading->magnitude = (Uint128)(uint64_t)reading->magnitude * powers_of_ten[step] + digits;
        } else {
            for (size_t i = 0; i < step; i++) append_digit(reading, at[i]);
        }
        reading->rest = text_after(reading->rest, step);
        count += step;
    }
    return count;
}

static bool take_apostrophe(Text *text) {
    return take_byte(text, '\'') || (starts_outside_ascii(*text) && text_take(text, TEXT("’")));
}

/* What follows a first group of one to three digits: groups of three, all under one separator. */
static inline bool take_thousands(Reading *reading, char separator) {
    for (const char *first = reading->rest.bytes;;) {
        Text after = reading->rest;
        if (!take_byte(&after, separator) && !take_apostrophe(&after) && !take_no_break_space(&after))
            return true;
        if (!starts_with_digit(after)) return true;
        if (reading->rest.bytes[0] != *first) return false;
        reading->rest = after;
        if (take_digits(reading) != 3) return false;
    }
}

static inline bool take_mantissa(Reading *reading, char mark) {
    bool leads_with_zero = reading->rest.bytes[0] == '0';
    size_t whole = take_digits(reading), places = 0;
    bool may_group = reading->rest.bytes[0] != mark && whole - 1 < 3 && !leads_with_zero;
    if (may_group && !take_thousands(reading, mark == '.' ? ',' : '.')) return false;
    if (take_byte(&reading->rest, mark)) {
        places = take_digits(reading);
        reading->exponent -= (int64_t)places;
    }
    return whole + places > 0;
}

static bool take_exponent(Reading *reading) {
    if (!take_byte(&reading->rest, 'e') && !take_byte(&reading->rest, 'E')) return true;
    char sign = reading->rest.bytes[0];
    bool negative = sign == '-';
    reading->rest = text_after(reading->rest, smaller(reading->rest.length, negative | (sign == '+')));
    if (!starts_with_digit(reading->rest)) return false;
    int64_t power = 0;
    for (; starts_with_digit(reading->rest); reading->rest = text_after(reading->rest, 1)) {
        if (power < INT32_MAX) power = power * 10 + (reading->rest.bytes[0] - '0');
    }
    reading->exponent += negative ? -power : power;
    return true;
}

static void take_closing_sign(Reading *reading) {
    if (reading->is_in_parentheses)
        reading->is_in_parentheses = !take_byte(&reading->rest, ')');
    else if (!reading->has_sign)
        reading->has_sign = reading->is_negative = take_minus(&reading->rest);
}

/* An exponent; then a sign and a currency or a percent sign, in either order, unless they went before. */
static bool take_suffix(Reading *reading) {
    Text *rest = &reading->rest;
    if (!take_exponent(reading)) return false;
    take_closing_sign(reading);
    if (rest->length == 0) return true;
    take_gap(rest);
    if (reading->has_unit || !(take_byte(rest, '%') || take_currency(rest))) return false;
    take_closing_sign(reading);
    return rest->length == 0;
}

static inline ParseError check_limits(Reading *reading) {
    if (reading->has_overflowed) return PARSE_TOO_MANY_DIGITS;
    if (reading->magnitude == 0) {
        if (reading->exponent > 0 || reading->exponent < -DECIMAL_DIGITS) reading->exponent = 0;
        return PARSE_OK;
    }
    if (LIKELY(reading->exponent >= -DECIMAL_POWER_LIMIT &&
               reading->exponent <= DECIMAL_POWER_LIMIT - DECIMAL_DIGITS))
        return PARSE_OK;
    int digits = digit_count(reading->magnitude);
    int64_t power = digits - 1 + reading->exponent;
    bool is_greatest = power == DECIMAL_POWER_LIMIT && reading->magnitude == power_of_ten(digits - 1);
    return (power >= -DECIMAL_POWER_LIMIT && power < DECIMAL_POWER_LIMIT) || is_greatest ? PARSE_OK
                                                                                         : PARSE_OUT_OF_RANGE;
}

/* Flattened, so that the reading stays in registers. */
__attribute__((flatten)) static ParseError read_with_mark(Text text, char mark, Value *value) {
    Reading reading = {.rest = text};
    take_prefix(&reading);
    if (reading.rest.length == 0 || !take_mantissa(&reading, mark)) return PARSE_SPELLING;
    if ((reading.rest.length && !take_suffix(&reading)) || reading.is_in_parentheses) return PARSE_SPELLING;
    ParseError error = check_limits(&reading);
    if (error) return error;
    Int128 sign = -(Int128)reading.is_negative;
    value->number = (Decimal){((Int128)reading.magnitude ^ sign) - sign, (int32_t)reading.exponent};
    value->kind = KIND_NUMBER;
    return PARSE_OK;
}

static bool is_spelled_with(Text text, char mark) {
    Value ignored;
    return read_plain_number(text, mark, &ignored) || read_with_mark(text, mark, &ignored) != PARSE_SPELLING;
}

ParseError read_number(Text text, DecimalMark mark, Value *value) {
    ParseError error = read_with_mark(text, mark == MARK_COMMA ? ',' : '.', value);
    if (mark == MARK_POINT || mark == MARK_COMMA) return error;
    if (error == PARSE_SPELLING) return is_spelled_with(text, ',') ? PARSE_WHICH_MARK : error;
    bool is_suspect = (mark != MARK_UNSETTLED_IN_CSV && text_holds(text, ',')) ||
                      (mark == MARK_IN_DOUBT && text_holds(text, '.'));
    return is_suspect && is_spelled_with(text, ',') ? PARSE_WHICH_MARK : error;
}

bool read_with_either_mark(Text text, Value *value) {
    return read_plain_number(text, '.', value) || read_with_mark(text, '.', value) == PARSE_OK ||
           read_with_mark(text, ',', value) == PARSE_OK;
}

DecimalMark mark_shown_by(Text text) {
    if (find_either(text.bytes, text_end(text), '.', ',') == text_end(text)) return MARK_UNSETTLED;
    bool with_point = is_spelled_with(text, '.');
    if (with_point == is_spelled_with(text, ',')) return MARK_UNSETTLED;
    return with_point ? MARK_POINT : MARK_COMMA;
}

bool is_spelled_as_number(Text text) { return is_spelled_with(text, '.') || is_spelled_with(text, ','); }

bool starts_like_number(Text text) {
    Reading reading = {.rest = text};
    take_prefix(&reading);
    if (!take_byte(&reading.rest, '.')) take_byte(&reading.rest, ',');
    return starts_with_digit(reading.rest);
}
