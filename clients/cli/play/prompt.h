/* A small line editor on standard input. On a terminal, the line being typed is erased before other
 * output is printed, and drawn again after it. A process can have only one prompt. */
#pragma once

#include <stdbool.h>
#include <termios.h>

#include "common/base/buffer.h"

enum { PROMPT_LINE_MAX = 4096 };

typedef struct {
    bool is_terminal;
    bool has_ended;
    bool is_shown;
    int escape_state; /* Tracks an escape sequence, such as an arrow key's, in order to skip it. */
    struct termios saved;
    buffer_t typed; /* Whole lines, then the one being typed. */
    char label[64];
} prompt_t;

void prompt_init(prompt_t *prompt);

/* Restores the terminal. */
void prompt_fini(prompt_t *prompt);

/* Draws the label and what has been typed, on a terminal. */
void prompt_show(prompt_t *prompt, const char *label);

/* Takes them off the screen. Call it before printing. */
void prompt_hide(prompt_t *prompt);

/* Reads what is waiting on standard input. */
void prompt_read(prompt_t *prompt);

/* Copies the first whole line, without its end, cut to fit. False if there is none. */
bool prompt_peek(const prompt_t *prompt, char line[PROMPT_LINE_MAX]);

/* Drops that line, and leaves it in the output after the label. */
void prompt_accept(prompt_t *prompt, const char *label);
