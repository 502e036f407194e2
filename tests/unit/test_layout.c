/* The guesses, as tables: a command, a file's head, and words that its layout or its refusal must hold. */

#include "support.h"

typedef struct {
    const char *command, *head, *outcome;
} Guess;

static void check_guess(const Guess *guess) {
    Arena arena = {0};
    Command command;
    Layout layout;
    Error error = {0};
    Buffer outcome = {0};
    read_command(&command, guess->command, &arena);
    const Request *request = &command.plan.request;
    if (layout_settle(&layout, &(Head){arena_copy(&arena, text_of(guess->head)), true, "file"}, request,
                      &error))
        layout_explain(&layout, request, 0, &outcome);
    else
        buffer_print(&outcome, "status %d: %s", error.status, error.message);
    buffer_print(&outcome, "$");
    if (!strstr(outcome.bytes, guess->outcome))
        fail_test("%s on\n%sgives: %s", guess->command, guess->head, outcome.bytes);
    buffer_free(&outcome);
    layout_free(&layout);
    command_free(&command);
    arena_free(&arena);
}

TEST(the_separator) {
    static const Guess guesses[] = {{"sma", "a,1,2\n", "-d , "},
                                    {"sma", "a\t1\t2,5\n", "-d tab "},
                                    {"sma", "a;1;2,5\nb;1;3,5\n", "-d ';' "},
                                    {"sma", "a|1|2\n", "-d '|' "},
                                    {"sma", "a   1 2\n", "-d blank "},
                                    {"sma", "\"a;b\",1,2\n", "-d , "},
                                    {"sma", "x|y,1,2\nx|y|z,2,3\n", "-d , "},
                                    {"mean", "one, two\n1\n2\n3\n", "-d blank "},
                                    {"mean --decimal ,", "1,5\n2,25\n", "-d blank "},
                                    {"sma -d :", "a:1:2\n", "-d : "}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(titles_and_the_header) {
    static const Guess guesses[] = {
        {"sma", "a,1,2\n", ", --no-header"},
        {"sma", "k,t,v\na,1,2\n", ", --header"},
        {"sma", "Report\n\nk,t,v\na,1,2\n", "--skip-lines 2 --header"},
        {"sma", "Report,,\n,,\na,1,2\n", "--skip-lines 1 --no-header"},
        {"sma", "b,,\na,1,2\n", ", --no-header"},
        {"sma", "Report,,\nk,t,v\na,1,2\n", "--skip-lines 1 --header"},
        {"sma", "Report\na,1,2\nb,1,2\n", "--skip-lines 1 --no-header"},
        {"sma", "Price,Close\nTicker,X\nDate,\n2024-01-02,1\n", "--skip-lines 2 --header -k none -t 1 -v 2"},
        {"mean -v 2", "land,2021,2022\na,1,2\n", " --header"},
        {"mean -v 2", "land,2021,2023\na,1,2\n", "--no-header"},
        {"mean -v high", "52w,high\n1,2\n", " --header"},
        {"mean -v 2", "a,1x\nb,2\n", "--no-header"},
        {"mean", ",value\na,2\n", " --header"},
        {"mean -v v", "# by,someone\nk,v\na,1\n", "--skip-lines 1 --header"},
        {"mean -v max_temp", "Max Temp\n1\n", "-d tab --header -v 1"},
        {"mean", "oops\n", "status 1: it holds no record"},
        {"mean", "value\n", " --header"},
        {"sma --no-header", "k,t,v\na,1,2\n", "--no-header"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(the_columns) {
    static const Guess guesses[] = {
        {"sma", "<CLOSE>,<TICKER>,<DATE>,<TIME>\n1,X,20240102,930\n", "-k 2 -t 3,4 -v 1"},
        {"sma", "timestamp,hour,price\n1,2,3\n", "-k none -t 1 -v 3"},
        {"sma", "7\n8\n", "-k none -t none -v 1"},
        {"sma", "1,10,5\n2,20,5\n3,30,5\n", "-k none -t 2"},
        {"sma", "1,10,5\n2,10,5\n3,30,5\n", "-k 1 -t 2"},
        {"sma", "a,1,2,\nb,1,2,\n", "-k 1 -t 2 -v 3"},
        {"sma -v -1 -t 2", "a,1,2,3\n", "-t 2 -v 4"},
        {"sma", "2024-01-02,1,2\n", "status 1: column 1"},
        {"sma", "date,Close,CLOSE\n1,2,3\n", "status 2: the name \"close\" fits columns 2 and 3"},
        {"sma", "date,Close,close\n1,2,3\n", "-v 3"},
        {"sma -v 9", "a,1,2\n", "status 2: there is no column \"9\""},
        {"mean -v 2023", "land,2022,2023\na,1,2\n", "-v 3"},
        {"mean", "1 2\n3\n", "-v all"},
        {"mean", "1\t2\n", "-v all"},
        {"mean", "1\t2\n3\t4\n", "status 2: cannot tell"},
        {"mean", "a,2024-01-02,$5\n", "-v 3"},
        {"traffic-sum", "down,msisdn,Upload\n1,2,3\n", "-k 2 -v 3,1"},
        {"traffic-sum", "t,p,m,1,2,200\n", "-k 2 -v -3,-2"},
        {"traffic-sum", "t,p,m,1,2,7\n", "status 2"},
        {"version-diff", "1,u,g,2,s,v,c\n", "-k 2 -t 1,4 -v 6"},
        {"minmax-count", "<row date=\"1\" OwnerUserId=\"2\"/>\n", "-k OwnerUserId -v date"},
        {"mean", "<row a=\"x\"/><row value=\"1\"/>\n", "-v value"},
        {"minmax-count", "<?xml?><row Id=\"1\"/>\n", "-k UserId -v CreationDate"},
        {"sma -w 1d", "date,time,close\n1,2,3\n", "status 2: a window"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(the_notation) {
    static const Guess guesses[] = {{"sma", "1;1,234\n2;1,5\n", "--decimal ,$"},
                                    {"sma", "1;1.234\n2;1.5\n", "--decimal .$"},
                                    {"sma", "1;1.234\n", "-v 2$"},
                                    {"sma", "1;0,123\n", "--decimal ,$"},
                                    {"sma", "1.5;1;2\n", "-v 3$"},
                                    {"sma", "1/2/2024,1\n1/13/2024,1\n", "--date-order mdy$"},
                                    {"sma", "13-1-2024,1\n1-13-2024,1\n", "--date-order dmy$"},
                                    {"sma", "1/2/2024,1\n", "-v 2$"},
                                    {"sma --missing 50%", "1,2\n", "--missing '50'\\%''$"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_separator),
                                       cmocka_unit_test(titles_and_the_header), cmocka_unit_test(the_columns),
                                       cmocka_unit_test(the_notation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
