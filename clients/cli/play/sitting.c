#include "clients/cli/play/sitting.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/match/show.h"
#include "clients/cli/play/feed.h"
#include "clients/cli/play/line.h"
#include "common/base/utf8.h"

enum { TICK_MS = 250, CLOCK_SHOWN_MS = 10 * 60 * 1000 };

typedef struct {
    client_t *client;
    prompt_t prompt;
    feed_t feed;
    uint32_t awaited_seq; /* The next line waits until the screen shows what the last one did. */
    bool has_quit;
    bool has_left; /* Resigned, or left before the start. */
} sitting_t;

static volatile sig_atomic_t is_interrupted;

static void on_signal(int number) {
    /* A second one ends the program at once, should a call be hanging. */
    signal(number, SIG_DFL);
    is_interrupted = true;
}

static char *prompt_label(const sitting_t *sitting, arena_t *arena) {
    const Hap__V1__View *view = sitting->feed.view;
    char *label = view->phase;
    if (view_is_in(view, "round")) label = arena_printf(arena, "round %u", view->round);
    if (view->paused) return arena_printf(arena, "%s, paused", label);
    int64_t left_ms = timestamp_ms(view->deadline) - feed_now_ms(&sitting->feed);
    if (!view->deadline || left_ms > CLOCK_SHOWN_MS || !sitting->prompt.is_terminal) return label;
    int seconds = left_ms < 0 ? 0 : (int)((left_ms + 999) / 1000);
    return arena_printf(arena, "%s, %d:%02d", label, seconds / 60, seconds % 60);
}

static void print_help(const Hap__V1__View *view, const verb_t *verb) {
    if (verb) {
        printf("%s %s\n%s.\n", verb->name, verb->arguments, verb->summary);
        if (verb->more) puts(verb->more);
        return;
    }
    verbs_print(strcmp(view->role, "host") == 0);
    puts("`help order` says more. An empty line shows the board again; `quit` leaves.");
    line_print_hint(view);
}

static void run_verb(sitting_t *sitting, arena_t *arena, const line_t *line) {
    problem_t problem;
    session_t session = {sitting->client, arena, sitting->feed.view, feed_now_ms(&sitting->feed),
                         .is_watching = true};
    if (verb_run(line->verb, &session, line->words, &problem) != STATUS_OK) {
        utf8_make_printable(problem.text);
        print_line(STYLE_BAD, "%s", problem.text);
        return;
    }
    sitting->has_left = line->verb == verb_find("resign") || line->verb == verb_find("leave");
    if (sitting->has_left) {
        puts(line->verb->done);
    } else if (line->verb->method && session_refresh(&session, &problem) == STATUS_OK) {
        sitting->awaited_seq = session.view->seq;
    }
}

/* A script cannot see the screen, so its next move waits for the match to ask for one. */
static bool is_too_early(const sitting_t *sitting, const line_t *line) {
    const Hap__V1__View *view = sitting->feed.view;
    if (sitting->prompt.is_terminal || !view->you || view->paused) return false;
    bool is_move = line->kind == LINE_UNKNOWN;
    static const char *const moves[] = {"pick", "start", "order", "answer", NULL};
    for (size_t i = 0; moves[i] && line->kind == LINE_VERB; i++) {
        is_move |= line->verb == verb_find(moves[i]);
    }
    return is_move && (view->n_owed == 0 || view_is_in(view, "break"));
}

/* Acts on the next line, if there is one and its time has come. */
static bool take_line(sitting_t *sitting, arena_t *arena, const char *text) {
    const Hap__V1__View *view = sitting->feed.view;
    line_t line = line_read(arena, view, text);
    bool is_behind = view->seq < sitting->awaited_seq && !sitting->feed.is_lost;
    if (is_behind || is_too_early(sitting, &line)) return false;
    prompt_accept(&sitting->prompt, prompt_label(sitting, arena));
    if (line.kind == LINE_VERB) run_verb(sitting, arena, &line);
    if (line.kind == LINE_HELP) print_help(view, line.verb);
    if (line.kind == LINE_UNKNOWN) {
        print_line(STYLE_BAD, "That is no move or command. `help` lists them; `say TEXT` chats.");
        line_print_hint(view);
    }
    sitting->has_quit = line.kind == LINE_QUIT;
    return true;
}

static status_t take_turn(sitting_t *sitting, arena_t *arena, problem_t *problem) {
    prompt_t *prompt = &sitting->prompt;
    char text[PROMPT_LINE_MAX];
    bool has_line = prompt_peek(prompt, text);
    if (has_line && take_line(sitting, arena, text)) return STATUS_OK;
    if (!has_line && prompt->has_ended) {
        sitting->has_quit =
            sitting->feed.view->seq >= sitting->awaited_seq || sitting->feed.is_lost;
        if (sitting->has_quit) return STATUS_OK;
    }
    if (!has_line) prompt_show(prompt, prompt_label(sitting, arena));
    int input_fd = has_line || prompt->has_ended ? -1 : STDIN_FILENO;
    watch_result_t result = feed_next(&sitting->feed, input_fd, TICK_MS, problem);
    if (result == WATCH_INPUT) prompt_read(prompt);
    sitting->has_quit = result == WATCH_ENDED;
    return result == WATCH_REFUSED ? STATUS_FAILED_PRECONDITION : STATUS_OK;
}

status_t sitting_run(client_t *client, bool *is_over, problem_t *problem) {
    sitting_t sitting = {.client = client};
    sitting.feed.prompt = &sitting.prompt;
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    prompt_init(&sitting.prompt);
    arena_t arena = {0};
    status_t status = feed_start(&sitting.feed, client, problem);
    while (status == STATUS_OK && !is_interrupted && !sitting.has_quit) {
        *is_over = sitting.has_left || view_is_over(sitting.feed.view);
        if (*is_over) break;
        status = take_turn(&sitting, &arena, problem);
        arena_reset(&arena);
    }
    arena_fini(&arena);
    feed_fini(&sitting.feed);
    prompt_fini(&sitting.prompt);
    return status;
}
