#include "mrtool/value/sum.h"

enum { LIMB_DIGITS = 18, LIMB_LIMIT = 2 * SUM_REACH / LIMB_DIGITS };
static const int64_t LIMB_BASE = 1000000000000000000;

/* Limb i counts units of 10^(18 (first + i) - SUM_REACH). Each is under LIMB_BASE in magnitude, but their
 * signs may differ, so that an addition touches only the few limbs that the number covers. */
struct WideSum {
    Int128
        pending; /* a part that has not been spread over the limbs, which saves most additions a division */
    int32_t pending_exponent;
    int16_t first, count;
    int64_t limbs[];
};

static size_t wide_size(int count) { return sizeof(WideSum) + (size_t)count * sizeof(int64_t); }

/* Returns the sum, moved if need be, with the limbs from `first` up to `end` among its own. */
static WideSum *cover(WideSum *wide, int first, int end, Arena *arena) {
    if (wide && first >= wide->first && end <= wide->first + wide->count) return wide;
    if (wide && wide->first < first) first = wide->first;
    if (wide && wide->first + wide->count > end) end = wide->first + wide->count;
    WideSum *grown = arena_allocate_zeroed(arena, 1, wide_size(end - first));
    if (wide) {
        *grown = *wide;
        memcpy(grown->limbs + (wide->first - first), wide->limbs, (size_t)wide->count * sizeof(int64_t));
    }
    grown->first = (int16_t)first;
    grown->count = (int16_t)(end - first);
    return grown;
}

static WideSum *spread(WideSum *wide, Decimal number, Arena *arena) {
    enum { SPARE_LIMBS = 4 }; /* a coefficient's, and one for what sums carry */
    int position = number.exponent + SUM_REACH, limb = position / LIMB_DIGITS;
    int64_t scale = (int64_t)powers_of_ten[position % LIMB_DIGITS], span = LIMB_BASE / scale;
    if (!wide || number.coefficient) wide = cover(wide, limb, limb + SPARE_LIMBS, arena);
    for (Int128 rest = number.coefficient; rest; limb++, scale = 1, span = LIMB_BASE) {
        wide = cover(wide, limb, limb + 1, arena);
        Int128 above = is_word(rest) ? (int64_t)rest / span : rest / span;
        int64_t total = wide->limbs[limb - wide->first] + (int64_t)(rest - above * span) * scale;
        wide->limbs[limb - wide->first] = total % LIMB_BASE;
        rest = above + total / LIMB_BASE;
    }
    return wide;
}



HOT_INLINE bool add_narrow(Decimal *sum, Decimal number) {
    Decimal total = *sum;
    int exponent = number.exponent < total.exponent ? number.exponent : total.exponent;
    /* An empty sum gives up a fine scale that it no longer needs. */
    if (total.coefficient == 0) exponent = number.exponent < 0 ? number.exponent : 0;
    if (!decimal_rescale(&total, exponent) || !decimal_rescale(&number, exponent) ||
        __builtin_add_overflow(total.coefficient, number.coefficient, &total.coefficient))
        return false;
    *sum = total;
    return true;
}

void sum_add_rescaling(Sum *sum, Int128 coefficient, int exponent, Arena *arena) {
    if (coefficient == 0) return;
    WideSum *wide = sum_is_wide(sum) ? sum->wide : NULL;
    Decimal number = {coefficient, exponent};
    Decimal pending =
        wide ? (Decimal){wide->pending, wide->pending_exponent} : (Decimal){sum->coefficient, sum->exponent};
    if (!add_narrow(&pending, number)) {
        wide = spread(wide, pending, arena);
        pending = number;
    }
    *sum = wide ? (Sum){.wide = wide, .exponent = SUM_IS_WIDE} : sum_of(pending);
    if (!wide) return;
    wide->pending = pending.coefficient;
    wide->pending_exponent = pending.exponent;
}

typedef struct {
    size_t count;
    Decimal items[LIMB_LIMIT + 8];
} Terms;

/* Decimals that add up to the sum. There is at least one. */
static void list_terms(const Sum *sum, Terms *terms) {
    const WideSum *wide = sum_is_wide(sum) ? sum->wide : NULL;
    terms->count = 0;
    for (int limb = 0; wide && limb < wide->count; limb++) {
        if (wide->limbs[limb])
            terms->items[terms->count++] =
                (Decimal){wide->limbs[limb], (wide->first + limb) * LIMB_DIGITS - SUM_REACH};
    }
    Decimal pending =
        wide ? (Decimal){wide->pending, wide->pending_exponent} : (Decimal){sum->coefficient, sum->exponent};
    if (pending.coefficient || terms->count == 0) terms->items[terms->count++] = pending;
}

void sum_add_long_product(Sum *sum, Decimal one, Decimal other, Arena *arena) {
    int digits = digit_count(magnitude_of(one.coefficient)),
        other_digits = digit_count(magnitude_of(other.coefficient));
    if (digits + other_digits <= DECIMAL_DIGITS) {
        if (one.coefficient && other.coefficient)
            sum_add(sum, (Decimal){one.coefficient * other.coefficient, one.exponent + other.exponent},
                    arena);
    } else if (digits < other_digits) {
        sum_add_long_product(sum, other, one, arena);
    } else {
        Int128 high = one.coefficient / LIMB_BASE;
        sum_add_long_product(sum, (Decimal){high, one.exponent + LIMB_DIGITS}, other, arena);
        sum_add_long_product(sum, (Decimal){one.coefficient - high * LIMB_BASE, one.exponent}, other, arena);
    }
}

