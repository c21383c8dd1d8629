/* Printing for people. Text from a server or another player passes through here, so that it
 * cannot move the cursor or pose as another line. */
#pragma once

#include <signal.h>

#include "clients/cli/base/text.h"
#include "common/base/message.h"
#include "common/base/status.h"

/* ANSI styles, for style(). */
#define STYLE_PLAIN "\033[0m"
#define STYLE_BOLD "\033[1m"
#define STYLE_FAINT "\033[2m"
#define STYLE_BAD "\033[31m"
#define STYLE_GOOD "\033[32m"
#define STYLE_WARNING "\033[33m"
#define STYLE_ACCENT "\033[36m"
#define STYLE_OF_POINTS(points) ((points) > 0 ? STYLE_GOOD : (points) < 0 ? STYLE_BAD : STYLE_PLAIN)

/* After catch_interrupts(), Ctrl-C and SIGTERM only set this. `flags` are for sigaction(). */
extern volatile sig_atomic_t is_interrupted;
void catch_interrupts(int flags);

/* Whether standard output is a terminal that takes colour, and NO_COLOR is not set. */
bool terminal_has_colour(void);

/* Returns the code, or "" if colour is off. */
const char *style(const char *code);

/* Prints one line in a style, folded at spaces to fit a terminal. Folded parts keep the indent. */
void print_line(const char *code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints text of several lines, without any control character but the line ends. */
void print_text(const char *text);

/* Prints a warning to standard error. If it `may_ask`, a person at a terminal must then agree to go
 * on. A script cannot be asked, and so is only told. */
MUST_CHECK status_t terminal_confirm(const char *warning, bool may_ask, problem_t *problem);

/* Prints JSON and a line end, with the control characters that JSON allows escaped too. */
void print_json(const ProtobufCMessage *message, unsigned json_style);

/* Makes every string in a received message safe on one line, in place. */
void message_make_printable(ProtobufCMessage *message);
