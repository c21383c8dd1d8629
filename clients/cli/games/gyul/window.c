/* Gyul! Hap! on everybody's own clock: starting a round, and what a window shows. */
#include <stdio.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/games/gyul/gyul.h"
#include "clients/cli/match/local_time.h"
#include "common/base/memory.h"

bool has_window(const Hap__V1__View *view) {
    const Hap__V1__Settings *settings = view->settings;
    return settings && settings->gyul_rules && settings->gyul_rules->window_seconds;
}

static status_t fill_start(command_run_t *run) {
    Hap__V1__StartRoundRequest *request = run->request;
    request->round = view_own_round(run->view);
    if (run->words.count == 0 || word_number(run->words.at[0], &request->round)) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Give a round's number, or none.");
}

static status_t print_start_reply(command_run_t *run) {
    Hap__V1__StartRoundResponse *reply = run->reply;
    int64_t deadline_ms = timestamp_ms(reply->deadline);
    /* It is not the phase's deadline, as which it would be printed next. */
    reply->deadline = NULL;
    if (run->in_repl) return STATUS_OK;
    uint32_t round = ((const Hap__V1__StartRoundRequest *)run->request)->round;
    /* Our idea of the server's time may be a little behind, and the time left is rounded up. */
    int64_t left_ms = deadline_ms - run->now_ms;
    int64_t length_ms = run->view->settings->phase_lengths->round * INT64_C(1000);
    print_line(STYLE_BOLD, "%s: your time is up in %s, at %s.",
               gyul_round_title(run->arena, run->view, round),
               time_left_text(run->arena, left_ms < length_ms ? left_ms : length_ms),
               local_time_text(run->arena, deadline_ms, run->now_ms));
    show_symbols(run->arena, reply->symbols, reply->n_symbols);
    return STATUS_OK;
}

const cli_command_t window_commands[] = {
    {"start-round", "[ROUND]", "On your own clock: see your next board, and start",
     "GyulService/StartRound", .words_max = 1, .is_move = true, .fill = fill_start,
     .print = print_start_reply,
     .more =
         "Your time runs from now on, even if you leave. `start-round 1` skips the test round,\n"
         "or ends it."},
    {0},
};

const char *window_title(arena_t *arena, const Hap__V1__View *view) {
    if (view->window && view->window->started)
        return gyul_round_title(arena, view, view->window->round);
    return has_window(view) && view->round > view->settings->gyul_rules->rounds
               ? "A tiebreaker's window"
               : "The window";
}

const char *window_hint(const Hap__V1__View *view) {
    if (view->window->finished) return "The result comes when the window closes. `quit` leaves.";
    if (view->paused) return "The match is paused. `start-round` works once the host resumes it.";
    if (view->window->round == 0)
        return "Type `start-round` for the test round, or `start-round 1` to skip it.";
    return "Type `start-round` to see the board. Your time then runs.";
}

static void show_progress(arena_t *arena, const Hap__V1__Window *window) {
    static const char *const states[][2] = {
        {"finished", "Finished"}, {"playing", "Begun"}, {"waiting", "Not begun"}};
    for (size_t state = 0; state < COUNT_OF(states); state++) {
        words_t names = {0};
        for (size_t i = 0; i < window->n_progress; i++)
            if (strcmp(window->progress[i]->state, states[state][0]) == 0)
                words_push(arena, &names, window->progress[i]->name);
        if (names.count)
            print_line(STYLE_PLAIN, "%s: %s", states[state][1],
                       list_text(arena, names.at, names.count, ", "));
    }
}

void show_window(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__Window *window = view->window;
    show_progress(arena, window);
    for (size_t i = 0; i < window->n_played && !window->started; i++) {
        const Hap__V1__OwnRound *played = window->played[i];
        const char *title = gyul_round_title(arena, view, played->round);
        if (view->settings && view->settings->gyul_rules->verdicts_at_end)
            print_line(STYLE_PLAIN, "%s: %s", title,
                       count_text(arena, played->sheet->n_verdicts, "answer"));
        else
            print_line(STYLE_PLAIN, "%s: %+d", title, played->sheet->points);
    }
    if (window->replay)
        print_line(STYLE_WARNING, "This round was void. Its replay has no part in the bonus.");
    if (window->finished && window->n_played)
        print_line(STYLE_PLAIN,
                   "You have played your rounds. Bonuses come when the window closes.");
}

/* A player's rounds come and go within one phase, so each change shows the view again. */
void show_window_changes(arena_t *arena, const Hap__V1__View *view,
                         const Hap__V1__WatchResponse *update) {
    static char *const kinds[] = {"round-started", "round-ended", "round-void"};
    const Hap__V1__Event *last = NULL;
    for (size_t i = 0; i < update->n_events; i++)
        if (has_text(kinds, COUNT_OF(kinds), update->events[i]->kind)) last = update->events[i];
    if (!last || !view->window) return;
    show_view(arena, view, timestamp_ms(update->now ? update->now : last->at), false);
    show_hint(view);
}

void show_window_schedule(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__GyulRules *rules = view->settings->gyul_rules;
    uint32_t round_seconds = view->settings->phase_lengths->round;
    show_setting("Everybody plays on their own clock, in a window of %s from the match's start.",
                 duration_text(arena, rules->window_seconds));
    show_setting("Each player starts their own rounds, which last %s each.",
                 duration_text(arena, round_seconds));
    show_setting("Tied leaders get another such window for each tiebreaker.");
    if (rules->window_seconds >= (uint64_t)round_seconds * rules->rounds) return;
    char *warning = "The window is shorter than its rounds together. A number alone is seconds; "
                    "for more, give its unit, as in \"24h\".";
    show_warnings(&warning, 1);
}
