#include "mrtool/value/sum.h"

enum { LIMB_DIGITS = 18, LIMB_COUNT = 56 };
static const int64_t LIMB_BASE = 1000000000000000000;

/* Limb i counts units of 10^(18 i - DECIMAL_REACH). Each is under LIMB_BASE in magnitude, but their
 * signs may differ, so that an addition touches only the few limbs that the number covers. */
struct WideSum {
    int64_t limbs[LIMB_COUNT];
};

static Decimal limb_value(const WideSum *wide, int limb) {
    return (Decimal){wide->limbs[limb], limb * LIMB_DIGITS - DECIMAL_REACH};
}

static void wide_add(WideSum *wide, Decimal number) {
    int position = number.exponent + DECIMAL_REACH;
    int64_t scale = (int64_t)powers_of_ten[position % LIMB_DIGITS], span = LIMB_BASE / scale;
    Int128 rest = number.coefficient;
    for (int limb = position / LIMB_DIGITS; rest && limb < LIMB_COUNT; limb++, scale = 1, span = LIMB_BASE) {
        Int128 above = rest / span;
        int64_t total = wide->limbs[limb] + (int64_t)(rest - above * span) * scale;
        wide->limbs[limb] = total % LIMB_BASE;
        rest = above + total / LIMB_BASE;
    }
}

HOT_INLINE bool rescale(Decimal *number, int exponent) {
    int shift = number->exponent - exponent;
    if (shift && number->coefficient) {
        if (digit_count(magnitude_of(number->coefficient)) + shift > DECIMAL_DIGITS) return false;
        number->coefficient *= (Int128)power_of_ten(shift);
    }
    number->exponent = exponent;
    return true;
}

HOT_INLINE bool add_narrow(Sum *sum, Decimal number) {
    Decimal total = {sum->coefficient, sum->exponent};
    int exponent = number.exponent < total.exponent ? number.exponent : total.exponent;
    /* An empty sum gives up a fine scale that it no longer needs. */
    if (total.coefficient == 0) exponent = number.exponent < 0 ? number.exponent : 0;
    if (!rescale(&total, exponent) || !rescale(&number, exponent) ||
        __builtin_add_overflow(total.coefficient, number.coefficient, &total.coefficient)) {
        return false;
    }
    *sum = (Sum){.coefficient = total.coefficient, .exponent = exponent};
    return true;
}

void sum_add_rescaling(Sum *sum, Int128 coefficient, int exponent, Arena *arena) {
    Decimal number = {coefficient, exponent};
    if (!sum_is_wide(sum)) {
        if (coefficient == 0 || add_narrow(sum, number)) return;
        WideSum *wide = arena_allocate_zeroed(arena, 1, sizeof *wide);
        wide_add(wide, (Decimal){sum->coefficient, sum->exponent});
        *sum = (Sum){.wide = wide, .exponent = SUM_IS_WIDE};
    }
    wide_add(sum->wide, number);
}

/* Decimals that add up to the sum. There is at least one. */
static inline size_t sum_terms(const Sum *sum, Decimal terms[LIMB_COUNT]) {
    size_t count = 0;
    terms[0] = sum_is_wide(sum) ? (Decimal){0} : (Decimal){sum->coefficient, sum->exponent};
    for (int limb = 0; sum_is_wide(sum) && limb < LIMB_COUNT; limb++) {
        if (sum->wide->limbs[limb]) terms[count++] = limb_value(sum->wide, limb);
    }
    return larger(count, 1);
}

void sum_add_sum(Sum *sum, const Sum *other, Arena *arena) {
    Decimal terms[LIMB_COUNT];
    size_t count = sum_terms(other, terms);
    for (size_t i = 0; i < count; i++) sum_add(sum, terms[i], arena);
}

bool sum_narrow(Sum *sum) {
    Decimal terms[LIMB_COUNT];
    Sum narrow = {0};
    size_t count = sum_terms(sum, terms);
    for (; terms[0].exponent < 0 && (int64_t)terms[0].coefficient % 10 == 0; terms[0].exponent++) {
        terms[0].coefficient = (int64_t)terms[0].coefficient / 10;
    }
    for (size_t i = 0; i < count; i++) {
        if (!add_narrow(&narrow, terms[i])) return false;
    }
    *sum = narrow;
    return true;
}

Sum sum_copy(const Sum *sum, Arena *arena) {
    Sum copy = *sum;
    if (sum_is_wide(sum))
        copy.wide = memcpy(arena_allocate(arena, sizeof(WideSum)), sum->wide, sizeof(WideSum));
    return copy;
}

/* Turns the limbs into those of the magnitude, none negative. Returns whether the sum was negative. */
static bool take_magnitude(WideSum *wide) {
    int top = LIMB_COUNT - 1;
    while (top > 0 && wide->limbs[top] == 0) top--;
    bool negative = wide->limbs[top] < 0, borrow = false;
    for (int limb = 0; limb <= top; limb++) {
        int64_t value = (negative ? -wide->limbs[limb] : wide->limbs[limb]) - borrow;
        borrow = value < 0;
        wide->limbs[limb] = borrow ? value + LIMB_BASE : value;
    }
    return negative;
}

void sum_to_digits(const Sum *sum, SumDigits *out) {
    WideSum wide = {{0}};
    if (sum_is_wide(sum))
        wide = *sum->wide;
    else
        wide_add(&wide, (Decimal){sum->coefficient, sum->exponent});
    out->negative = take_magnitude(&wide);
    out->count = 0;
    int lowest = 0;
    while (lowest < LIMB_COUNT - 1 && wide.limbs[lowest] == 0) lowest++;
    out->exponent = limb_value(&wide, lowest).exponent;
    for (int limb = LIMB_COUNT - 1; limb >= lowest; limb--) {
        uint64_t rest = (uint64_t)wide.limbs[limb];
        if (out->count == 0 && rest == 0) continue;
        size_t start = out->count;
        out->count += (size_t)(start ? LIMB_DIGITS : word_digit_count(rest));
        for (size_t at = out->count; at > start; rest /= 10) out->digits[--at] = (char)('0' + rest % 10);
    }
}

double sum_to_double(const Sum *sum) {
    Decimal terms[LIMB_COUNT];
    double total = 0;
    for (size_t i = sum_terms(sum, terms); i > 0; i--) total += decimal_to_double(terms[i - 1]);
    return total;
}

char *sum_print(char *out, const Sum *sum) {
    if (!sum_is_wide(sum)) return decimal_print(out, (Decimal){sum->coefficient, sum->exponent}, DROP_ZEROS);
    SumDigits whole;
    sum_to_digits(sum, &whole);
    return digits_print(out, whole.negative, (Text){whole.digits, whole.count}, whole.exponent, DROP_ZEROS);
}

void sum_pack(Buffer *out, const Sum *sum) {
    Decimal terms[LIMB_COUNT];
    size_t count = sum_terms(sum, terms);
    pack_count(out, count);
    for (size_t i = 0; i < count; i++) decimal_pack(out, terms[i]);
}

void sum_add_packed(Sum *sum, Unpacker *in, Arena *arena) {
    for (size_t count = unpack_at_most(in, LIMB_COUNT); count > 0; count--) {
        sum_add(sum, decimal_unpack(in), arena);
    }
}
