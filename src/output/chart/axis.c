#include "mrtool/output/chart/axis.h"

#include <math.h>
#include <stdio.h>

/* The most steps from one end to the other, which leaves room for labels with a date and a clock time. */
enum { STEP_LIMIT = 7 };

static Tick *add_tick(Axis *axis, double at) {
    if (at > axis->high || axis->tick_count == TICK_LIMIT) return NULL;
    axis->ticks[axis->tick_count].at = at;
    return &axis->ticks[axis->tick_count++];
}

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static Decimal round_step(double least) {
    Decimal step = {1, 0};
    while (decimal_to_double(step) > least) step.exponent--;
    while (decimal_to_double(step) < least) {
        step = step.coefficient == 5 ? (Decimal){1, step.exponent + 1}
                                     : (Decimal){step.coefficient == 1 ? 2 : 5, step.exponent};
    }
    return step;
}

static void mark_numbers(Axis *axis) {
    Decimal step = round_step((axis->high - axis->low) / (double)STEP_LIMIT);
    for (int64_t count = (int64_t)ceil(axis->low / decimal_to_double(step));; count++) {
        Decimal at = {count * step.coefficient, step.exponent};
        Tick *tick = add_tick(axis, decimal_to_double(at));
        if (!tick) return;
        char plain[NUMBER_ROOM];
        int length = (int)(decimal_print(plain, at, KEEP_ZEROS) - plain);
        if (length <= 12)
            snprintf(tick->label, sizeof tick->label, "%.*s", length, plain);
        else
            snprintf(tick->label, sizeof tick->label, "%.12g", tick->at);
    }
}

static void label_time(Tick *tick, AxisKind kind, Parts parts) {
    int64_t seconds = (int64_t)tick->at;
    /* An axis of clock times may reach past midnight at either end. */
    if (kind == AXIS_OF_CLOCK) seconds = SECONDS_A_DAY + seconds % SECONDS_A_DAY;
    Timestamp timestamp = {seconds * MICROSECONDS_A_SECOND, 0,
                           spelling_of(parts, kind == AXIS_OF_DATES, 0, ZONE_NONE)};
    *timestamp_print(tick->label, &timestamp) = '\0';
    char *divider = strchr(tick->label, 'T');
    if (divider) *divider = ' ';
}

static void mark_months(Axis *axis, double least_step) {
    double least_months = least_step / (30.4375 * SECONDS_A_DAY);
    unsigned step = 1;
    while (step < least_months && step < 12) step = step < 3 ? step + 1 : 2 * step;
    if (least_months > 12) step = 12 * (unsigned)decimal_to_double(round_step(least_months / 12));
    Date first = date_from_days((int64_t)axis->low / SECONDS_A_DAY);
    for (unsigned month = (unsigned)larger((first.year * 12 + first.month - 1) / step * step, step);
         month < 10000 * 12; month += step) {
        double at = (double)(date_to_days((Date){(unsigned)larger(month / 12, 1), month % 12 + 1, 1}) *
                             SECONDS_A_DAY);
        if (at < axis->low) continue;
        Tick *tick = add_tick(axis, at);
        if (!tick) return;
        label_time(tick, AXIS_OF_DATES, PARTS_MONTH);
        if (step >= 12) tick->label[4] = '\0';
    }
}

static void mark_times(Axis *axis, AxisKind kind) {
    static const int64_t steps[] = {1,
                                    2,
                                    5,
                                    15,
                                    30,
                                    60,
                                    120,
                                    300,
                                    900,
                                    1800,
                                    3600,
                                    7200,
                                    10800,
                                    21600,
                                    43200,
                                    SECONDS_A_DAY,
                                    2 * SECONDS_A_DAY,
                                    7 * SECONDS_A_DAY,
                                    14 * SECONDS_A_DAY};
    double least_step = (axis->high - axis->low) / (double)STEP_LIMIT;
    size_t choice = 0;
    while (choice < COUNT_OF(steps) && (double)steps[choice] < least_step) choice++;
    if (choice == COUNT_OF(steps)) {
        mark_months(axis, least_step);
        return;
    }
    const int64_t step = steps[choice], first_monday = 5 * SECONDS_A_DAY;
    Parts parts = step < 60 ? PARTS_SECOND : PARTS_MINUTE;
    Tick *tick;
    for (int64_t count = (int64_t)ceil((axis->low - (double)first_monday) / (double)step);
         (tick = add_tick(axis, (double)(first_monday + count * step))); count++) {
        label_time(tick, kind, step >= SECONDS_A_DAY ? PARTS_DAY : parts);
    }
}

void axis_make(Axis *axis, AxisKind kind, double low, double high) {
    /* Too narrow a range is widened until doubles can tell its ticks apart. */
    double least_range = kind == AXIS_OF_NUMBERS ? fabs(low) * 1e-11 + 1e-290 : 2;
    if (high - low < least_range) {
        double margin = kind == AXIS_OF_NUMBERS ? fabs(low) / 100 + (fabs(low) < 1e-280) : 1;
        low -= margin;
        high += margin;
    }
    *axis = (Axis){.low = low, .high = high};
    if (kind == AXIS_OF_NUMBERS)
        mark_numbers(axis);
    else
        mark_times(axis, kind);
}
