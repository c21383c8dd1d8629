/* Prints the duel's board, its calls and its turns. */
#include <stdio.h>

#include "clients/cli/games/duel/duel.h"
#include "clients/cli/games/gyul/gyul.h"
#include "common/games/duel/rules/call.h"

void show_duel_call(const char *player, const Hap__V1__Verdict *verdict) {
    duel_verdict_t known = DUEL_HAP;
    while (known <= DUEL_TIMED_OUT && strcmp(duel_verdict_name(known), verdict->result) != 0)
        known++;
    if (known > DUEL_TIMED_OUT) {
        print_line(STYLE_PLAIN, "  %s calls %s: %s.", player, verdict->answer, verdict->result);
        return;
    }
    arena_t arena = {0};
    params_t *params =
        PARAMS(.player = player, .value = verdict->answer, .points = verdict->points);
    print_line(STYLE_OF_POINTS(verdict->points), "  %s",
               phrase_text(&arena, duel_verdict_key(known), params));
    arena_fini(&arena);
}

void show_duel_phase(arena_t *arena, const Hap__V1__View *view) {
    if (!view->duel) return;
    show_gyul_phase(arena, view);
    for (size_t i = 0; i < view->duel->n_calls; i++)
        show_duel_call(view->duel->calls[i]->player, view->duel->calls[i]->verdict);
    /* Onlookers get the standings in full. */
    if (view->you)
        print_line(STYLE_PLAIN, "Scores: %s",
                   scores_text(arena, view->standings, view->n_standings, false));
}

void show_duel_outcome(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__GyulResult *result = view->last_round;
    if (!result || (view->duel && view->duel->n_calls)) return;
    putchar('\n');
    print_line(STYLE_BOLD, "Board %u is over", result->round);
    print_line(STYLE_PLAIN, "  Haps: %s", list_text(arena, result->haps, result->n_haps, " "));
    if (result->n_missed) {
        print_line(STYLE_WARNING, "  Nobody called: %s",
                   list_text(arena, result->missed, result->n_missed, " "));
    }
    print_line(STYLE_PLAIN, "  Points: %s",
               scores_text(arena, result->points, result->n_points, true));
}

/* A board that has just been printed has its calls, and says whose turn it is. */
bool show_duel_event(const Hap__V1__Event *event, event_context_t context) {
    bool is_call = strcmp(event->kind, "call") == 0 && event->n_verdicts == 1;
    if (!is_call && strcmp(event->kind, "turn") != 0) return false;
    if (context.is_below_board) return true;
    if (is_call) show_duel_call(event->player, event->verdicts[0]);

    const Hap__V1__View *view = context.view;
    bool is_own = context.in_repl && view->you && strcmp(view->you->name, event->player) == 0;
    if (is_own && event->deadline) {
        int64_t left_ms = timestamp_ms(event->deadline) - timestamp_ms(event->at);
        print_line(STYLE_ACCENT, "%s You have %s.", is_call ? "GYUL, or pass?" : "Your turn.",
                   time_left_text(context.arena, left_ms));
    } else if (!is_call) {
        print_line(STYLE_FAINT, "* %s", event->text);
    }
    return true;
}
