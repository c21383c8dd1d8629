#include "clients/cli/base/flags.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/status.h"
#include "common/base/utf8.h"

static void print_flags(const flag_t *flags) {
    for (const flag_t *flag = flags; flag && flag->name; flag++) {
        char left[64];
        snprintf(left, sizeof left, "--%s %s", flag->name, flag->value ? flag->value : "");
        printf("  %-20s %s\n", left, flag->help);
    }
}

static void print_help(const syntax_t *syntax) {
    printf("Usage: hap %s\n\n%s\n", syntax->usage, syntax->about);
    if (syntax->flags || syntax->more_flags) printf("\nFlags:\n");
    print_flags(syntax->flags);
    print_flags(syntax->more_flags);
}

static const flag_t *find(const flag_t *flags, const char *name, size_t length) {
    for (const flag_t *flag = flags; flag && flag->name; flag++) {
        if (strlen(flag->name) == length && strncmp(flag->name, name, length) == 0) return flag;
    }
    return NULL;
}

static status_t store(const flag_t *flag, const char *value, problem_t *problem) {
    if (flag->text) {
        *flag->text = value;
        return STATUS_OK;
    }
    char *end = NULL;
    unsigned long long number = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || number < flag->min || number > flag->max) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "--%s takes a whole number from %u to %u, not \"%s\".", flag->name,
                           flag->min, flag->max, value);
    }
    *flag->number = (uint32_t)number;
    return STATUS_OK;
}

/* Reads the flag at argv[*at], and moves `at` on to its value if that is a word of its own. */
static status_t read_flag(const syntax_t *syntax, int argc, char **argv, int *at,
                          problem_t *problem) {
    const char *name = argv[*at] + 2;
    size_t length = strcspn(name, "=");
    const flag_t *flag = find(syntax->flags, name, length);
    if (!flag) flag = find(syntax->more_flags, name, length);
    if (!flag) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "There is no flag --%.*s.",
                           (int)length, name);
    }
    if (flag->on && name[length]) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "--%s takes no value.", flag->name);
    }
    if (flag->on) {
        *flag->on = true;
        return STATUS_OK;
    }
    if (name[length]) return store(flag, name + length + 1, problem);
    if (++*at < argc) return store(flag, argv[*at], problem);
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "--%s needs a value: --%s %s.", flag->name,
                       flag->name, flag->value);
}

int flags_parse(const syntax_t *syntax, int argc, char **argv) {
    problem_t problem;
    status_t status = STATUS_OK;
    int words = 0;
    bool only_words = false;
    for (int at = 1; at < argc && status == STATUS_OK; at++) {
        if (!only_words && (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)) {
            print_help(syntax);
            exit(0);
        }
        if (only_words || strncmp(argv[at], "--", 2) != 0) {
            argv[++words] = argv[at];
        } else if (argv[at][2] == '\0') {
            only_words = true;
        } else {
            status = read_flag(syntax, argc, argv, &at, &problem);
        }
    }
    if (status == STATUS_OK && words < syntax->words_min) {
        status = problem_set(&problem, STATUS_INVALID_ARGUMENT, "An argument is missing.");
    } else if (status == STATUS_OK && words > syntax->words_max) {
        status = problem_set(&problem, STATUS_INVALID_ARGUMENT, "\"%s\" is one argument too many.",
                             argv[syntax->words_max + 1]);
    }
    if (status == STATUS_OK) return words;
    utf8_make_printable(problem.text);
    fprintf(stderr, "hap %s: %s\nUsage: hap %s\nSee `hap %s --help`.\n", argv[0], problem.text,
            syntax->usage, argv[0]);
    exit(EXIT_USAGE);
}
