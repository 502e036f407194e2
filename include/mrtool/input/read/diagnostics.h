/* The words for a field that cannot be read. Whoever knows the file and the line adds those. */
#ifndef MRTOOL_INPUT_READ_DIAGNOSTICS_H
#define MRTOOL_INPUT_READ_DIAGNOSTICS_H

#include "mrtool/input/format.h"

/* `kind` is what the field should have been. */
void diagnose_field(const Cursor *cursor, size_t row, size_t field, Kind kind, Error *error);

#endif
