/* For the jobs whose rows pass through as typed. */
#ifndef MRTOOL_ENGINE_PASSING_H
#define MRTOOL_ENGINE_PASSING_H

#include "mrtool/engine/job.h"

/* Writes a row's fields. `item` sorts by the columns of `role`, so JSON can show those as numbers. */
void pass_row(const Scope *scope, Role role, Item item, Text fields, RowWriter *out);

#endif
