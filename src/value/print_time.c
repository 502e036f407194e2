#include "mrtool/value/print_time.h"

static char *print_fraction(char *out, uint64_t nanoseconds, unsigned digits) {
    *out = '.';
    vector_store(out + 1, digit_characters(vector_digits(nanoseconds * 10000000)));
    return out + 1 + digits;
}

static char *print_zone(char *out, unsigned zone) {
    *out = 'Z';
    if (zone == ZONE_UTC) return out + 1;
    *out = zone & 1 ? '-' : '+';
    print_clock(out + 1, (zone - 2) / 2 * 60);
    return out + 6;
}

char *print_clock_suffix(char *out, Timestamp timestamp) {
    unsigned digits = spelling_fraction_digits(timestamp.spelling), zone = spelling_zone(timestamp.spelling);
    uint64_t nanoseconds =
        (uint64_t)timestamp.microseconds % MICROSECONDS_A_SECOND * 1000 + timestamp.nanoseconds;
    if (UNLIKELY(timestamp.nanoseconds >= LEAP_SECOND_START)) {
        copy_bytes(out - 2, "60", 2);
        nanoseconds = timestamp.nanoseconds - LEAP_SECOND_START;
    }
    if (digits) out = print_fraction(out, nanoseconds, digits);
    return zone ? print_zone(out, zone) : out;
}

__attribute__((flatten)) char *timestamp_print(char *out, const Timestamp *timestamp) {
    return timestamp_print_next(out, timestamp, &(PrintedMonth){0});
}
