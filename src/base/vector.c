#include "mrtool/base/vector.h"

const uint64_t vector_edges[10] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, 0,
                                   0,          0,          0,          UINT64_MAX, UINT64_MAX};
