/* Finding the rows that each window holds. */
#ifndef MRTOOL_ENGINE_WINDOW_FRAMES_H
#define MRTOOL_ENGINE_WINDOW_FRAMES_H

#include "mrtool/engine/window/series.h"

/* Fills the ranges of `count` rows from `done` on, whose keys' rows are `keys`. `before` is the window of the
 * row before them. Returns how many are known, since a centred window may reach past the slice. */
size_t find_windows(Series *series, const Frame *frame, RowRange before, const RowRange *keys, size_t count,
                    RowRange *ranges);

/* Whether a row has left the window and, if it is centred, another lies beyond it; or whether it has all its
 * rows. */
bool window_is_full(const Frame *frame, bool is_centered, RowRange window, RowRange key);

#endif
