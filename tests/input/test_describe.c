/* Describing and binding, as tables: a command, a file's head, and words that its flags or its refusal must
 * hold. */

#include "support.h"

#include "mrtool/plan/bind/bind.h"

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
    Request *request = &command.plan.request;
    request->wants_flags = true;
    if (bind_request(request, &(Head){arena_copy(&arena, text_of(guess->head)), true, "file", NULL, 0},
                     &layout, &error))
        buffer_append(&outcome, layout.flags);
    else
        buffer_print(&outcome, "status %d: %s", error.status, error.message);
    buffer_print(&outcome, "$");
    if (!strstr(outcome.bytes, guess->outcome))
        fail_test("%s on\n%sgives: %s", guess->command, guess->head, outcome.bytes);
    buffer_free(&outcome);
    arena_free(&layout.arena);
    command_free(&command);
    arena_free(&arena);
}

TEST(the_separator) {
    static const Guess guesses[] = {
        {"sma", "a,1,2\n", "-d , "},
        {"sma", "a\t1\t2,5\n", "-d tab "},
        {"sma", "a;1;2,5\nb;1;3,5\n", "-d ';' "},
        {"mean", "a;2,5\nb;3,5\n", "-d ';' "},
        {"sma", "a|1|2\n", "-d '|' "},
        {"sma", "a   1 2\n", "-d blank "},
        {"sma", "\"a;b\",1,2\n", "-d , "},
        {"sma", "x|y,1,2\nx|y|z,2,3\n", "-d , "},
        {"mean", "2,\"x|7|y\"\n", "-d , "},
        {"mean", "one, two\n1\n2\n3\n", "-d blank "},
        {"mean --decimal ,", "1,5\n2,25\n", "-d blank "},
        {"mean", "weight\n1,5\n2,25\n", "split in two ways; say which with -d , or --decimal ,"},
        {"mean -v 2", "a 1,5\nb 2,25\n", "split in two ways"},
        {"sma", "2024-01-02 1,5\n2024-01-03 2,25\n", "-d blank --no-header -k none -t 1 -v 2 --decimal ,"},
        {"sma", "2024-01-02 10:00:00,5\n", "-d , "},
        {"mean", "My report\nJo Ann,5\nAl Bo,6\n", "-d , "},
        {"mean -v 2", "a,1,x|7\n", "-d '|' or -d ,"},
        {"mean -v 3", "a,x|7,1\n", "-d , "},
        {"range-sort", "2024-01-02 10:00\n2024-01-02 09:00\n", "-d tab --no-header -v all"},
        {"minmax-count -k 1 -v 2", "2024-01-02 10:00\n", "-d blank "},
        {"sma -d :", "a:1:2\n", "-d : "}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(the_comments) {
    static const Guess guesses[] = {{"mean", "# a note\na,1\n#b,2\n", "--comment '#' --no-header"},
                                    {"mean", "#a,1\nb,2\n", "--comment none --no-header"},
                                    {"mean", "% a, \"b c\n1 2\n", "--comment ''\\%'' --no-header"},
                                    {"mean -v temp", "# day temp\n1 2\n", "--comment '#' --header -v 2"},
                                    {"mean -v b", "#Fields: a b\n#Date: today\n1 2\n", "--header -v 2"},
                                    {"mean -v n", "#,n\n1,2\n", "--header -v 2"},
                                    {"mean -v 2 --comment ;", "; a,b\n1,2\n", "--header"},
                                    {"sma", "#2024-01-01,5\n2024-01-02,6\n", "--comment '#' --no-header"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(titles_and_the_header) {
    static const Guess guesses[] = {
        {"sma", "a,1,2\n", ", --no-header"},
        {"sma", "k,t,v\na,1,2\n", ", --header"},
        {"sma", "Report\n\nk,t,v\na,1,2\n", "--skip-lines 1 --header"},
        {"sma", "Report,,\n,,\na,1,2\n", "--skip-lines 1 --no-header"},
        {"sma", "b,,\na,1,2\n", ", --no-header"},
        {"sma", "Report,,\nk,t,v\na,1,2\n", "--skip-lines 1 --header"},
        {"sma", "As of,2024-01-05,,\nsymbol,date,close,x\na,2024-01-02,2,3\n", "--skip-lines 1 --header"},
        {"sma", "Report\na,1,2\nb,1,2\n", "--skip-lines 1 --no-header"},
        {"sma", "Price,Close\nTicker,X\nDate,\n2024-01-02,1\n", "--header-lines 3 -k none -t 1 -v 2"},
        {"mean -v 2", "land,2021,2022\na,1,2\n", " --header"},
        {"mean -v 2", "land,2021,2023\na,1,2\n", "could be a header or a row"},
        {"mean -v 2", "a,2021\na,1\n", "--no-header"},
        {"mean -v 2", ",0,1\n0,1.5,2.5\n", "could be a header or a row"},
        {"mean -v 2", "day,1,2\n2024-01-01,5,6\n2024-01-02,5,6\n2024-01-03,5,6\n",
         "could be a header or a row"},
        {"mean -v high", "52w,high\n1,2\n", " --header"},
        {"mean -v 2", "a,1x\nb,2\n", "--no-header"},
        {"mean", ",value\n0,2\n", " --header -v 2"},
        {"mean -v v", "by,someone\nk,v\na,1\n", "--skip-lines 1 --header"},
        {"mean -v max_temp", "Max Temp\n1\n", "--header -v 1"},
        {"mean", "Numbers\n1 2\n3 4\n", "could be a header or a row"},
        {"mean", "Numbers\n1.5 2\n3 4\n", "--skip-lines 1 --no-header -v all"},
        {"version-diff -k 1 -v 2 -t none", "ann,red\nbob,blue\n", "could be a header or a row"},
        {"version-diff -k 1 -v 2 -t none", "ann,red\nann,blue\n", "--no-header"},
        {"version-diff -k 1 -v 2 -t none", "a@x.org,red\nb@y.org,blue\n", "--no-header"},
        {"mean", "value\n", " --header"},
        {"sma --no-header -t 2", "k,t,v\na,1,2\n", "--no-header"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(the_columns) {
    static const Guess guesses[] = {
        {"sma", "<CLOSE>,<TICKER>,<DATE>,<TIME>\n1,X,20240102,930\n", "-k 2 -t 3,4 -v 1"},
        {"sma", "timestamp,hour,price\n1,2,3\n", "-k none -t 1 -v 3"},
        {"sma", "7\n8\n", "-k none -t none -v 1"},
        {"sma", "1,10,5\n2,20,5\n3,30,5\n", "-k none -t 2"},
        {"sma", "1,10,5\n1,20,5\n3,30,5\n", "-k 1 -t 2"},
        {"sma", "1,10,5\n2,10,5\n3,30,5\n", "status 1: by its position column 1 would be the key"},
        {"sma", "a,1,2,\nb,1,2,\n", "-k 1 -t 2 -v 3"},
        {"sma -v -1 -t 2", "a,1,2,3\n", "-t 2 -v 4"},
        {"sma", "2024-01-02,1,2\n", "status 1: cannot tell which column is the value"},
        {"sma", "Tag;Uhr;Wert\n2.1.2024;10:00;1\n", "-k none -t 1,2 -v 3"},
        {"sma -w 3 f", "a,b,c,d\n2024-01-02,2024-01-03,1,2\n", "\n  mrtool sma -k none -t a -v d -w 3 f\n"},
        {"sma", "date,Close,CLOSE\n1,2,3\n", "status 2: the name \"close\" fits columns 2 and 3"},
        {"sma", "date,Close,close\n1,2,3\n", "-v 3"},
        {"sma -v close", "Date,Close/Last\n1,2\n", "did you mean \"Close/Last\"?"},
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
        {"version-diff", "20170308,u,g,2,s,v,c\n", "-k 2 -t 1,4 -v 6"},
        {"minmax-count", "<row date=\"1\" OwnerUserId=\"2\"/>\n", "-k OwnerUserId -v date"},
        {"mean", "<row a=\"x\"/><row value=\"1\"/>\n", "-v value"},
        {"minmax-count", "<?xml?><row Id=\"x\"/>\n", "-k UserId -v CreationDate"},
        {"sma -w 1d", "date,time,close\n1,2,3\n", "status 2: a window"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

TEST(the_notation) {
    static const Guess guesses[] = {{"sma", "1;1,234\n2;1,5\n", "--decimal ,$"},
                                    {"sma", "1;1.234\n2;1.5\n", "--decimal .$"},
                                    {"sma", "1;1.234\n", "-v 2$"},
                                    {"sma", "1;0,123\n", "--decimal ,$"},
                                    {"sma -k 1", "1.5;1;2\n", "-v 3$"},
                                    {"sma", "1/2/2024,1\n1/13/2024,1\n", "--date-order mdy$"},
                                    {"sma", "13-1-2024,1\n1-13-2024,1\n", "--date-order dmy$"},
                                    {"sma", "1/2/2024,1\n", "-v 2$"},
                                    {"sma", "29/01/24,1\n30/01/24,1\n", "--date-order dmy$"},
                                    {"sma", "24/01/29,1\n24/01/30,1\n", "-v 2$"},
                                    {"sma", "99/01/29,1\n99/01/30,1\n", "--date-order ymd$"},
                                    {"sma --missing 50%", "1,2\n", "--missing '50'\\%''$"}};
    FOR_EACH(Guess, guess, guesses) check_guess(guess);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_separator), cmocka_unit_test(the_comments),
                                       cmocka_unit_test(titles_and_the_header), cmocka_unit_test(the_columns),
                                       cmocka_unit_test(the_notation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
