/* Reading the picked fields as numbers and times, in the layout's notation. */
#ifndef MRTOOL_INPUT_READ_CONVERT_H
#define MRTOOL_INPUT_READ_CONVERT_H

#include "mrtool/input/format.h"

/* The result is of the field's kind, or missing, or invalid. */
void convert_text(const Layout *layout, const Field *field, Text text, Value *value);

/* Trims the texts of one field, fills its values, and flags the rows in which it is not present.
 * A field of KIND_OPEN takes the kind of its first value. */
void convert_field(Cursor *cursor, size_t index, Field *field);

#endif
