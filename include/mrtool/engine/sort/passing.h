/* Writing a row that passes through as it was typed. */
#ifndef MRTOOL_ENGINE_SORT_PASSING_H
#define MRTOOL_ENGINE_SORT_PASSING_H

#include "mrtool/engine/sort/entry.h"
#include "mrtool/input/schema.h"
#include "mrtool/output/row.h"

/* Writes the row, and after it `added`, unless that is absent and rows need not be equally wide. The entry
 * sorts by the columns of `role`, so JSON can show those as numbers. `added` is NULL if rows have no such
 * cell. */
void pass_row(const Schema *schema, Role role, bool is_reversed, SortEntry entry, Text row, const Cell *added,
              RowWriter *out);

#endif
