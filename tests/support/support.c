#include "support.h"

#include "mrtool/base/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

uint64_t random_word(Random *random) {
    random->state += 0xa0761d6478bd642fU;
    return mix_words(random->state, random->state ^ 0xe7037ed1a0b428dbU);
}

size_t random_below(Random *random, size_t limit) { return random_word(random) % limit; }

Decimal random_decimal(Random *random, int spread) {
    Uint128 bits = (Uint128)random_word(random) << 64 | random_word(random);
    Int128 magnitude = (Int128)(bits % power_of_ten((int)random_below(random, DECIMAL_DIGITS + 1)));
    return (Decimal){random_below(random, 2) ? magnitude : -magnitude,
                     (int)random_below(random, 2 * (size_t)spread + 1) - spread};
}

Text padded(Arena *arena, const char *string) {
    size_t length = strlen(string);
    char *bytes = arena_allocate(arena, 16 + length + 17);
    stpcpy(stpcpy(stpcpy(bytes, "1234567890.123-9"), string), "9:00.5e+10 PM,\"1");
    return (Text){bytes + 16, length};
}

void check_text(Text actual, Text expected, const char *file, int line) {
    if (text_equal(actual, expected)) return;
    size_t start = 0;
    for (size_t at = 0;
         at < smaller(actual.length, expected.length) && actual.bytes[at] == expected.bytes[at]; at++) {
        if (actual.bytes[at] == '\n') start = at + 1;
    }
    print_error("from byte %zu, got:\n%.*s\nbut expected:\n%.*s\n", start,
                (int)smaller(actual.length - start, 400), actual.bytes + start,
                (int)smaller(expected.length - start, 400), expected.bytes + start);
    _fail(file, line);
}

void scratch_enter(Scratch *scratch) {
    const char *folder = getenv("TMPDIR");
    snprintf(scratch->path, sizeof scratch->path, "%s/mrtool-test-XXXXXX", folder ? folder : "/tmp");
    scratch->home = open(".", O_RDONLY | O_CLOEXEC);
    assert_non_null(mkdtemp(scratch->path));
    assert_int_equal(chdir(scratch->path), 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_leave(Scratch *scratch) {
    assert_int_equal(fchdir(scratch->home), 0);
    close(scratch->home);
    assert_int_equal(nftw(scratch->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS), 0);
}

void write_file(const char *path, Text text) {
    unlink(path);
    int descriptor = open(path, O_WRONLY | O_CREAT, 0666);
    assert_true(descriptor >= 0 && write_fully(descriptor, text) && close(descriptor) == 0);
}

Text read_file(const char *path, Buffer *buffer) {
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0) fail_test("cannot open %s", path);
    buffer->length = 0;
    for (size_t wanted = 0; buffer->length == wanted; wanted += 64 * KIBIBYTE) {
        assert_true(
            read_fully(descriptor, buffer_room(buffer, 64 * KIBIBYTE), 64 * KIBIBYTE, &buffer->length));
    }
    close(descriptor);
    *buffer_room(buffer, 1) = '\0';
    return buffer_text(buffer);
}

void read_command(Command *command, const char *words, Arena *arena) {
    char **arguments = arena_allocate_zeroed(arena, strlen(words) + 2, sizeof *arguments), *place;
    char *copy = strcpy(arena_allocate(arena, strlen(words) + 1), words);
    int count = 1;
    arguments[0] = copy + strlen(copy);
    for (char *word = strtok_r(copy, " ", &place); word; word = strtok_r(NULL, " ", &place))
        arguments[count++] = word;
    command_read(command, count, arguments);
}
