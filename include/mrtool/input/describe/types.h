/* What fields and columns of a sample could hold. */
#ifndef MRTOOL_INPUT_DESCRIBE_TYPES_H
#define MRTOOL_INPUT_DESCRIBE_TYPES_H

#include "mrtool/input/table.h"

/* KIND_INVALID for a text that is nearly a number or a time; else what it is, KIND_TEXT among them. */
Kind kind_of_field(Text field, const ReadOptions *options);

static inline bool is_value_kind(Kind kind) { return kind <= KIND_CLOCK; }

ColumnType column_type(SampleRows rows, int64_t index, const ReadOptions *options);
const ColumnType *column_types(SampleRows rows, size_t width, const ReadOptions *options, Arena *arena);

/* The commonest of numbers, dates and clock times, or KIND_OPEN if there is none. */
Kind commonest_kind(const ColumnType *type);

/* The same, unless it is outnumbered: then KIND_TEXT. */
Kind prevailing_kind(const ColumnType *type);

/* Whether the column is meant to hold numbers, though some may be mistyped. */
bool is_numeric(const ColumnType *type);

/* How many numbers a row holds between blanks, or -1 if it holds anything but those and missing values. */
int64_t count_loose_numbers(const SampleRow *row, const ReadOptions *options);

/* Whether a column counts the rows one by one. */
bool column_counts_rows(SampleRows rows, int64_t index);

/* A number that stands for a row's fields in some columns. */
uint64_t hash_of_fields(const SampleRow *row, const int64_t *indexes, size_t count);

/* How many of the rows differ in those columns. */
size_t count_distinct(SampleRows rows, const int64_t *indexes, size_t count);

#endif
