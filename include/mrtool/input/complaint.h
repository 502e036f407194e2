/* The words for a bad row. They say what is wrong; whoever knows the file and the line adds those. */
#ifndef MRTOOL_INPUT_COMPLAINT_H
#define MRTOOL_INPUT_COMPLAINT_H

#include "mrtool/input/rows.h"

/* The row's verdict is worse than ROW_LACKS_ATTRIBUTE. */
void complain_of_row(const Picker *picker, size_t row, Text as_typed, Error *error);

/* The value in column `index` of the row is flawed. */
void complain_of_field(const Picker *picker, size_t row, size_t index, Kind kind, Error *error);

#endif
