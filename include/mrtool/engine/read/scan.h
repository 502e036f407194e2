/* The first half of a run: blocks of input are requested in order, read and collected in parallel, and
 * accounted for in order. */
#ifndef MRTOOL_ENGINE_READ_SCAN_H
#define MRTOOL_ENGINE_READ_SCAN_H

#include "mrtool/engine/engine.h"

void scan_input(Engine *engine, const Input *input, const Paths *paths);

#endif
