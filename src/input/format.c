#include "mrtool/input/format.h"

#include "mrtool/input/describe/types.h"

const Format *const all_formats[] = {&jsonl_format, &access_log_format, &xml_format, &delimited_format, NULL};

const Format *choose_format(Text sample, const ReadOptions *options) {
    if (options->format) return options->format;
    if (options->element) return &xml_format;
    const Format *const *format = all_formats;
    while (!options->separator && format[1] && !(*format)->recognise(sample, options)) format++;
    return options->separator ? &delimited_format : *format;
}

/* Opening comments do not count, so that a long preamble still leaves rows to go by. */
static size_t length_of_sampled_lines(Text text, bool *are_enough) {
    Text rest = text;
    size_t lines = 0;
    for (size_t length; lines < SAMPLE_LINES && (length = first_line_length(rest));
         rest = text_after(rest, length))
        lines += lines || !comment_mark_of(rest);
    *are_enough = lines == SAMPLE_LINES;
    return text.length - rest.length;
}

Text sample_text(Text head) {
    Text text = {head.bytes, smaller(head.length, SAMPLE_SIZE)};
    if (head.length > SAMPLE_SIZE) text.length = larger(whole_lines_length(text), first_line_length(head));
    if (text.length == 0) return (Text){head.bytes, smaller(head.length, SAMPLE_SIZE)};
    bool ignored;
    return (Text){head.bytes, length_of_sampled_lines(text, &ignored)};
}

bool sample_wants_more(Text head) {
    bool are_enough;
    return head.length <= SAMPLE_SIZE &&
           (length_of_sampled_lines(head, &are_enough) == head.length || !are_enough);
}

bool describe_head(Description *description, const Head *head, const ReadOptions *options, Arena *lasting,
                   Error *error) {
    *description = (Description){.options = options, .sample = sample_text(head->text), .lasting = lasting};
    description->is_whole = head->is_whole && description->sample.length == head->text.length;
    if (head->text.length == 0) return true;
    if (text_holds(description->sample, '\0'))
        return error_set(error, STATUS_FAILED, "it holds %s", stop_message(STOP_AT_NUL));
    const Format *format = choose_format(description->sample, options);
    if (!format->describe(description, error)) return false;
    for (size_t i = 0; i < description->readings.count; i++) {
        Table *table = &description->readings.items[i];
        table->syntax.format = format;
        table->is_whole = description->is_whole;
        table->types = column_types(table->rows, table->syntax.width, options, &description->arena);
    }
    return true;
}

void description_free(Description *description) {
    ARRAY_FREE(description->readings);
    arena_free(&description->arena);
}
