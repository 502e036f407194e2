/* Running a plan. These return only on success. */
#ifndef MRTOOL_ENGINE_ENGINE_H
#define MRTOOL_ENGINE_ENGINE_H

#include "mrtool/engine/plan.h"

void engine_run(const Plan *plan);

/* Prints the flags that pin each input's layout. */
void engine_explain(const Plan *plan);

#endif
