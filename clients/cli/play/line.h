/* What a line typed at the table means. */
#pragma once

#include "clients/cli/match/command.h"

typedef enum { LINE_COMMAND, LINE_HELP, LINE_QUIT, LINE_UNKNOWN } line_kind_t;

typedef struct {
    line_kind_t kind;
    const cli_command_t *command; /* For LINE_HELP, the one asked about, if any. */
    words_t words;
} line_t;

/* A command and its words, or without a command the move that the phase asks for. An empty line is
 * `view`. Double quotes hold a word with spaces. */
line_t line_read(arena_t *arena, const Hap__V1__View *view, const char *text);

/* What to type in this phase, in a line or two. */
void line_print_hint(const Hap__V1__View *view);
