/* Random tables, and what each job should make of them, worked out the plain way. */
#ifndef MRTOOL_TESTS_SUPPORT_MODEL_H
#define MRTOOL_TESTS_SUPPORT_MODEL_H

#include "support.h"

typedef struct {
    int64_t thousandths;
    char typed[48]; /* NA if it is missing */
} ModelValue;

/* Its columns are two keys, a date, a clock time and two values. */
typedef struct {
    const char *keys[2];
    int day, hour; /* from the start of 2024 */
    ModelValue values[2];
    size_t line; /* its place in the input */
} ModelRow;

typedef struct {
    ModelRow *rows;
    size_t count;
} Model;

static inline bool is_absent(const ModelValue *value) { return value->typed[0] == 'N'; }

void model_make(Model *model, Random *random, size_t count);

/* With a random separator, line ends and quoting; no header. */
void model_save(const Model *model, size_t first, size_t end, uint64_t style, Buffer *out);

/* The month counts from 0. */
int model_month(int day);
int model_month_start(int month);
void model_print_date(Buffer *out, int day);

/* Appends a tab, and a function of one value in the rows, to two decimals. `window` is the N of ema. */
void model_print_function(Buffer *out, const char *name, const ModelRow *first, const ModelRow *end,
                          size_t value, size_t window);

enum { MODEL_JOB_COUNT = 10 };

/* Appends the words of a command with random options, and the output that it should give. Spoils the rows. */
void model_run(Model *model, size_t job, Random *random, Buffer *command, Buffer *expected);

#endif
