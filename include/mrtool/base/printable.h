/* Bytes as printable ASCII: hexadecimal, which sorts as they do, and the shorter base64 of RFC 4648,
 * without padding. The decoders return false for anything else. */
#ifndef MRTOOL_BASE_PRINTABLE_H
#define MRTOOL_BASE_PRINTABLE_H

#include "mrtool/base/buffer.h"

void append_as_hexadecimal(Buffer *out, Text bytes);
bool append_from_hexadecimal(Buffer *out, Text text);
void append_as_base64(Buffer *out, Text bytes);
bool append_from_base64(Buffer *out, Text text);

#endif
