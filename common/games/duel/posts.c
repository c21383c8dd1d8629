#include "common/games/duel/posts.h"

#include "common/games/duel/state.h"

static void introduce(const Hap__V1__View *view, outline_t *out) {
    OUTLINE_ADD(out, LINE_ITEM, KEY_DUEL_POST_BOARDS, .count = view->settings->gyul_rules->rounds,
                .seconds = view->settings->phase_lengths->turn);
    OUTLINE_ADD(out, LINE_ITEM, KEY_DUEL_POST_HOW);
}

/* One line for a whole board. Passes and timeouts are left out of it. */
static void add_calls(Hap__V1__DuelCall *const *calls, size_t count, outline_t *out) {
    params_t *line = PARAMS();
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Verdict *verdict = calls[i]->verdict;
        if (verdict->points == 0) continue;
        ARENA_PUSH(out->arena, line, values,
                   phrase_text(out->arena, KEY_DUEL_POST_CALL,
                               PARAMS(.player = calls[i]->player, .value = verdict->answer,
                                      .points = verdict->points)));
    }
    if (line->n_values)
        outline_add(out, LINE_TEXT, phrase_text(out->arena, KEY_DUEL_POST_CALLS, line));
}

static void result(const Hap__V1__View *view, outline_t *out) {
    const Hap__V1__GyulResult *last = view->last_round;
    add_calls(last->calls, last->n_calls, out);
    if (last->n_missed)
        OUTLINE_ADD(out, LINE_TEXT, KEY_DUEL_POST_MISSED, .values = last->missed,
                    .n_values = last->n_missed);
    for (size_t i = 0; i < last->n_points; i++)
        OUTLINE_ADD(out, LINE_ITEM, KEY_GYUL_POST_POINTS, .player = last->points[i]->name,
                    .points = last->points[i]->score);
}

static void options(const Hap__V1__View *view, outline_t *out) {
    if (!view->duel) return;
    if (view->n_tiebreak)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_TIEBREAK, .players = view->tiebreak,
                    .n_players = view->n_tiebreak);
    add_calls(view->duel->calls, view->duel->n_calls, out);
    if (view->turn[0] && view->n_owed == 0)
        OUTLINE_ADD(out, LINE_TEXT, KEY_EVENT_TURN, .player = view->turn);
    if (!view->you) outline_add(out, LINE_BOARD, NULL);
}

static void board_text(const match_t *match, buffer_t *out) {
    gyul_board_text(&duel_state(match)->present.board, out);
}

const game_posts_t duel_posts = {
    .title = KEY_DUEL_POST_TITLE,
    .introduce = introduce,
    .result = result,
    .options = options,
    .board_text = board_text,
};
