#include "mrtool/input/describe/named_fields.h"

void named_fields_start(NamedFields *builder, Description *description) {
    Arena *arena = &description->arena;
    *builder = (NamedFields){.description = description,
                             .names = arena_allocate_zeroed(arena, 1, sizeof(SampleRow)),
                             .rows = {arena_allocate(arena, SAMPLE_LINES * sizeof(SampleRow)), 0}};
    builder->names->fields = arena_allocate(arena, NAME_LIMIT * sizeof(Text));
}

void named_fields_set(NamedFields *builder, Text name, Text value) {
    SampleRow *names = builder->names;
    size_t index =
        builder->next < names->width && text_equal(names->fields[builder->next], name) ? builder->next : 0;
    while (index < names->width && !text_equal(names->fields[index], name)) index++;
    if (index == NAME_LIMIT) return;
    if (index == names->width) names->fields[names->width++] = name;
    builder->fields[index] = text_trimmed(value);
    builder->next = index + 1;
}

bool named_fields_end_record(NamedFields *builder) {
    size_t count = builder->names->width, size = count * sizeof(Text);
    builder->rows.items[builder->rows.count++] = (SampleRow){
        .fields = memcpy(arena_allocate(&builder->description->arena, size), builder->fields, size),
        .stored = count};
    memset(builder->fields, 0, size);
    builder->next = 0;
    return builder->rows.count < SAMPLE_LINES;
}

Table *named_fields_finish(NamedFields *builder) {
    Description *description = builder->description;
    size_t width = builder->names->stored = builder->names->filled_width = builder->names->width;
    for (size_t i = 0; i < builder->rows.count; i++)
        builder->rows.items[i].width = builder->rows.items[i].filled_width = width;
    ARRAY_PUSH(description->readings,
               (Table){.syntax.width = width, .names = {builder->names, 1}, .rows = builder->rows});
    return &description->readings.items[description->readings.count - 1];
}
