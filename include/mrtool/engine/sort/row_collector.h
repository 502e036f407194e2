/* The collector of the operators that keep every row: it encodes them and sorts them, ties in input order. */
#ifndef MRTOOL_ENGINE_SORT_ROW_COLLECTOR_H
#define MRTOOL_ENGINE_SORT_ROW_COLLECTOR_H

#include "mrtool/engine/operator.h"
#include "mrtool/engine/sort/row_codec.h"

Collector *new_row_collector(Engine *engine, RowCodec codec);

/* For a query with a `top`, as an Operator's `start` and `seal`: the rows that could still be among the
 * first. */
void *top_rows_start(Engine *engine);
void top_rows_seal(Engine *engine);

#endif
