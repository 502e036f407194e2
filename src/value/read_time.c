#include "mrtool/value/read_time.h"

#include "mrtool/base/vector.h"

typedef struct {
    const char *at, *end;
    TimeNotation notation;
    Date date;
    unsigned hour, minute, second, nanoseconds;
    Parts parts;
    unsigned fraction_digits, zone;
    const char *clock; /* where it has hh:mm:ss, if it does */
    ParseError error;  /* found in a text that may yet prove to be no time at all */
} Reading;

static inline char peek(const Reading *reading) {
    return (char)(reading->at < reading->end ? *reading->at : '\0');
}

static inline bool take(Reading *reading, char byte) {
    bool found = peek(reading) == byte;
    reading->at += found;
    return found;
}

static bool take_blanks(Reading *reading) {
    const char *start = reading->at;
    while (peek(reading) == ' ') reading->at++;
    return reading->at > start;
}

static bool take_word(Reading *reading, Text word) {
    if ((size_t)(reading->end - reading->at) < word.length || lower_case(*reading->at) != word.bytes[0] ||
        !text_equal_ignoring_case((Text){reading->at, word.length}, word)) {
        return false;
    }
    reading->at += word.length;
    return true;
}

/* Returns how many digits there were. */
static inline size_t take_digits(Reading *reading, unsigned *number) {
    const char *at = reading->at;
    unsigned value = 0;
    for (; at < reading->end && is_digit(*at); at++) value = value * 10 + (unsigned)(*at - '0');
    size_t count = (size_t)(at - reading->at);
    reading->at = at;
    *number = value;
    return count;
}

static inline bool take_one_or_two_digits(Reading *reading, unsigned *number) {
    return take_digits(reading, number) - 1 < 2;
}

static inline unsigned pair_at(const char *digits) {
    return (unsigned)(digits[0] * 10 + digits[1] - '0' * 11);
}

/* Whether the next bytes fit a pattern of 16, in which 0 is any digit. */
HOT_INLINE bool fits(const Reading *reading, const char pattern[16], size_t length) {
    Vector bytes = vector_load(reading->at), wanted = vector_load(pattern);
    Vector leeway = vector_equal(wanted, '0') & 9;
    unsigned fitting = vector_mask((Vector)(bytes - wanted <= leeway));
    return lowest_bit(~fitting) >= length && (size_t)(reading->end - reading->at) >= length;
}

static void set_short_year(Reading *reading, unsigned digits) {
    unsigned first = reading->notation.first_year;
    if (first == 0 && digits >= 50 && digits < 69 && !reading->error) reading->error = PARSE_WHICH_CENTURY;
    if (first == 0) first = 1950;
    reading->date.year = first + (digits + 100 - first % 100) % 100;
}

static bool take_year(Reading *reading) {
    size_t digits = take_digits(reading, &reading->date.year);
    if (digits == 2) set_short_year(reading, reading->date.year);
    return digits == 4 || digits == 2;
}

static bool take_month_name(Reading *reading) {
    static const char names[12][10] = {"january", "february", "march",     "april",   "may",      "june",
                                       "july",    "august",   "september", "october", "november", "december"};
    const char *end = reading->at;
    while (end < reading->end && is_letter(*end)) end++;
    Text word = text_between(reading->at, end);
    if (word.length < 3 || word.length > 9) return false;
    uint64_t start = (load_word(word.bytes) | 0x202020) & 0xFFFFFF;
    unsigned month = 0;
    while (month < 12 && (load_word(names[month]) & 0xFFFFFF) != start) month++;
    bool is_short = word.length == 3 || text_equal_ignoring_case(word, TEXT("sept"));
    if (month == 12 || !(is_short || text_equal_ignoring_case(word, text_of(names[month])))) return false;
    reading->at = end;
    reading->date.month = month + 1;
    take(reading, '.');
    return true;
}

static bool end_at_month(Reading *reading) {
    reading->date.day = 1;
    reading->parts = PARTS_MONTH;
    return reading->at == reading->end;
}

static bool take_quarter(Reading *reading) {
    unsigned quarter;
    if (take_digits(reading, &quarter) != 1) return false;
    reading->date = (Date){reading->date.year, 3 * quarter - 2, 1};
    reading->parts = PARTS_QUARTER;
    return reading->at == reading->end;
}

