/* The output's format, and what its columns are called. */
#ifndef MRTOOL_PLAN_LABELS_H
#define MRTOOL_PLAN_LABELS_H

#include "mrtool/plan/plan.h"

void make_output_format(const Plan *plan, const Schema *schema, bool is_for_terminal, OutputFormat *format);

/* The usual Labeller. A result's label is its call's name; then its frame's, if it has one that was asked
 * for; then its value's, if there are several. */
Labeller label_results;

#endif
