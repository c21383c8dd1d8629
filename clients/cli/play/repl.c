#include "clients/cli/play/repl.h"

#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "clients/cli/match/show.h"
#include "clients/cli/play/feed.h"
#include "common/base/utf8.h"

enum { TICK_MS = 250, CLOCK_SHOWN_MS = 10 * 60 * 1000 };

typedef struct {
    enum { LINE_COMMAND, LINE_HELP, LINE_QUIT, LINE_UNKNOWN } kind;
    const cli_command_t *command; /* For LINE_HELP, the one asked about, if any. */
    words_t words;
} line_t;

typedef struct {
    client_t *client;
    prompt_t prompt;
    feed_t feed; /* The next line waits until it has reached its `awaited_seq`. */
    bool has_quit;
    bool has_left; /* Resigned, or left before the start. */
} repl_t;

/* A line that names no command is read as a move in the current phase. */
static line_t line_read(arena_t *arena, const Hap__V1__View *view, const char *text) {
    text += strspn(text, " ");
    if (!*text) return (line_t){LINE_COMMAND, cli_command_find(view, "view")};
    const char *rest = text;
    const char *name = word_read(arena, &rest);
    if (!strcasecmp(name, "quit") || !strcasecmp(name, "exit") || !strcasecmp(name, "q")) {
        return (line_t){LINE_QUIT};
    }
    if (strcasecmp(name, "help") == 0 || strcmp(name, "?") == 0) {
        return (line_t){LINE_HELP, cli_command_find(view, word_read(arena, &rest))};
    }
    const cli_command_t *command = cli_command_find(view, name);
    if (!command) {
        name = view->you ? cli_game_of(view)->implied_command(arena, view, text) : NULL;
        if (!name) return (line_t){LINE_UNKNOWN};
        command = cli_command_find(view, name);
        rest = text;
    }
    return (line_t){LINE_COMMAND, command, words_read(arena, rest, command->text_from)};
}

static char *prompt_label(const repl_t *repl, arena_t *arena) {
    const Hap__V1__View *view = repl->feed.view;
    char *label = view->phase;
    if (view_is_in(view, "round") || (view->window && view->window->started))
        label = arena_printf(arena, "round %u", view_own_round(view));
    if (view->paused) return arena_printf(arena, "%s, paused", label);
    int64_t left_ms = timestamp_ms(view->deadline) - feed_now_ms(&repl->feed);
    if (!view->deadline || left_ms > CLOCK_SHOWN_MS || !repl->prompt.is_terminal) return label;
    int seconds = left_ms < 0 ? 0 : (int)((left_ms + 999) / 1000);
    return arena_printf(arena, "%s, %d:%02d", label, seconds / 60, seconds % 60);
}

static void print_help(const Hap__V1__View *view, const cli_command_t *command) {
    if (command) {
        printf("%s %s\n%s.\n", command->name, command->arguments, command->summary);
        if (command->more) puts(command->more);
        return;
    }
    cli_commands_print(view);
    puts("`help COMMAND` says more. An empty line shows the board again; `quit` leaves.");
    show_hint(view);
}

static void run_command(repl_t *repl, arena_t *arena, const line_t *line) {
    problem_t problem;
    int64_t now_ms = feed_now_ms(&repl->feed);
    command_run_t run = {repl->client, arena, &problem, repl->feed.view, now_ms, .in_repl = true};
    run.words = line->words;
    if (cli_command_run(line->command, &run) != STATUS_OK) {
        utf8_make_printable(problem.text);
        print_line(STYLE_BAD, "%s", problem.text);
        return;
    }
    repl->has_left = line->command->leaves_seat;
    if (repl->has_left) {
        puts(line->command->done);
    } else if (line->command->method &&
               client_get_view(run.client, arena, &run.view, &run.now_ms, NULL) == STATUS_OK) {
        repl->feed.awaited_seq = run.view->seq;
    }
}

/* A script cannot see the screen, so its next move waits for the match to ask for one. */
static bool is_too_early(const repl_t *repl, const line_t *line) {
    const Hap__V1__View *view = repl->feed.view;
    if (repl->prompt.is_terminal || !view->you || view->paused) return false;
    bool is_move = line->kind == LINE_COMMAND ? line->command->is_move : line->kind == LINE_UNKNOWN;
    return is_move && (view->n_owed == 0 || view_is_countdown(view));
}

/* Runs a typed line. Returns false, having done nothing, if the line has to wait. */
static bool run_line(repl_t *repl, arena_t *arena, const char *text) {
    const Hap__V1__View *view = repl->feed.view;
    line_t line = line_read(arena, view, text);
    bool is_behind = view->seq < repl->feed.awaited_seq && !repl->feed.is_lost;
    if (is_behind || is_too_early(repl, &line)) return false;
    prompt_accept(&repl->prompt, prompt_label(repl, arena));
    if (line.kind == LINE_COMMAND) run_command(repl, arena, &line);
    if (line.kind == LINE_HELP) print_help(view, line.command);
    if (line.kind == LINE_UNKNOWN) {
        print_line(STYLE_BAD, "That is no move or command. `help` lists them; `say TEXT` chats.");
        show_hint(view);
    }
    repl->has_quit = line.kind == LINE_QUIT;
    return true;
}

static status_t run_once(repl_t *repl, arena_t *arena, problem_t *problem) {
    prompt_t *prompt = &repl->prompt;
    char text[PROMPT_LINE_MAX];
    bool has_line = prompt_peek(prompt, text);
    if (has_line && run_line(repl, arena, text)) return STATUS_OK;
    if (!has_line && prompt->has_ended) {
        repl->has_quit = repl->feed.view->seq >= repl->feed.awaited_seq || repl->feed.is_lost;
        if (repl->has_quit) return STATUS_OK;
    }
    if (!has_line) prompt_show(prompt, prompt_label(repl, arena));
    int input_fd = has_line || prompt->has_ended ? -1 : STDIN_FILENO;
    watch_result_t result = feed_next(&repl->feed, input_fd, TICK_MS, problem);
    if (result == WATCH_INPUT) prompt_read(prompt);
    repl->has_quit = result == WATCH_ENDED;
    return result == WATCH_REFUSED ? STATUS_FAILED_PRECONDITION : STATUS_OK;
}

status_t repl_run(client_t *client, bool *is_over, problem_t *problem) {
    repl_t repl = {.client = client};
    repl.feed.prompt = &repl.prompt;
    catch_interrupts(SA_RESETHAND); /* A second Ctrl-C ends the program even if a call hangs. */
    prompt_init(&repl.prompt);
    arena_t arena = {0};
    status_t status = feed_start(&repl.feed, client, problem);
    while (status == STATUS_OK && !is_interrupted && !repl.has_quit) {
        *is_over = repl.has_left || view_is_over(repl.feed.view);
        if (*is_over) break;
        status = run_once(&repl, &arena, problem);
        arena_reset(&arena);
    }
    arena_fini(&arena);
    feed_fini(&repl.feed);
    prompt_fini(&repl.prompt);
    return status;
}
