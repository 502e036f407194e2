/* The first half of a run: blocks of input are read in order, parsed and grouped in parallel, and
 * accounted for in order. It leaves sorted runs in the store. */
#ifndef MRTOOL_ENGINE_INTAKE_H
#define MRTOOL_ENGINE_INTAKE_H

#include "mrtool/base/progress.h"
#include "mrtool/engine/ledger.h"
#include "mrtool/engine/plan.h"
#include "mrtool/engine/store.h"
#include "mrtool/input/paths.h"

void intake_run(const Plan *plan, const Paths *paths, Store *store, Ledger *ledger, Progress *progress);

#endif
