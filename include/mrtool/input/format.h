/* Format: all that the rest of mrtool knows of one way to write records. Each has a folder of its own. */
#ifndef MRTOOL_INPUT_FORMAT_H
#define MRTOOL_INPUT_FORMAT_H

#include "mrtool/input/layout.h"
#include "mrtool/input/lines.h"

/* Small enough for a batch of a few columns to stay in the first-level cache. */
enum { BATCH_ROWS = 256 };

/* Why a row needs a closer look. Most have none of these. */
typedef enum {
    ROW_LEFT_OUT = 1,    /* a condition is not met */
    ROW_UNCONVERTED = 2, /* a field is missing or invalid */
    ROW_UNUSUAL = 4,     /* its line may be one to pass over */
    ROW_LACKS_FIELD = 8, /* one that is required */
    ROW_MALFORMED = 16,
} RowStatus;

/* Records on their way from a format to a job, field by field. */
typedef struct {
    size_t count, capacity;
    bool has_statuses;            /* some status is not 0 */
    uint8_t statuses[BATCH_ROWS]; /* RowStatus bits */
    uint32_t records[BATCH_ROWS]; /* the format's own number for each row's record */
    Text *texts;                  /* padded, perhaps with blanks around */
    Value *values;
    Arena arena; /* for texts made for these rows */
} Rows;

static inline Text *rows_texts(const Rows *rows, size_t field) {
    return rows->texts + field * rows->capacity;
}
static inline Value *rows_values(const Rows *rows, size_t field) {
    return rows->values + field * rows->capacity;
}

static inline void rows_flag(Rows *rows, size_t row, RowStatus status) {
    rows->statuses[row] |= (uint8_t)status;
    rows->has_statuses = true;
}

/* A format's place in one block of whole records. */
typedef struct {
    const Layout *layout;
    Text text;
    bool is_file_end;
    Rows rows;
    void *state; /* the format's own; all zeros at first, and kept from block to block */

    /* What the format reports of the block. */
    uint64_t line_count, continuation_lines;
    uint64_t extra_rows;     /* those that are not their record's first */
    uint64_t fields_seen;    /* field_bit() of each that some record had */
    uint64_t other_elements; /* that are no records */
    Stop stop;               /* why no more rows come, if the text is not at its end... */
    const char *stop_at;     /* ...and where */
} Cursor;

static inline uint64_t field_bit(size_t field) { return (uint64_t)1 << smaller(field, 63); }

struct Format {
    const char *name;               /* for --from */
    const char *field_noun;         /* in messages; NULL if fields have positions and not only names */
    Passing line_passing;           /* if records can pass through as one text */
    bool has_markup;                /* lines and records have nothing to do with each other */
    const char *const *extra_names; /* optional: of fields that have no position */

    bool (*recognise)(Text sample, const ReadOptions *options);
    /* Optional: what a file's first bytes say. */
    Text (*declared_encoding)(Text start);
    /* Adds the readings that the sample bears out. */
    bool (*describe)(Description *description, Error *error);
    /* The length of the whole records at the start of a padded text. */
    size_t (*last_record_end)(const Syntax *syntax, Text block);

    size_t state_size;
    void (*start)(Cursor *cursor);
    /* Fills the rows with the texts of the layout's fields. False when there are no more. */
    bool (*next)(Cursor *cursor);
    void (*free)(void *state); /* optional */

    /* These are about a row of the latest batch. */
    Text (*as_typed)(const Cursor *cursor, size_t row);
    /* Optional: all its fields, with a NUL between each two. Without it, those of the job pass through. */
    Text (*all_fields)(Cursor *cursor, size_t row);
    /* Optional: why it is no record. */
    SkipReason (*skip_reason)(const Cursor *cursor, size_t row);
    /* Appends what is wrong with a malformed row, and returns whether it may be skipped. */
    bool (*diagnose)(const Cursor *cursor, size_t row, Error *error);
    /* Optional: appends a likely cause of any bad row. */
    void (*suggest)(const Cursor *cursor, size_t row, Error *error);
    /* Optional: a loose number's place in its record, from 0. */
    size_t (*loose_position)(const Cursor *cursor, size_t row);
};

extern const Format delimited_format, jsonl_format, access_log_format, xml_format;

/* In the order in which they are tried. Ends with NULL. */
extern const Format *const all_formats[];

/* By the flags, else by the sample. */
const Format *choose_format(Text sample, const ReadOptions *options);

/* The part of a head that is sampled. */
Text sample_text(Text head);

/* Whether more of the head could add to that. */
bool sample_wants_more(Text head);

/* An error's message does not name the file. The description must be freed in either case. */
bool describe_head(Description *description, const Head *head, const ReadOptions *options, Arena *lasting,
                   Error *error);
void description_free(Description *description);

#endif