static bool take_gap(Reading *reading) {
    if (take(reading, '-') || take(reading, '/')) return true;
    bool has_comma = take(reading, ',');
    return take_blanks(reading) || has_comma;
}

/* Oct 9 2013, October 9, 2013, Oct 2013 */
static bool take_date_from_month_name(Reading *reading) {
    if (!take_month_name(reading) || !take_gap(reading)) return false;
    size_t digits = take_digits(reading, &reading->date.day);
    reading->date.year = reading->date.day;
    if (digits == 4) return end_at_month(reading);
    return digits - 1 < 2 && take_gap(reading) && take_year(reading);
}

/* After 2013: -10-09, /10/9, .10.9, 年10月9日, -10, Q4, -Q4 */
static bool take_date_after_year(Reading *reading) {
    Date *date = &reading->date;
    char separator = peek(reading);
    if (take_word(reading, TEXT("q")) || take_word(reading, TEXT("-q")) || take_word(reading, TEXT(" q")))
        return take_quarter(reading);
    if (separator == '-' || separator == '/' || separator == '.') {
        reading->at++;
        if (!take_one_or_two_digits(reading, &date->month)) return false;
        if (take(reading, separator)) return take_one_or_two_digits(reading, &date->day);
        return separator != '.' && end_at_month(reading);
    }
    if (!take_word(reading, TEXT("年")) || !take_one_or_two_digits(reading, &date->month) ||
        !take_word(reading, TEXT("月"))) {
        return false;
    }
    if (reading->at == reading->end) return end_at_month(reading);
    return take_one_or_two_digits(reading, &date->day) && take_word(reading, TEXT("日"));
}

static void place_day_and_month(Reading *reading, unsigned first, unsigned second, DateOrder order) {
    if (order != ORDER_DAY_FIRST && order != ORDER_MONTH_FIRST) {
        if (first != second && first - 1 < 12 && second - 1 < 12) reading->error = PARSE_WHICH_DATE_ORDER;
        order = first > 12 ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    }
    reading->date.day = order == ORDER_DAY_FIRST ? first : second;
    reading->date.month = order == ORDER_DAY_FIRST ? second : first;
}

/* The last of three numbers, of which the first two have one or two digits. */
static bool take_third_number(Reading *reading, unsigned first, unsigned second, bool is_dotted) {
    DateOrder order = (DateOrder)reading->notation.order;
    unsigned third;
    size_t digits = take_digits(reading, &third);
    if (digits <= 2 && order == ORDER_YEAR_FIRST) {
        reading->date = (Date){0, second, third};
        set_short_year(reading, first);
        return digits > 0;
    }
    place_day_and_month(reading, first, second, is_dotted ? ORDER_DAY_FIRST : order);
    reading->date.year = third;
    if (digits == 2 && order == ORDER_YEAR_IN_DOUBT) reading->error = PARSE_WHICH_END_IS_YEAR;
    if (digits == 2) set_short_year(reading, third);
    return digits == 4 || digits == 2;
}

/* After 9: .10.2013, /10/13, -Oct-13, the same with blanks around a month's name, and /2013 */
static bool take_date_after_small_number(Reading *reading, unsigned first, size_t first_digits) {
    char separator = peek(reading);
    bool is_dotted = take(reading, '.');
    if (!take_gap(reading) && !is_dotted) return false;
    if (is_letter(peek(reading))) {
        reading->date.day = first;
        return take_month_name(reading) && take_gap(reading) && take_year(reading);
    }
    unsigned second;
    size_t second_digits = take_digits(reading, &second);
    if (second_digits == 4 && (is_dotted ? reading->notation.has_dotted_months : separator == '/')) {
        reading->date = (Date){second, first, 1};
        return end_at_month(reading);
    }
    if (separator == ' ' || separator == ',' || second_digits - 1 >= 2 || !take(reading, separator))
        return false;
    /* 09.10.13 is a date, but 1.2.13 is more likely a version. */
    const char *third = reading->at;
    return take_third_number(reading, first, second, is_dotted) &&
           (!is_dotted || first_digits + second_digits == 4 || reading->at - third == 4);
}

