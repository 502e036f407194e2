/* Sample: the first records of a file as a table of trimmed fields, which is all that the guesses look at. */
#ifndef MRTOOL_INPUT_SAMPLE_H
#define MRTOOL_INPUT_SAMPLE_H

#include "mrtool/input/layout.h"

typedef struct {
    Text text;     /* as typed; for XML, empty */
    Text *fields;  /* in XML one for each attribute of the sample, with NULL bytes if the record lacks it */
    size_t stored; /* how many of them are kept */
    size_t width;
    size_t filled_width; /* without the empty fields at its end */
} SampleLine;

typedef struct {
    SampleLine *items;
    size_t count;
} SampleLines;

typedef struct {
    const Request *request;
    Text text;
    SampleLines header; /* the lines that name the columns */
    SampleLines rows;   /* at first every line that is not filler; guess_shape() leaves the records */
    Arena arena;
} Sample;

/* The part of a head that is sampled. */
Text sample_text(Text head);

void sample_split(Sample *sample, Dialect dialect);
void sample_split_xml(Sample *sample, Text element);

/* Counts from the end if `index` is negative. Empty if the line has no such field. */
Text sample_field(const SampleLine *line, int64_t index);

/* Whether a line has `width` fields, empty ones at its end aside. */
static inline bool line_fits(const SampleLine *line, size_t width) {
    return line->filled_width <= width && width <= line->width;
}

/* The commonest of `count` widths, the wider on a tie. Reorders them. */
size_t commonest_width(size_t *widths, size_t count, size_t *occurrences);

#endif
