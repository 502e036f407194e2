/* Random tables, and what each job should make of them, worked out the plain way. */
#ifndef MRTOOL_TESTS_SUPPORT_MODEL_H
#define MRTOOL_TESTS_SUPPORT_MODEL_H

#include "support.h"

typedef struct {
    const char *key;
    int day; /* in January 2024 */
    int64_t thousandths;
    char typed[48]; /* the value; NA if it is missing */
    size_t line;    /* its place in the input */
} ModelRow;

typedef struct {
    ModelRow *rows;
    size_t count;
    size_t window;
    int span_days;
    bool is_reversed, is_unique;
} Model;

void model_make(Model *model, Random *random, size_t count);

/* Columns key, day and value, with a random separator, line ends and quoting; no header. */
void model_save(const Model *model, size_t first, size_t end, uint64_t style, Buffer *out);

enum { MODEL_JOB_COUNT = 6 };

/* Appends the words of a command, and the output that it should give. Reorders the rows. */
void model_run(Model *model, size_t job, Buffer *command, Buffer *expected);

#endif
