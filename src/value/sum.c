#include "mrtool/value/sum.h"

enum { BIN_DIGITS = 18, BIN_LIMBS = 4, BIN_LIMIT = 2 * SUM_REACH / BIN_DIGITS + BIN_LIMBS };

/* An integer of 256 bits. No term has more than 188, so no number of rows can fill it. */
typedef struct {
    Uint128 low;
    Int128 high;
} Bin;

/* Bin i counts units of 10^(exponent + 18 i). A number is added to the one bin that its last digit lies in,
 * and nothing is carried to the others, so adding takes no division. */
struct WideSum {
    int32_t exponent, count;
    Bin bins[];
};

static WideSum *new_wide_sum(int exponent, int count, Arena *arena) {
    WideSum *wide = arena_allocate_zeroed(arena, 1, sizeof *wide + (size_t)count * sizeof(Bin));
    *wide = (WideSum){exponent, count};
    return wide;
}

/* Returns a copy, or a new sum, that has a bin for this exponent. It grows by half at least, since the arena
 * keeps the old copies. */
static WideSum *widened(const WideSum *wide, int exponent, Arena *arena) {
    if (!wide) return new_wide_sum(exponent - (exponent + SUM_REACH) % BIN_DIGITS, 1, arena);
    bool is_below = exponent < wide->exponent;
    int added = is_below ? (wide->exponent - exponent - 1) / BIN_DIGITS + 1
                         : (exponent - wide->exponent) / BIN_DIGITS + 1 - wide->count;
    if (added < wide->count / 2) added = wide->count / 2;
    WideSum *grown = new_wide_sum(wide->exponent - is_below * added * BIN_DIGITS, wide->count + added, arena);
    memcpy(grown->bins + (is_below ? added : 0), wide->bins, (size_t)wide->count * sizeof(Bin));
    return grown;
}

/* Returns the sum, which may have moved. `wide` may be NULL. */
HOT_INLINE WideSum *add_wide(WideSum *wide, Decimal number, Arena *arena) {
    if (UNLIKELY(!wide || (unsigned)(number.exponent - wide->exponent) >= (unsigned)wide->count * BIN_DIGITS))
        wide = widened(wide, number.exponent, arena);
    unsigned shift = (unsigned)(number.exponent - wide->exponent);
    uint64_t scale = powers_of_ten[shift % BIN_DIGITS];
    Uint128 lower = (Uint128)(uint64_t)number.coefficient * scale;
    Int128 upper = (Int128)(int64_t)(number.coefficient >> 64) * (int64_t)scale + (Int128)(lower >> 64);
    Uint128 low = (Uint128)upper << 64 | (uint64_t)lower;
    Bin *bin = &wide->bins[shift / BIN_DIGITS];
    bin->low += low;
    bin->high += (upper >> 64) + (bin->low < low);
    return wide;
}

HOT_INLINE bool add_narrow(Sum *sum, Decimal number) {
    Decimal total = {sum->coefficient, sum->exponent};
    int exponent = number.exponent < total.exponent ? number.exponent : total.exponent;
    /* An empty sum gives up a fine scale that it no longer needs. */
    if (total.coefficient == 0) exponent = number.exponent < 0 ? number.exponent : 0;
    if (!decimal_rescale(&total, exponent) || !decimal_rescale(&number, exponent) ||
        __builtin_add_overflow(total.coefficient, number.coefficient, &total.coefficient))
        return false;
    sum->coefficient = total.coefficient;
    sum->exponent = exponent;
    return true;
}

void sum_add_rescaling(Sum *sum, Int128 coefficient, int exponent, Arena *arena) {
    if (coefficient == 0) return;
    if (!sum_is_wide(sum)) {
        if (add_narrow(sum, (Decimal){coefficient, exponent})) return;
        sum->wide =
            sum->coefficient ? add_wide(NULL, (Decimal){sum->coefficient, sum->exponent}, arena) : NULL;
        sum->exponent = SUM_IS_WIDE;
    }
    sum->wide = add_wide(sum->wide, (Decimal){coefficient, exponent}, arena);
}

void sum_add_long_product(Sum *sum, Decimal one, Decimal other, Arena *arena) {
    enum { SPLIT_DIGITS = 18 };
    int digits = digit_count(magnitude_of(one.coefficient)),
        other_digits = digit_count(magnitude_of(other.coefficient));
    if (digits + other_digits <= DECIMAL_DIGITS) {
        if (one.coefficient && other.coefficient)
            sum_add(sum, (Decimal){one.coefficient * other.coefficient, one.exponent + other.exponent},
                    arena);
    } else if (digits < other_digits) {
        sum_add_long_product(sum, other, one, arena);
    } else {
        Int128 base = powers_of_ten[SPLIT_DIGITS], high = one.coefficient / base;
        sum_add_long_product(sum, (Decimal){high, one.exponent + SPLIT_DIGITS}, other, arena);
        sum_add_long_product(sum, (Decimal){one.coefficient - high * base, one.exponent}, other, arena);
    }
}

/* Multiplies by 10^18 and adds the bin, in two's complement. The number gains a limb. */
static void append_bin(BigDecimal *big, const Bin *bin) {
    const uint64_t limbs[] = {(uint64_t)bin->low, (uint64_t)(bin->low >> 64), (uint64_t)bin->high,
                              (uint64_t)(bin->high >> 64), (uint64_t)(bin->high >> 127)};
    const size_t count = ++big->count;
    big->limbs[count - 1] = (uint64_t)((int64_t)big->limbs[count - 2] >> 63);
    uint64_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        Uint128 total =
            (Uint128)big->limbs[i] * powers_of_ten[BIN_DIGITS] + limbs[smaller(i, BIN_LIMBS)] + carry;
        big->limbs[i] = (uint64_t)total;
        carry = (uint64_t)(total >> 64);
    }
}