/* Mon, 01 Jan 2024 */
static void take_weekday(Reading *reading) {
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!take_word(reading, text_of(names[i])) && !take_word(reading, (Text){names[i], 3})) continue;
        take_gap(reading);
        return;
    }
}

static bool take_any_date(Reading *reading) {
    unsigned first;
    if (is_letter(peek(reading))) take_weekday(reading);
    size_t digits = take_digits(reading, &first);
    if (digits == 0) return take_date_from_month_name(reading);
    if (digits <= 2) return take_date_after_small_number(reading, first, digits);
    if (digits == 8 && (lower_case(peek(reading)) == 't' || peek(reading) == ' ')) {
        reading->date = (Date){first / 10000, first / 100 % 100, first % 100};
        return true;
    }
    if (digits > 4) reading->error = PARSE_NO_SUCH_TIME;
    reading->date.year = first;
    return digits >= 4 && take_date_after_year(reading);
}

HOT_INLINE bool take_date(Reading *reading) {
    static const char iso[16] = "0000-00-00";
    reading->parts = PARTS_DAY;
    if (!fits(reading, iso, 10)) return take_any_date(reading);
    const char *at = reading->at;
    reading->date = (Date){pair_at(at) * 100 + pair_at(at + 2), pair_at(at + 5), pair_at(at + 8)};
    reading->at += 10;
    return true;
}

/* Of a second's fraction, from its digits, which are at most nine. */
HOT_INLINE uint64_t nanoseconds_at(const char *digits, size_t count) {
    return vector_number(digit_values(vector_load(digits + count - 16)) & vector_last(count)) *
           powers_of_ten[9 - count];
}

static inline bool take_fraction(Reading *reading) {
    if (!take(reading, '.') && !take(reading, ',')) return true;
    size_t digits = smaller(lowest_bit(~vector_mask(vector_is_digit(vector_load(reading->at)))),
                            (size_t)(reading->end - reading->at));
    if (UNLIKELY(digits > 9)) {
        take_digits(reading, &reading->nanoseconds);
        reading->error = PARSE_TOO_FINE;
        return true;
    }
    reading->nanoseconds = (unsigned)nanoseconds_at(reading->at, digits);
    reading->at += digits;
    reading->fraction_digits = (unsigned)digits;
    return digits > 0;
}

/* hhmmss or hhmm, which were read as `hour` */
static bool split_bare_clock(Reading *reading, size_t digits) {
    unsigned clock = reading->hour * (digits == 4 ? 100 : 1);
    reading->hour = clock / 10000;
    reading->minute = clock / 100 % 100;
    reading->second = clock % 100;
    if (digits == 4) reading->parts = PARTS_MINUTE;
    return digits == 4 || take_fraction(reading);
}

HOT_INLINE bool take_clock(Reading *reading) {
    static const char full[16] = "00:00:00";
    reading->parts = PARTS_SECOND;
    if (fits(reading, full, 8)) {
        reading->clock = reading->at;
        reading->hour = pair_at(reading->at);
        reading->minute = pair_at(reading->at + 3);
        reading->second = pair_at(reading->at + 6);
        reading->at += 8;
        return take_fraction(reading);
    }
    size_t digits = take_digits(reading, &reading->hour);
    if (digits == 4 || digits == 6) return split_bare_clock(reading, digits);
    if (digits - 1 >= 2 || !take(reading, ':') || take_digits(reading, &reading->minute) != 2) {
        return false;
    }
    if (take(reading, ':')) return take_digits(reading, &reading->second) == 2 && take_fraction(reading);
    reading->parts = PARTS_MINUTE;
    return true;
}

static void take_half_of_day(Reading *reading) {
    bool is_afternoon = take_word(reading, TEXT("pm"));
    if (!is_afternoon && !take_word(reading, TEXT("am"))) return;
    if (reading->hour - 1 >= 12) reading->error = PARSE_NO_SUCH_TIME;
    reading->hour = reading->hour % 12 + (is_afternoon ? 12 : 0);
    take_blanks(reading);
}

