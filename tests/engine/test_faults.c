/* A small run that spills, with the Nth call of each kind failing, for every N. */

#include "faults.h"
#include "support.h"

#include "mrtool/base/cleanup.h"
#include "mrtool/plan/plan.h"

#include <fcntl.h>

#include <glob.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const to_file = "sma -w 2 --rejects work/rejects --plot work/plot.svg -o work/out input";
static const char *const to_folder =
    "mean -k 1 -v 3 --rejects work/rejects --parts 2 --overwrite --out-dir work/parts input";

static void make_input(int rows) {
    Buffer input = {0};
    for (int row = 0; row < rows; row++)
        buffer_print(&input, "k%d,%d,%s\n", row % 7, row * 13 % 17, row == 9 ? "bad" : "1.5");
    write_file("input", buffer_text(&input));
    buffer_free(&input);
}

static void make_old_outputs(void) {
    mkdir("work", 0777);
    mkdir("work/parts", 0777);
    static const char *const gone[] = {"work/plot.svg", "work/parts/part-r-00001", "work/parts/_SUCCESS"};
    static const char *const old[] = {"work/out", "work/rejects", "work/parts/part-r-00000"};
    for (size_t i = 0; i < COUNT_OF(old); i++) {
        unlink(gone[i]);
        write_file(old[i], TEXT("old\n"));
    }
}

/* The name and content of everything in the work folder, hidden or not. */
static void take_inventory(Buffer *inventory) {
    glob_t found;
    Buffer content = {0};
    glob("work/*", GLOB_MARK, NULL, &found);
    glob("work/.[!.]*", GLOB_MARK | GLOB_APPEND, NULL, &found);
    glob("work/parts/*", GLOB_MARK | GLOB_APPEND, NULL, &found);
    inventory->length = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        buffer_print(inventory, "%s: %s\n", *path,
                     (*path)[strlen(*path) - 1] == '/' ? "" : read_file(*path, &content).bytes);
    }
    globfree(&found);
    buffer_free(&content);
}

static _Noreturn void run_child(const char *words, Fault *fault) {
    Arena arena = {0};
    Command command;
    dup2(open("messages", O_WRONLY | O_CREAT | O_EXCL, 0666), STDERR_FILENO);
    if (fault->signal) signal(fault->signal, SIG_DFL);
    cleanup_install();
    read_command(&command, words, &arena);
    command.plan.is_quiet = true;
    command.plan.query.temporary_folder = "work";
    command.plan.query.budget = (Budget){.threads = 1,
                                         .sorter_memory = 1000,
                                         .local_table_size = 200,
                                         .table_memory = 1000,
                                         .least_block = 120,
                                         .greatest_block = 120,
                                         .run_size = 300,
                                         .page_size = 300,
                                         .merge_memory = 700,
                                         .slice_size = 600,
                                         .output_size = 300};
    arm_fault(fault);
    plan_run(&command.plan);
    _exit(STATUS_DONE);
}

typedef struct {
    Scratch scratch;
    Fault *fault; /* shared with the child */
    Buffer before, complete, after, messages;
} Bench;

/* Returns the status of waitpid(). */
static int run(Bench *bench, const char *words) {
    int status = 0;
    make_old_outputs();
    unlink("messages");
    take_inventory(&bench->before);
    bench->fault->calls = 0;
    pid_t child = fork();
    if (child == 0) run_child(words, bench->fault);
    assert_int_equal(waitpid(child, &status, 0), child);
    take_inventory(&bench->after);
    read_file("messages", &bench->messages);
    return status;
}

static void open_bench(Bench *bench, const char *words, int rows) {
    *bench = (Bench){
        .fault = mmap(NULL, sizeof(Fault), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    scratch_enter(&bench->scratch);
    make_input(rows);
    assert_int_equal(run(bench, words), 0);
    assert_false(text_equal(buffer_text(&bench->after), buffer_text(&bench->before)));
    buffer_append(&bench->complete, buffer_text(&bench->after));
}

static void close_bench(Bench *bench) {
    Buffer buffers[] = {bench->before, bench->complete, bench->after, bench->messages};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_free(&buffers[i]);
    munmap(bench->fault, sizeof(Fault));
    scratch_leave(&bench->scratch);
}

static void check_failed_cleanly(const Bench *bench, int status) {
    if (!WIFEXITED(status) || WEXITSTATUS(status) != STATUS_FAILED)
        fail_test("call %d, number %u: status %d", bench->fault->call, bench->fault->countdown, status);
    assert_true(text_starts_with(buffer_text(&bench->messages), TEXT("mrtool: ")));
    assert_same_text(buffer_text(&bench->after), buffer_text(&bench->before));
}

static void sweep(const char *words) {
    Bench bench;
    open_bench(&bench, words, 30);
    for (LibraryCall call = CALL_ALLOCATE; call <= CALL_RENAME; call++) {
        *bench.fault = (Fault){.call = call};
        for (int status; status = run(&bench, words), bench.fault->calls > bench.fault->countdown;
             bench.fault->countdown++)
            check_failed_cleanly(&bench, status);
        assert_true(bench.fault->countdown > 0);
        assert_same_text(buffer_text(&bench.after), buffer_text(&bench.complete));
    }
    close_bench(&bench);
}

TEST(no_failed_call_harms_an_output_file) { sweep(to_file); }
TEST(no_failed_call_harms_an_output_folder) { sweep(to_folder); }

static void interrupt_every_write(const char *words) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    Bench bench;
    open_bench(&bench, words, 30);
    *bench.fault = (Fault){.call = CALL_WRITE, .signal = SIGINT};
    for (int status; status = run(&bench, words), bench.fault->calls > bench.fault->countdown;
         bench.fault->signal = signals[++bench.fault->countdown % 3]) {
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == bench.fault->signal);
        assert_same_text(buffer_text(&bench.after), buffer_text(&bench.before));
    }
    assert_true(bench.fault->countdown > 3);
    close_bench(&bench);
}

TEST(no_signal_harms_an_output) {
    interrupt_every_write(to_file);
    interrupt_every_write(to_folder);
}

static void check_unaffected(const char *words, const Fault *fault) {
    Bench bench;
    open_bench(&bench, words, 30);
    memcpy(bench.fault, fault, sizeof *fault);
    assert_int_equal(run(&bench, words), 0);
    assert_same_text(buffer_text(&bench.after), buffer_text(&bench.complete));
    close_bench(&bench);
}

TEST(short_and_interrupted_transfers_change_nothing) {
    check_unaffected(to_file, &(Fault){.stutters = true});
}

TEST(plain_renames_are_enough) {
    check_unaffected(to_file, &(Fault){.cannot_exchange = true});
    check_unaffected(to_folder, &(Fault){.cannot_exchange = true});
}

TEST(an_input_cut_short_is_not_taken_for_a_whole_one) {
    Bench bench;
    open_bench(&bench, to_folder, 30);
    *bench.fault = (Fault){.call = CALL_READ, .cut_file = "input"};
    check_failed_cleanly(&bench, run(&bench, to_folder));
    assert_non_null(strstr(bench.messages.bytes, "cut short"));
    close_bench(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_failed_call_harms_an_output_file),
                                       cmocka_unit_test(no_failed_call_harms_an_output_folder),
                                       cmocka_unit_test(no_signal_harms_an_output),
                                       cmocka_unit_test(short_and_interrupted_transfers_change_nothing),
                                       cmocka_unit_test(plain_renames_are_enough),
                                       cmocka_unit_test(an_input_cut_short_is_not_taken_for_a_whole_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
