#include "mrtool/input/describe/names.h"
#include "mrtool/plan/bind/binding.h"

NameMatch find_name(const Binding *binding, Text name, bool is_exact, bool must_be_free) {
    const SampleRows *names = &binding->table->names;
    NameMatch match = {0};
    for (size_t column = 0; column < binding->table->syntax.width && match.count < 2; column++) {
        for (size_t line = 0; line < names->count && !(must_be_free && binding->is_taken[column]); line++) {
            Text found = sample_field(&names->items[line], (int64_t)column);
            if (is_exact ? !text_equal(found, name) : !names_are_alike(found, name)) continue;
            if (match.count == 0) match.name = found;
            match.indexes[match.count++] = column;
            break;
        }
    }
    return match;
}

ColumnRef column_at(const Binding *binding, int position) {
    ColumnRef column = {position - (position > 0), empty_text()};
    size_t place = place_of(binding, column);
    if (place != SIZE_MAX) column.name = first_in_column(binding->table->names, (int64_t)place);
    return column;
}

size_t place_of(const Binding *binding, ColumnRef column) {
    int64_t width = (int64_t)binding->table->syntax.width,
            place = column.index < 0 ? width + column.index : column.index;
    return column.index == FIELD_OF_FILE_NAME || place < 0 || place >= width ? SIZE_MAX : (size_t)place;
}

static int64_t sample_index(const Binding *binding, ColumnRef column) {
    size_t place = place_of(binding, column);
    if (place == SIZE_MAX) return INT32_MAX;
    return column.index < 0 && binding->layout->width_rule != WIDTH_FIXED ? column.index : (int64_t)place;
}

ColumnType type_of(const Binding *binding, ColumnRef column) {
    int64_t index = sample_index(binding, column);
    if (index < 0) return column_type(binding->table->rows, index, &binding->request->options);
    return index == INT32_MAX ? (ColumnType){0} : binding->table->types[index];
}

Text sampled_text(const Binding *binding, ColumnRef column, size_t row) {
    return sample_field(&binding->table->rows.items[row], sample_index(binding, column));
}

static void set_taken(Binding *binding, const Choice *choice, bool is_taken) {
    size_t place = place_of(binding, choice->left);
    if (place != SIZE_MAX && is_plain(choice)) binding->is_taken[place] = is_taken;
}

void choose(Binding *binding, Role role, Choice choice) {
    ARRAY_PUSH(binding->choices[role], choice);
    binding->is_settled[role] = true;
    if (role != ROLE_KEEP) set_taken(binding, &choice, true);
}

void forget_choices(Binding *binding, Role role) {
    Choices *choices = &binding->choices[role];
    while (choices->count) set_taken(binding, &choices->items[--choices->count], false);
    binding->is_settled[role] = false;
}