/* Z, UTC, GMT, +09, +0900, +09:00, GMT+0900 */
static bool take_zone(Reading *reading) {
    reading->zone = ZONE_UTC;
    if (take_word(reading, TEXT("z"))) return true;
    bool is_named = take_word(reading, TEXT("utc")) || take_word(reading, TEXT("gmt")),
         west = take(reading, '-');
    if (!west && !take(reading, '+')) return is_named;
    unsigned hours, minutes = 0;
    size_t digits = take_digits(reading, &hours);
    if (digits == 4) {
        minutes = hours % 100;
        hours /= 100;
    } else if ((digits != 2 && !(digits == 1 && is_named)) ||
               (take(reading, ':') && take_digits(reading, &minutes) != 2)) {
        return false;
    }
    if (hours > 23 || minutes > 59) reading->error = PARSE_NO_SUCH_TIME;
    reading->zone = zone_of(west, hours * 60 + minutes);
    return true;
}

static bool take_clock_suffix(Reading *reading) {
    if (!take_blanks(reading))
        take_word(reading, TEXT("\xE2\x80\xAF")); /* the space that ICU puts before AM */
    take_half_of_day(reading);
    return reading->at == reading->end || (take_zone(reading) && reading->at == reading->end);
}

HOT_INLINE bool take_time(Reading *reading, bool has_date) {
    if (has_date) {
        if (!take_date(reading)) return false;
        if (reading->at == reading->end) return true;
        if (!take(reading, 'T') && !take(reading, ' ') && !take(reading, ':') && !take(reading, 't') &&
            !(take(reading, ',') && take(reading, ' ')))
            return false;
        if (peek(reading) == ' ') take_blanks(reading);
    }
    return take_clock(reading) && (reading->at == reading->end || take_clock_suffix(reading));
}

/* 24:00 is the next midnight, and second 60 a leap second. */
static bool is_end_of_day_or_minute(const Reading *reading) {
    if (reading->hour == 24)
        return reading->minute + reading->second + reading->nanoseconds == 0 &&
               !(reading->date.year == 9999 && reading->date.month == 12 && reading->date.day == 31);
    return reading->hour < 24 && reading->minute < 60 && reading->second == 60;
}

static inline bool has_usual_clock(const Reading *reading) {
    return reading->hour < 24 && reading->minute < 60 && reading->second < 60;
}

HOT_INLINE ParseError read_whole(Reading *reading, Value *value) {
    const char *start = reading->at;
    if (UNLIKELY(reading->end[-1] == ' ')) return PARSE_SPELLING;
    if (UNLIKELY(*start == '[') && reading->end - start > 2 && reading->end[-1] == ']') {
        start = ++reading->at;
        reading->end--;
    }
    bool has_date = reading->end - start < 3 || (start[1] != ':' && start[2] != ':');
    if (!take_time(reading, has_date)) return PARSE_SPELLING;
    if ((has_date && !date_exists(reading->date)) ||
        (UNLIKELY(!has_usual_clock(reading)) && !is_end_of_day_or_minute(reading)))
        return reading->error == PARSE_WHICH_END_IS_YEAR ? reading->error : PARSE_NO_SUCH_TIME;
    if (reading->error) return reading->error;
    int64_t seconds = (has_date ? date_to_days(reading->date) : 1) * SECONDS_A_DAY +
                      (reading->hour * 60 + reading->minute) * 60 + reading->second;
    Timestamp time = {seconds * MICROSECONDS_A_SECOND + reading->nanoseconds / 1000 -
                          zone_microseconds(reading->zone),
                      reading->nanoseconds % 1000,
                      spelling_of(reading->parts, has_date, reading->fraction_digits, reading->zone)};
    if (UNLIKELY(reading->second == 60)) {
        time.microseconds -= reading->nanoseconds / 1000 + 1;
        time.nanoseconds = LEAP_SECOND_START + reading->nanoseconds;
    }
    value->timestamp = time;
    value->kind = has_date ? KIND_DATE : KIND_CLOCK;
    return PARSE_OK;
}

/* Rows mostly come in the order of time, so a time is often the one before, or differs from it only in the
 * digits after its hour. This is what is known of that one. */
typedef struct {
    Text text;
    const Value *value;
    size_t minute_at; /* in the text; 0 unless those digits may differ */
    int64_t hour_start;
} Precedent;

enum { PRECEDENT_LIMIT = 32 };