static void take_magnitude(BigDecimal *big) {
    big->is_negative = big->limbs[big->count - 1] >> 63;
    for (size_t i = 0, carry = 1; big->is_negative && i < big->count; i++) {
        big->limbs[i] = ~big->limbs[i] + carry;
        carry &= big->limbs[i] == 0;
    }
    big_trim(big);
}

static inline bool is_empty(const Bin *bin) { return bin->low == 0 && bin->high == 0; }

void sum_to_big(const Sum *sum, BigDecimal *big) {
    if (!sum_is_wide(sum)) {
        big_set(big, (Decimal){sum->coefficient, sum->exponent});
        return;
    }
    const Bin *bins = sum->wide->bins, *lowest = bins, *bin = bins + sum->wide->count - 1;
    while (bin > lowest && is_empty(bin)) bin--;
    while (lowest < bin && is_empty(lowest)) lowest++;
    memcpy(big->limbs, bin, sizeof *bin);
    big->count = BIN_LIMBS;
    while (bin > lowest) append_bin(big, --bin);
    take_magnitude(big);
    big->exponent = big->count ? sum->wide->exponent + (int)(lowest - bins) * BIN_DIGITS : 0;
}

/* Cuts off the lowest of some decimals that add up to the number. */
static Decimal take_term(BigDecimal *big) {
    if (big_is_decimal(big)) {
        Decimal all = big_to_decimal(big);
        big->count = 0;
        return all;
    }
    Decimal term = {.exponent = big->exponent};
    term.coefficient = big_take_digits(big, BIN_DIGITS);
    return big->is_negative ? decimal_negated(term) : term;
}

Sum sum_of_big(BigDecimal *big, Arena *arena) {
    enum { TERM_BITS = 188 };
    if (big_is_decimal(big)) return sum_of(big_to_decimal(big));
    WideSum *wide = new_wide_sum(
        big->exponent, (int)(big_bit_width(big) > TERM_BITS ? 1 + big->count + big->count / 8 : 1), arena);
    Bin *bin = wide->bins;
    for (; big_bit_width(big) > TERM_BITS; bin++) bin->low = big_take_digits(big, BIN_DIGITS);
    *bin = (Bin){big_low_bits(big), big->count > 2 ? big->limbs[2] : 0};
    for (Bin *each = wide->bins; big->is_negative && each <= bin; each++)
        *each = (Bin){0 - each->low, -each->high - (each->low != 0)};
    return (Sum){.wide = wide, .exponent = SUM_IS_WIDE};
}

void sum_add_wide(Sum *sum, int sign, const Sum *other, Arena *arena) {
    BigDecimal big;
    sum_to_big(other, &big);
    big.is_negative ^= sign < 0;
    while (big.count) sum_add(sum, take_term(&big), arena);
}

Sum running_sum_settle(RunningSum *running, Arena *arena) {
    BigDecimal big;
    sum_to_big(&running->sum, &big);
    Sum value = sum_of_big(&big, arena);
    if (sum_is_wide(&value)) return value;
    /* The lowest bin may reach below the finest digit. */
    for (; value.exponent < 0 && value.coefficient % 2 == 0 && value.coefficient % 5 == 0; value.exponent++)
        value.coefficient /= 10;
    arena_reset(&running->arena);
    return running->sum = value;
}

Decimal sum_leading_digits(const Sum *sum) {
    BigDecimal big;
    sum_to_big(sum, &big);
    return big_leading_digits(&big);
}

void sum_to_digits(const Sum *sum, SumDigits *out) {
    BigDecimal big;
    sum_to_big(sum, &big);
    out->negative = big.is_negative;
    out->exponent = big.exponent;
    char *end = out->digits + sizeof out->digits, *at = end;
    while (big.count) vector_store(at -= 16, digit_characters(vector_digits(big_take_digits(&big, 16))));
    while (at < end && *at == '0') at++;
    out->count = (size_t)(end - at);
    memmove(out->digits, at, out->count);
}

char *sum_print(char *out, const Sum *sum) {
    if (!sum_is_wide(sum)) return decimal_print(out, (Decimal){sum->coefficient, sum->exponent}, DROP_ZEROS);
    SumDigits whole;
    sum_to_digits(sum, &whole);
    return digits_print(out, whole.negative, (Text){whole.digits, whole.count}, whole.exponent, DROP_ZEROS);
}

static void pack_wide(Buffer *out, const Sum *sum) {
    Decimal terms[BIN_LIMIT];
    size_t count = 0;
    BigDecimal big;
    sum_to_big(sum, &big);
    while (big.count) {
        Decimal term = take_term(&big);
        if (term.coefficient) terms[count++] = term;
    }
    pack_count(out, count);
    for (size_t i = 0; i < count; i++) decimal_pack(out, terms[i]);
}

void sum_pack(Buffer *out, const Sum *sum) {
    if (UNLIKELY(sum_is_wide(sum))) {
        pack_wide(out, sum);
        return;
    }
    pack_count(out, 1);
    decimal_pack(out, (Decimal){sum->coefficient, sum->exponent});
}

void sum_add_packed(Sum *sum, Unpacker *in, Arena *arena) {
    for (size_t count = unpack_at_most(in, BIN_LIMIT); count > 0; count--)
        sum_add(sum, decimal_unpack(in), arena);
}
