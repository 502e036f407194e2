/* The guesses that turn a sample into a layout, in the order in which they run. Each defers to its flags. */
#ifndef MRTOOL_INPUT_GUESS_H
#define MRTOOL_INPUT_GUESS_H

#include "mrtool/input/sample.h"

/* From the sample's text. */
char guess_separator(const Sample *sample);

/* The width, titles and header. Moves the sample's header lines out of its rows, and drops its titles. */
void guess_shape(Sample *sample, Layout *layout);

/* Which columns take the job's roles. */
bool guess_columns(const Sample *sample, Layout *layout, Error *error);

/* What those columns hold, and the decimal mark and date order in which they hold it. */
void guess_notation(const Sample *sample, Layout *layout);

#endif