HOT_INLINE Precedent precedent_of(Text text, const Reading *reading, const Value *value) {
    Precedent precedent = {.text = {text.bytes, text.length <= PRECEDENT_LIMIT ? text.length : SIZE_MAX},
                           .value = value};
    if (!reading->clock || !has_usual_clock(reading)) return precedent;
    precedent.minute_at = (size_t)(reading->clock - text.bytes) + 3;
    precedent.hour_start = value->timestamp.microseconds - reading->nanoseconds / 1000 -
                           (reading->minute * 60 + reading->second) * MICROSECONDS_A_SECOND;
    return precedent;
}

HOT_INLINE bool read_by_precedent(Text text, const Precedent *precedent, Value *value) {
    if (text.length != precedent->text.length) return false;
    uint64_t differing = ~same_of_32(text.bytes, precedent->text.bytes) & ((UINT64_C(1) << text.length) - 1);
    Timestamp time = precedent->value->timestamp;
    if (precedent->minute_at == 0 ? differing : differing & ((UINT64_C(1) << precedent->minute_at) - 1))
        return false;
    if (precedent->minute_at) {
        const char *at = text.bytes + precedent->minute_at;
        unsigned places = spelling_fraction_digits(time.spelling), minute = pair_at(at),
                 second = pair_at(at + 3);
        uint64_t digit_places = 0x1B | ((1U << places) - 1) << 6; /* of mm:ss.fff */
        uint64_t digits = vector_mask(vector_is_digit(vector_load(at))) & digit_places;
        if (differing >> precedent->minute_at & ~digits || minute >= 60 || second >= 60) return false;
        uint64_t nanoseconds = places ? nanoseconds_at(at + 6, places) : 0;
        time.microseconds = precedent->hour_start + (minute * 60 + second) * MICROSECONDS_A_SECOND +
                            (int64_t)(nanoseconds / 1000);
        time.nanoseconds = (uint32_t)(nanoseconds % 1000);
    }
    value->timestamp = time;
    value->kind = precedent->value->kind;
    return true;
}

/* Flattened, so that the reading stays in registers. */
__attribute__((flatten)) size_t read_times(const Text *texts, size_t count, TimeNotation notation, Kind kind,
                                           Value *values, ParseError *error) {
    /* So many in a row that need their own reading show that the times are in no order. */
    enum { PATIENCE = 8 };
    Precedent precedent = {0};
    for (size_t i = 0, misses = 0; i < count; i++) {
        Text text = texts[i];
        if (precedent.value && misses < PATIENCE && read_by_precedent(text, &precedent, &values[i])) {
            misses = 0;
            continue;
        }
        Reading reading = {.at = text.bytes, .end = text_end(text), .notation = notation};
        ParseError found = read_whole(&reading, &values[i]);
        if (UNLIKELY(found || (values[i].kind != kind && kind != KIND_OPEN))) {
            *error = found ? found : PARSE_SPELLING;
            return i;
        }
        if (++misses < PATIENCE) precedent = precedent_of(text, &reading, &values[i]);
    }
    return count;
}

ParseError read_time(Text text, TimeNotation notation, Value *value) {
    ParseError error = PARSE_OK;
    read_times(&text, 1, notation, KIND_OPEN, value, &error);
    return error;
}

bool is_date_in_order(Text text, DateOrder order) {
    Value value;
    return read_time(text, (TimeNotation){.order = (uint8_t)order, .first_year = 1950}, &value) == PARSE_OK &&
           value.kind == KIND_DATE;
}

DateOrder order_shown_by(Text text) {
    if (text.length < 6 || (is_digit(text.bytes[2]) && is_digit(text.bytes[1]))) return ORDER_UNSETTLED;
    bool day_first = is_date_in_order(text, ORDER_DAY_FIRST);
    if (day_first == is_date_in_order(text, ORDER_MONTH_FIRST)) return ORDER_UNSETTLED;
    return day_first ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

Kind time_kind_of(Text text) {
    Value value;
    ParseError error = read_time(text, (TimeNotation){0}, &value);
    if (error >= PARSE_WHICH_DATE_ORDER ||
        (error == PARSE_NO_SUCH_TIME && is_date_in_order(text, ORDER_YEAR_FIRST)))
        return KIND_DATE;
    return error ? KIND_INVALID : (Kind)value.kind;
}
