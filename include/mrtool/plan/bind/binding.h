/* Binding: one request on its way to a layout, by one reading of a file. In order: selectors become terms,
 * the other roles are guessed, the guesses are vetted, and the notation of the fields is settled. */
#ifndef MRTOOL_PLAN_BIND_BINDING_H
#define MRTOOL_PLAN_BIND_BINDING_H

#include "mrtool/input/describe/types.h"
#include "mrtool/input/format.h"
#include "mrtool/plan/request.h"

typedef struct {
    int32_t index; /* as in a Field */
    Text name;
} ColumnRef;

typedef enum { BY_FLAG, BY_NAME, BY_TYPE, BY_POSITION } Origin;

/* A term, before its operands have fields. */
typedef struct {
    Term term;
    ColumnRef left, right;
    Text selector; /* empty for a guess */
    Origin origin;
} Choice;

typedef ARRAY(Choice) Choices;

typedef struct {
    const Request *request;
    const Table *table;
    Layout *layout;
    Error *error;
    Choices choices[ROLE_COUNT], filters;
    bool is_settled[ROLE_COUNT];
    bool *is_taken;    /* for each column */
    bool lacks_column; /* the error is that a flag names one that this reading does not have */
} Binding;

static inline bool is_plain(const Choice *choice) {
    return choice->term.test == TEST_NONE && !choice->term.left.has_bucket;
}

/* columns.c: finding columns. */

typedef struct {
    size_t count; /* columns that fit, but at most two */
    size_t indexes[2];
    Text name; /* as the header spells the first */
} NameMatch;

NameMatch find_name(const Binding *binding, Text name, bool is_exact, bool must_be_free);
ColumnRef column_at(const Binding *binding, int position);

/* From 0 on, or SIZE_MAX if the sample does not show the column. */
size_t place_of(const Binding *binding, ColumnRef column);
ColumnType type_of(const Binding *binding, ColumnRef column);
Text sampled_text(const Binding *binding, ColumnRef column, size_t row);

void choose(Binding *binding, Role role, Choice choice);
void forget_choices(Binding *binding, Role role);

/* selectors.c */
bool bind_flags(Binding *binding);

/* roles.c */
bool guess_roles(Binding *binding);

/* evidence.c: what the sample shows. */
bool holds_calendar_digits(const Binding *binding, ColumnRef column);
bool holds_times(const Binding *binding, ColumnRef column);
bool is_log_with_status(const Binding *binding);
bool log_varies_in_width(const Binding *binding);
bool holds_loose_numbers(const Binding *binding);

/* vetting.c */

/* Whether the columns that were chosen by position are what their roles need. May drop a key that only
 * numbers the rows. */
bool vet_positions(Binding *binding);

/* Whether the key, or the lack of one, leaves each series whole and by itself. */
bool vet_series(Binding *binding);

/* questions.c: each of these sets the error and returns false. */
bool refuse_unknown_column(Binding *binding, Text name, const char *flag);
bool refuse_ambiguous_name(Binding *binding, Text name, NameMatch match, const char *flag);

/* The error has its reason already. Adds a command that settles all the roles, and the columns. */
bool suggest_command(Binding *binding);
bool ask_for_open_roles(Binding *binding);

/* fields.c: makes the layout's fields, terms and schema. */
bool make_fields(Binding *binding);

/* notation.c */
void settle_time_field(const Binding *binding, ColumnRef column, Field *field, bool needs_instants);
void settle_notation(const Binding *binding, const ColumnRef *columns);

/* explain.c */
void explain_layout(const Binding *binding, const Head *head, Buffer *out);

#endif
