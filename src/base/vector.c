#include "mrtool/base/vector.h"

#define ONE(byte)                                                                                            \
    { byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte, byte }
#define FOUR(first) ONE(first), ONE((first) + 1), ONE((first) + 2), ONE((first) + 3)
#define SIXTEEN(first) FOUR(first), FOUR((first) + 4), FOUR((first) + 8), FOUR((first) + 12)
#define SIXTY_FOUR(first) SIXTEEN(first), SIXTEEN((first) + 16), SIXTEEN((first) + 32), SIXTEEN((first) + 48)

const Vector vectors_of_bytes[256] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};

const uint64_t vector_edges[10] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, 0,
                                   0,          0,          0,          UINT64_MAX, UINT64_MAX};
