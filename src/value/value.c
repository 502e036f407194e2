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
    pack_count(out, (uint64_t)value->moment.microseconds);
    pack_count(out, value->moment.nanoseconds);
}

Value value_unpack(Unpacker *in) {
    uint32_t shape = (uint32_t)unpack_at_most(in, (1U << SHAPE_BITS) - 1);
    Value value = {.kind = (uint8_t)shape_kind(shape)};
    if (value.kind == KIND_NUMBER) {
        value.number = decimal_unpack(in);
        return value;
    }
    value.moment.spelling.bits = shape;
    value.moment.microseconds = (int64_t)unpack_at_most(in, INT64_MAX / 2);
    value.moment.nanoseconds = (uint32_t)unpack_at_most(in, 999);
    return value;
}
