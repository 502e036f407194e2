#include "mrtool/value/order.h"

static uint64_t first_far_rank(void) { return near_rank(NEAR_POWER_LIMIT, FIRST_OF_17_DIGITS); }

static Uint128 all_digits(Uint128 magnitude) {
    return magnitude * power_of_ten(DECIMAL_DIGITS - digit_count(magnitude));
}

static uint64_t long_order_distance(Uint128 magnitude, int exponent) {
    if (magnitude == 0) return 0;
    int digits = digit_count(magnitude), power = digits - 1 + exponent;
    if (power < -NEAR_POWER_LIMIT) return 2 * (uint64_t)(power + DECIMAL_REACH) + 1;
    if (!is_near(power)) return 2 * (first_far_rank() + (uint64_t)power) + 1;
    Uint128 unit = power_of_ten(digits - ORDER_DIGITS), leading = magnitude / unit;
    return 2 * near_rank(power, (uint64_t)leading) + (leading * unit != magnitude);
}

uint64_t long_number_order(const Decimal *number) {
    uint64_t distance = long_order_distance(magnitude_of(number->coefficient), number->exponent);
    return number->coefficient < 0 ? ORDER_OF_ZERO - distance : ORDER_OF_ZERO + distance;
}

void value_remainder(const Value *value, bool reversed, char remainder[REMAINDER_SIZE]) {
    bool is_number = value->kind == KIND_NUMBER;
    Uint128 rest =
        is_number ? all_digits(magnitude_of(value->number.coefficient)) : value->timestamp.nanoseconds;
    if (reversed != (is_number && value->number.coefficient < 0)) rest = ~rest;
    store_big_endian(remainder, (uint64_t)(rest >> 64));
    store_big_endian(remainder + 8, (uint64_t)rest);
}

static Uint128 load_remainder(const char *remainder, bool complemented) {
    Uint128 rest = (Uint128)load_big_endian(remainder) << 64 | load_big_endian(remainder + 8);
    return complemented ? ~rest : rest;
}

static int power_of_rank(uint64_t rank) {
    if (rank < DECIMAL_REACH) return (int)rank - DECIMAL_REACH;
    if (rank >= first_far_rank()) return (int)smaller(rank - first_far_rank(), DECIMAL_POWER_LIMIT);
    return (int)((rank - DECIMAL_REACH) / RANKS_A_POWER) - NEAR_POWER_LIMIT;
}

static Decimal exact_magnitude(uint64_t rank) {
    if (rank == 0) return (Decimal){0};
    int power = power_of_rank(rank), places = ORDER_DIGITS - 1 - power;
    uint64_t digits = (rank - DECIMAL_REACH) % RANKS_A_POWER + FIRST_OF_17_DIGITS;
    /* Numbers that serve as times are mostly whole, and print fastest with no zeros to drop. */
    if (power >= 0 && places > 0 && digits % powers_of_ten[places] == 0) {
        return (Decimal){digits / powers_of_ten[places], 0};
    }
    return (Decimal){digits, -places};
}

void number_from_order(uint64_t order, const char *remainder, bool reversed, Decimal *number) {
    bool negative = order < ORDER_OF_ZERO;
    uint64_t rank = (negative ? ORDER_OF_ZERO - order : order - ORDER_OF_ZERO) / 2;
    Decimal magnitude = order_has_remainder(order)
                            ? (Decimal){(Int128)(load_remainder(remainder, reversed != negative) %
                                                 power_of_ten(DECIMAL_DIGITS)),
                                        power_of_rank(rank) + 1 - DECIMAL_DIGITS}
                            : exact_magnitude(rank);
    *number = negative ? decimal_negated(magnitude) : magnitude;
}

uint32_t nanoseconds_from_remainder(const char *remainder, bool reversed) {
    return (uint32_t)load_remainder(remainder, reversed);
}
