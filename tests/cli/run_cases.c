/* Runs tables of cases against the program: run_cases FILE...
 *
 *     == the case's name
 *     $ lines of one shell script, run in an empty folder with mrtool on PATH and the project in $ROOT
 *     what it must print, with \t standing for a tab and \\ for a backslash
 *     ! STATUS PATTERN     its status, and an extended regular expression for its standard error
 *
 * Without the last line the status must be 0, and standard error empty. */

#include "support.h"

#include <fcntl.h>
#include <regex.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Buffer script, output, pattern;
    uint64_t status;
} Case;

static void add_output(Buffer *output, Text line) {
    while (line.length) {
        if (text_take(&line, TEXT("\\t"))) {
            buffer_append_byte(output, '\t');
            continue;
        }
        if (text_starts_with(line, TEXT("\\\\"))) line = text_after(line, 1);
        buffer_append_byte(output, line.bytes[0]);
        line = text_after(line, 1);
    }
    buffer_append_byte(output, '\n');
}

static void read_case(Case *test, Text body) {
    *test = (Case){0};
    while (body.length && text_end(body)[-1] == '\n') body.length--;
    while (body.bytes) {
        Text line = text_split(&body, '\n');
        if (text_take(&line, TEXT("$ "))) {
            buffer_print(&test->script, "%.*s\n", (int)line.length, line.bytes);
        } else if (text_take(&line, TEXT("! "))) {
            assert_true(text_to_count(text_split(&line, ' '), 255, &test->status) && line.length);
            buffer_print(&test->pattern, "%.*s", (int)line.length, line.bytes);
        } else {
            add_output(&test->output, line);
        }
    }
    if (!test->pattern.length) buffer_print(&test->pattern, "^$");
    assert_true(test->script.length > 0);
}

static int run_script(const char *script) {
    int status = 0;
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open("output", O_WRONLY | O_CREAT | O_CLOEXEC, 0666), STDOUT_FILENO);
        dup2(open("errors", O_WRONLY | O_CREAT | O_CLOEXEC, 0666), STDERR_FILENO);
        execlp("timeout", "timeout", "300", "sh", "-c", "mkdir work && cd work && eval \"$0\"", script,
               (char *)NULL);
        _exit(127);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void run_case(void **state) {
    Case test;
    Scratch scratch;
    Buffer output = {0}, errors = {0};
    regex_t pattern;
    read_case(&test, text_of(*state));
    scratch_enter(&scratch);
    int status = run_script(test.script.bytes);
    read_file("output", &output);
    read_file("errors", &errors);
    scratch_leave(&scratch);
    assert_int_equal(regcomp(&pattern, test.pattern.bytes, REG_EXTENDED | REG_NOSUB), 0);
    if (status != (int)test.status || regexec(&pattern, errors.bytes, 0, NULL, 0) != 0)
        fail_test("status %d, and on standard error: %s", status, errors.bytes);
    assert_same_text(buffer_text(&output), buffer_text(&test.output));
    regfree(&pattern);
    Buffer buffers[] = {output, errors, test.script, test.output, test.pattern};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(&buffers[i]);
}

static int run_file(const char *path) {
    ARRAY(struct CMUnitTest) tests = {0};
    Buffer file = {0};
    read_file(path, &file);
    for (char *next = strstr(file.bytes, "\n== "); next;) {
        char *name = next + strlen("\n== "), *body = strchr(name, '\n');
        *body++ = '\0';
        if ((next = strstr(body, "\n== "))) *next = '\0';
        ARRAY_PUSH(tests, (struct CMUnitTest){.name = name, .test_func = run_case, .initial_state = body});
    }
    int failures = tests.count ? _cmocka_run_group_tests(path, tests.items, tests.count, NULL, NULL) : 1;
    ARRAY_FREE(tests);
    buffer_free(&file);
    return failures;
}

int main(int count, char **arguments) {
    bool has_failed = count < 2;
    for (int i = 1; i < count; i++) has_failed |= run_file(arguments[i]) != 0;
    return has_failed;
}
