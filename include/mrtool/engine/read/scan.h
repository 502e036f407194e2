/* The first half of a run: blocks of input are requested in order, read and handed to an operator in
 * parallel, and accounted for in order. */
#ifndef MRTOOL_ENGINE_READ_SCAN_H
#define MRTOOL_ENGINE_READ_SCAN_H

#include "mrtool/base/progress.h"
#include "mrtool/engine/plan.h"
#include "mrtool/engine/read/input_stats.h"
#include "mrtool/engine/store.h"
#include "mrtool/input/paths.h"

void scan_input(const Plan *plan, const Paths *paths, Store *store, InputStats *stats, Progress *progress);

#endif
