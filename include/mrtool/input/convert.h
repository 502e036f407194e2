/* Reading the picked fields as numbers and times, in the layout's notation. */
#ifndef MRTOOL_INPUT_CONVERT_H
#define MRTOOL_INPUT_CONVERT_H

#include "mrtool/input/rows.h"

/* The result is of that kind, or missing, or flawed. */
void convert_field(const Picker *picker, Kind kind, Text field, Value *value);

/* Fills one column of the picker's values, and marks as doubtful the rows in which it is not present.
 * A column of KIND_OPEN takes the kind of its first value. */
void convert_column(Picker *picker, size_t index, Column *column);

#endif
