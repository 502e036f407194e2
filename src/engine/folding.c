#include "mrtool/engine/folding.h"

void folding_start(Folding *folding, const Fold *fold, size_t columns) {
    *folding = (Folding){.fold = fold, .columns = columns, .states = allocate(columns * fold->state_size)};
}

void folding_free(Folding *folding) {
    buffer_free(&folding->packed);
    arena_free(&folding->arena);
    free(folding->states);
}

/* The bytes are packed after room for a blob's header, so that they need no copying to become one. */
Item folding_pack(Folding *folding, const char *states) {
    Buffer *packed = &folding->packed;
    packed->length = 0;
    buffer_room(packed, sizeof(Blob));
    packed->length = sizeof(Blob);
    for (size_t i = 0; i < folding->columns; i++)
        folding->fold->pack(states + i * folding->fold->state_size, packed);
    return item_of_bytes((Blob *)(void *)packed->bytes, packed->length - sizeof(Blob));
}

bool folding_merge(const Folding *folding, char *states, const Item *item, Arena *arena) {
    Unpacker packed = {item_bytes(item), false};
    for (size_t i = 0; i < folding->columns; i++)
        folding->fold->merge(states + i * folding->fold->state_size, &packed, arena);
    return !packed.broken && packed.rest.length == 0;
}

const char *folding_combine(Folding *folding, const Item *items, size_t count) {
    if (folding->arena.blocks) arena_reset(&folding->arena);
    memset(folding->states, 0, folding_size(folding));
    for (size_t i = 0; i < count; i++) folding_merge(folding, folding->states, &items[i], &folding->arena);
    return folding->states;
}

SliceGroup folding_collapse(Folding *folding, SliceGroup group) {
    if (!folding->fold) return group;
    folding->collapsed = folding_pack(folding, folding_combine(folding, group.rows, group.count));
    return (SliceGroup){group.key, group.part, &folding->collapsed, 1};
}
