#include "mrtool/cli/help.h"
#include "mrtool/jobs/jobs.h"

static bool takes(const Option *option, const char *argument) {
    return option->argument && strcmp(option->argument, argument) == 0;
}

static void write_job_names(Buffer *out, const Job *job, const char *between) {
    buffer_print(out, "%s%s%s", job->name, job->alias ? between : "", job->alias ? job->alias : "");
}

/* Text inside single quotes, which none of the three shells lets hold one. */
static void write_quoted(Buffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '\'')
            buffer_print(out, "'\\''");
        else
            buffer_append_byte(out, *text);
    }
}

static void write_bash_arguments(Buffer *out) {
    buffer_print(out, "    case $previous in\n");
    for (const Option *option = options; option->name; option++) {
        if (!option->argument || takes(option, "FILE")) continue;
        buffer_print(out, "    --%s", option->name);
        if (option->letter) buffer_print(out, " | -%c", option->letter);
        if (takes(option, "DIR"))
            buffer_print(out, ") compopt -o dirnames +o default; return ;;\n");
        else
            buffer_print(out, ") _mrtool_offer '%s' \"$current\"; return ;;\n",
                         option->choices ? option->choices : "");
    }
    buffer_print(out, "    esac\n");
}

static void write_bash(Buffer *out) {
    buffer_print(
        out,
        "# bash completion for mrtool\n"
        "_mrtool_offer() {\n    compopt +o default\n    mapfile -t COMPREPLY < <(compgen -W \"$1\" -- "
        "\"$2\")\n}\n"
        "_mrtool() {\n    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
        "    if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then "
        "previous=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
        "    if ((COMP_CWORD == 1)); then\n        _mrtool_offer '");
    for (const Job *const *job = all_jobs; *job; job++) {
        write_job_names(out, *job, " ");
        buffer_print(out, " ");
    }
    buffer_print(out, "--help --version' \"$current\"\n        return\n    fi\n");
    write_bash_arguments(out);
    buffer_print(out, "    [[ $current == -* ]] || return 0\n    case ${COMP_WORDS[1]} in\n");
    for (const Job *const *job = all_jobs; *job; job++) {
        buffer_print(out, "    ");
        write_job_names(out, *job, " | ");
        buffer_print(out, ") _mrtool_offer '");
        for (const Option *option = options; option->name; option++) {
            if (job_has_option(*job, option)) buffer_print(out, " --%s", option->name);
        }
        buffer_print(out, "' \"$current\" ;;\n");
    }
    buffer_print(out, "    esac\n}\ncomplete -o default -F _mrtool mrtool\n");
}

static void write_zsh_option(Buffer *out, const Option *option) {
    const char *suffix = option->argument ? "=" : "";
    if (option->letter)
        buffer_print(out, " \\\n            {-%c%s,--%s%s}'[", option->letter, option->argument ? "+" : "",
                     option->name, suffix);
    else
        buffer_print(out, " \\\n            '--%s%s[", option->name, suffix);
    write_quoted(out, option->help);
    buffer_print(out, "]");
    if (option->argument) buffer_print(out, ":%s:", option->argument);
    if (option->choices) buffer_print(out, "(%s)", option->choices);
    if (takes(option, "FILE") || takes(option, "DIR"))
        buffer_print(out, "_files%s", takes(option, "DIR") ? " -/" : "");
    buffer_print(out, "'");
}

static void write_zsh(Buffer *out) {
    buffer_print(out, "#compdef mrtool\nif ((CURRENT == 2)); then\n    local -a mrtool_jobs=(\n");
    for (const Job *const *job = all_jobs; *job; job++) {
        buffer_print(out, "        %s", (*job)->alias ? "{" : "");
        write_job_names(out, *job, ",");
        buffer_print(out, "%s':", (*job)->alias ? "}" : "");
        write_quoted(out, (*job)->summary);
        buffer_print(out, "'\n");
    }
    buffer_print(out, "    )\n    _describe job mrtool_jobs\n    return\nfi\nshift "
                      "words\n((CURRENT--))\ncase $words[1] in\n");
    for (const Job *const *job = all_jobs; *job; job++) {
        buffer_print(out, "    ");
        write_job_names(out, *job, "|");
        buffer_print(out, ")\n        _arguments -s '*:file:_files'");
        for (const Option *option = options; option->name; option++) {
            if (job_has_option(*job, option)) write_zsh_option(out, option);
        }
        buffer_print(out, " ;;\n");
    }
    buffer_print(out, "esac\n");
}

static void write_fish_option(Buffer *out, const Option *option) {
    buffer_print(out, "complete -c mrtool -n '__fish_seen_subcommand_from");
    for (const Job *const *job = all_jobs; *job; job++) {
        if (!job_has_option(*job, option)) continue;
        buffer_print(out, " ");
        write_job_names(out, *job, " ");
    }
    buffer_print(out, "' -l %s", option->name);
    if (option->letter) buffer_print(out, " -s %c", option->letter);
    if (option->argument) buffer_print(out, takes(option, "FILE") ? " -r" : " -x");
    if (option->choices) buffer_print(out, " -a '%s'", option->choices);
    if (takes(option, "DIR")) buffer_print(out, " -a '(__fish_complete_directories)'");
    buffer_print(out, " -d '");
    write_quoted(out, option->help);
    buffer_print(out, "'\n");
}

static void write_fish(Buffer *out) {
    buffer_print(out, "# fish completion for mrtool\n");
    for (const Job *const *job = all_jobs; *job; job++) {
        buffer_print(out, "complete -c mrtool -n __fish_use_subcommand -f -a '");
        write_job_names(out, *job, " ");
        buffer_print(out, "' -d '");
        write_quoted(out, (*job)->summary);
        buffer_print(out, "'\n");
    }
    for (const Option *option = options; option->name; option++) write_fish_option(out, option);
}

void write_completions(Buffer *out, const char *shell) {
    if (text_equal_ignoring_case(text_of(shell), TEXT("bash")))
        write_bash(out);
    else if (text_equal_ignoring_case(text_of(shell), TEXT("zsh")))
        write_zsh(out);
    else
        write_fish(out);
}