void sum_add_product_of_sums(Sum *sum, Int128 factor, const Sum *one, const Sum *other, Arena *arena) {
    Terms left, right;
    list_terms(one, &left);
    list_terms(other ? other : &(Sum){.coefficient = 1}, &right);
    for (size_t j = 0; j < right.count; j++) {
        right.items[j].coefficient *= factor;
        for (size_t i = 0; i < left.count; i++)
            sum_add_long_product(sum, left.items[i], right.items[j], arena);
    }
}

bool sum_narrow(Sum *sum) {
    Terms terms;
    Decimal narrow = {0};
    list_terms(sum, &terms);
    for (Decimal *term = terms.items; term < terms.items + terms.count; term++) {
        /* The lowest limb may reach below the finest digit. */
        for (; term == terms.items && term->exponent < 0 && is_word(term->coefficient) &&
               (int64_t)term->coefficient % 10 == 0;
             term->exponent++)
            term->coefficient = (int64_t)term->coefficient / 10;
        if (!add_narrow(&narrow, *term)) return false;
    }
    *sum = sum_of(narrow);
    return true;
}

Sum running_sum_settle(RunningSum *running, Arena *arena) {
    Sum copy = running->sum;
    if (sum_narrow(&running->sum)) {
        arena_reset(&running->arena);
        return running->sum;
    }
    size_t size = wide_size(copy.wide->count);
    copy.wide = memcpy(arena_allocate(arena, size), copy.wide, size);
    return copy;
}

/* Turns the limbs into those of the magnitude, none negative. Returns whether the sum was negative. */
static bool take_magnitude(WideSum *wide) {
    int top = wide->count - 1;
    while (top > 0 && wide->limbs[top] == 0) top--;
    bool negative = wide->limbs[top] < 0, borrow = false;
    for (int limb = 0; limb <= top; limb++) {
        int64_t value = (negative ? -wide->limbs[limb] : wide->limbs[limb]) - borrow;
        borrow = value < 0;
        wide->limbs[limb] = borrow ? value + LIMB_BASE : value;
    }
    return negative;
}

static void limbs_to_digits(WideSum *wide, SumDigits *out) {
    out->negative = take_magnitude(wide);
    out->count = 0;
    int lowest = 0;
    while (lowest < wide->count - 1 && wide->limbs[lowest] == 0) lowest++;
    out->exponent = (wide->first + lowest) * LIMB_DIGITS - SUM_REACH;
    for (int limb = wide->count - 1; limb >= lowest; limb--) {
        uint64_t rest = (uint64_t)wide->limbs[limb];
        if (out->count == 0 && rest == 0) continue;
        char digits[LIMB_DIGITS] = {(char)('0' + rest / powers_of_ten[17]),
                                    (char)('0' + rest / powers_of_ten[16] % 10)};
        vector_store(digits + 2, digit_characters(vector_digits(rest % powers_of_ten[16])));
        size_t length = (size_t)(out->count ? LIMB_DIGITS : word_digit_count(rest));
        memcpy(out->digits + out->count, digits + LIMB_DIGITS - length, length);
        out->count += length;
    }
}

void sum_to_digits(const Sum *sum, SumDigits *out) {
    int64_t room[sizeof(WideSum) + 4 * (size_t)LIMB_LIMIT];
    Arena arena = {.next = (char *)room,
                   .room = sizeof room}; /* a copy, and the two times that it may grow */
    const WideSum *wide = sum_is_wide(sum) ? sum->wide : NULL;
    WideSum *copy =
        wide ? memcpy(arena_allocate(&arena, wide_size(wide->count)), wide, wide_size(wide->count)) : NULL;
    Decimal pending =
        wide ? (Decimal){wide->pending, wide->pending_exponent} : (Decimal){sum->coefficient, sum->exponent};
    limbs_to_digits(spread(copy, pending, &arena), out);
}

double sum_to_double(const Sum *sum) {
    Terms terms;
    double total = 0;
    list_terms(sum, &terms);
    for (size_t i = terms.count; i > 0; i--) total += decimal_to_double(terms.items[i - 1]);
    return total;
}

char *sum_print(char *out, const Sum *sum) {
    if (!sum_is_wide(sum)) return decimal_print(out, (Decimal){sum->coefficient, sum->exponent}, DROP_ZEROS);
    SumDigits whole;
    sum_to_digits(sum, &whole);
    return digits_print(out, whole.negative, (Text){whole.digits, whole.count}, whole.exponent, DROP_ZEROS);
}

void sum_pack(Buffer *out, const Sum *sum) {
    if (LIKELY(!sum_is_wide(sum))) {
        pack_count(out, 1);
        decimal_pack(out, (Decimal){sum->coefficient, sum->exponent});
        return;
    }
    Terms terms;
    list_terms(sum, &terms);
    pack_count(out, terms.count);
    for (size_t i = 0; i < terms.count; i++) decimal_pack(out, terms.items[i]);
}

void sum_add_packed(Sum *sum, Unpacker *in, Arena *arena) {
    for (size_t count = unpack_at_most(in, LIMB_LIMIT + 8); count > 0; count--)
        sum_add(sum, decimal_unpack(in), arena);
}
