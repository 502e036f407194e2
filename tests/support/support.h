/* What the tests share: cmocka, seeded randomness, padded texts, and scratch folders. */
#ifndef MRTOOL_TESTS_SUPPORT_SUPPORT_H
#define MRTOOL_TESTS_SUPPORT_SUPPORT_H

#include "mrtool/base/arena.h"
#include "mrtool/base/buffer.h"
#include "mrtool/cli/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* cmocka's fail() would hide the program's. */
#undef fail
#define fail_test(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#define TEST(name) static void name(__attribute__((unused)) void **unused)
#define FOR_EACH(Type, item, array)                                                                          \
    for (const Type *(item) = (array); (item) < (array) + COUNT_OF(array); (item)++)

typedef struct {
    uint64_t state;
} Random;

uint64_t random_word(Random *random);
size_t random_below(Random *random, size_t limit);
Decimal random_decimal(Random *random, int spread); /* its exponent is within ±spread */
#define RANDOM_ITEM(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* A copy between bytes that would change any result that looked at them. */
Text padded(Arena *arena, const char *string);

#define assert_text(actual, expected) check_text(actual, text_of(expected), __FILE__, __LINE__)
#define assert_same_text(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
void check_text(Text actual, Text expected, const char *file, int line);

/* Makes a new empty folder the current one, and undoes that. */
typedef struct {
    char path[256];
    int home;
} Scratch;

void scratch_enter(Scratch *scratch);
void scratch_leave(Scratch *scratch);

void write_file(const char *path, Text text);

/* Replaces the buffer's content, and ends it with a NUL. */
Text read_file(const char *path, Buffer *buffer);

/* Reads words between blanks as the arguments after "mrtool". They are kept in `arena`. */
void read_command(Command *command, const char *words, Arena *arena);

#endif
