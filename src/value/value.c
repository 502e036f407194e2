#include "mrtool/value/value.h"

const char *kind_name(Kind kind) {
    switch (kind) {
    case KIND_NUMBER: return "a number";
    case KIND_DATE: return "a date";
    case KIND_CLOCK: return "a clock time";
    default: return "a number or a time";
    }
}

void value_pack(Buffer *out, const Value *value) {
    pack_count(out, value_shape(value));
    if (value->kind == KIND_NUMBER) {
        decimal_pack(out, value->number);
        return;
    }
    uint64_t microseconds = (uint64_t)value->timestamp.microseconds;
    pack_count(out, microseconds / MICROSECONDS_A_SECOND);
    pack_count(out, (uint64_t)value->timestamp.nanoseconds * MICROSECONDS_A_SECOND +
                        microseconds % MICROSECONDS_A_SECOND);
}

void value_unpack(Unpacker *in, Value *value) {
    uint32_t shape = (uint32_t)unpack_at_most(in, (1U << SHAPE_BITS) - 1);
    value->kind = (uint8_t)shape_kind(shape);
    if (shape == 0) {
        value->number = decimal_unpack(in);
        return;
    }
    /* In two parts that each pack into a word. */
    int64_t seconds = (int64_t)unpack_at_most(in, (size_t)1 << 40);
    int64_t fraction = (int64_t)unpack_at_most(in, (size_t)1 << 50);
    value->timestamp = (Timestamp){seconds * MICROSECONDS_A_SECOND + fraction % MICROSECONDS_A_SECOND,
                                   (uint32_t)(fraction / MICROSECONDS_A_SECOND), shape};
}
