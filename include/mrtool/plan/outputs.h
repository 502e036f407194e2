/* The files that a run writes. They are opened first, so that a mistake in them costs no reading, and
 * published together last. */
#ifndef MRTOOL_PLAN_OUTPUTS_H
#define MRTOOL_PLAN_OUTPUTS_H

#include "mrtool/input/paths.h"
#include "mrtool/output/atomic_file.h"
#include "mrtool/plan/plan.h"

/* The rows are published last. */
typedef enum { OUTPUT_REJECTS, OUTPUT_PLOT, OUTPUT_ROWS, OUTPUT_COUNT } OutputRole;

typedef struct {
    AtomicFile files[OUTPUT_COUNT]; /* with no name if not wanted */
} Outputs;

void outputs_open(Outputs *outputs, const Plan *plan, const Paths *inputs);
void outputs_publish(Outputs *outputs);

#endif
