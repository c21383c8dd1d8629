#include "clients/cli/play/line.h"

#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/match/show.h"
#include "common/rules/gyul/answers.h"

/* Reads one word and moves `*text` to the next. */
static char *next_word(arena_t *arena, const char **text) {
    char *word = arena_string(arena, *text);
    size_t length = 0;
    bool is_quoted = false;
    for (; **text && (is_quoted || **text != ' '); ++*text) {
        if (**text == '"') {
            is_quoted = !is_quoted;
        } else {
            word[length++] = **text;
        }
    }
    word[length] = '\0';
    *text += strspn(*text, " ");
    return word;
}

static words_t read_words(arena_t *arena, const char *text, size_t text_from) {
    words_t words = {ARENA_ARRAY(arena, char *, WORDS_ANY + 1), 0};
    while (*text && words.count <= WORDS_ANY) {
        bool is_rest = words.count + 1 == text_from;
        words.at[words.count++] = is_rest ? arena_string(arena, text) : next_word(arena, &text);
        if (is_rest) break;
    }
    return words;
}

/* The command that a line without one stands for, or NULL. */
static const char *implied_command(arena_t *arena, const Hap__V1__View *view, const char *text) {
    words_t words = read_words(arena, text, 0);
    const char *first = words.at[0];
    square_t square;
    power_t power;
    if (!view->you) return NULL;
    if (view_is_gyul(view)) {
        gyul_answers_t answers;
        bool is_meant =
            strpbrk(text, "0123456789") || gyul_answers_parse(text, &answers, NULL) == STATUS_OK;
        return is_meant ? "answer" : NULL;
    }
    if (view_is_in(view, "draft")) {
        return strpbrk(first, "0123456789") || power_read(first, &power) ? "pick" : NULL;
    }
    if (view_is_in(view, "placement")) {
        return square_parse(first, &square, NULL) == STATUS_OK ? "start" : NULL;
    }
    if (!order_begins_with(first)) return NULL;
    typed_order_t typed;
    bool is_extras_alone =
        order_read(arena, view, words, &typed, NULL) == STATUS_OK && !order_has_move(typed.order);
    return is_extras_alone ? "amend" : "order";
}

line_t line_read(arena_t *arena, const Hap__V1__View *view, const char *text) {
    text += strspn(text, " ");
    if (!*text) return (line_t){LINE_COMMAND, cli_command_find("view")};
    const char *rest = text;
    const char *name = next_word(arena, &rest);
    if (strcasecmp(name, "quit") == 0 || strcasecmp(name, "exit") == 0 ||
        strcasecmp(name, "q") == 0) {
        return (line_t){LINE_QUIT};
    }
    if (strcasecmp(name, "help") == 0 || strcmp(name, "?") == 0) {
        return (line_t){LINE_HELP, cli_command_find(next_word(arena, &rest))};
    }
    const cli_command_t *command = cli_command_find(name);
    if (!command) {
        name = implied_command(arena, view, text);
        if (!name) return (line_t){LINE_UNKNOWN};
        command = cli_command_find(name);
        rest = text;
    }
    return (line_t){LINE_COMMAND, command, read_words(arena, rest, command->text_from)};
}

static const char *hint(const Hap__V1__View *view) {
    const Hap__V1__Player *you = view->you;
    if (!you || view_is_over(view)) return NULL;
    if (view_is_gyul(view) && view_is_in(view, "round")) {
        return "Type a hap's three numbers, such as `3 5 2`. When none is left, type `gyul`.";
    }
    if (view_is_in(view, "draft") && you->picks_owed) {
        return you->picks_owed > 1
                   ? "Type two numbers from different categories, such as `1 15`. A power that "
                     "several players pick goes to nobody. `rules 15` tells a power's catch."
                   : "Type one power's number. `rules 15` explains one, and `rules` all.";
    }
    if (view_is_in(view, "placement")) {
        return "Type a square that holds a card, such as `C2`. You do not get that card.";
    }
    if (view_is_in(view, "round") && you->n_choices) {
        return "Type a move's number, and any extras after it on the same line; or `help`.";
    }
    if (view_is_in(view, "round"))
        return "Type a move's number, a direction and a move card (`E 2`), or `help`.";
    return view_is_in(view, "open") ? NULL : "Type `ready` to go on without waiting.";
}

void line_print_hint(const Hap__V1__View *view) {
    const char *text = hint(view);
    if (text) print_line(STYLE_FAINT, "%s", text);
}
