#include "common/games/gyul/posts.h"

#include "common/games/gyul/state.h"

static uint32_t window_seconds(const Hap__V1__View *view) {
    return view->settings->gyul_rules->window_seconds;
}

static void introduce(const Hap__V1__View *view, outline_t *out) {
    OUTLINE_ADD(out, LINE_ITEM, KEY_GYUL_POST_ROUNDS, .count = view->settings->gyul_rules->rounds);
    if (window_seconds(view))
        OUTLINE_ADD(out, LINE_ITEM, KEY_GYUL_POST_WINDOW, .seconds = window_seconds(view));
    OUTLINE_ADD(out, LINE_ITEM, KEY_GYUL_POST_HOW);
}

static void add_verdicts(Hap__V1__Verdict *const *verdicts, size_t count, outline_t *out) {
    char **texts = ARENA_ARRAY(out->arena, char *, count);
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Verdict *verdict = verdicts[i];
        params_t *params =
            PARAMS(.value = verdict->answer, .text = verdict->result, .points = verdict->points);
        bool is_judged = strcmp(verdict->result, "received") != 0;
        texts[i] =
            is_judged ? phrase_text(out->arena, KEY_GYUL_POST_VERDICT, params) : verdict->answer;
    }
    OUTLINE_ADD(out, LINE_TEXT, count ? KEY_GYUL_POST_ANSWERS : KEY_GYUL_POST_NO_ANSWER,
                .values = texts, .n_values = count);
}

static void result(const Hap__V1__View *view, outline_t *out) {
    const Hap__V1__GyulResult *last = view->last_round;
    /* A window's test round may be skipped, so its points compare nobody. */
    if (!view->you && window_seconds(view) && last->round == 0) {
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_TEST);
        return;
    }
    if (!view->you && last->n_fastest)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_FASTEST, .players = last->fastest,
                    .n_players = last->n_fastest);
    /* On their own clocks no two players saw the haps under the same numbers. */
    if (!view->you && !window_seconds(view))
        OUTLINE_ADD(out, LINE_TEXT, last->n_haps ? KEY_GYUL_POST_HAPS : KEY_GYUL_POST_NO_HAP,
                    .values = last->haps, .n_values = last->n_haps);
    for (size_t i = 0; i < last->n_points; i++) {
        const Hap__V1__Standing *line = last->points[i];
        if (!view->you)
            OUTLINE_ADD(out, LINE_ITEM,
                        line->did_not_play ? KEY_GYUL_POST_DID_NOT_PLAY : KEY_GYUL_POST_POINTS,
                        .player = line->name, .points = line->score);
        else if (strcmp(line->name, view->you->name) == 0)
            add_verdicts(last->verdicts, last->n_verdicts, out);
    }
    if (last->n_missed)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_MISSED, .values = last->missed,
                    .n_values = last->n_missed);
}

static void position(const Hap__V1__View *view, outline_t *out) {
    bool is_finished = strcmp(view->phase, PHASE_FINISHED.name) == 0;
    if (!view->you && is_finished && view->last_round && !window_seconds(view))
        outline_add(out, LINE_BOARD, NULL);
    if (view->you && view->last_round && !view->n_symbols)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_SCORE, .points = view->you->score);
}

static void options(const Hap__V1__View *view, outline_t *out) {
    if ((view->window ? view->window->round : view->round) == 0)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_TEST);
    if (view->n_tiebreak)
        OUTLINE_ADD(out, LINE_TEXT, KEY_GYUL_POST_TIEBREAK, .players = view->tiebreak,
                    .n_players = view->n_tiebreak);
    if (!view->you && view->n_symbols) outline_add(out, LINE_BOARD, NULL);
    if (view->sheet && view->sheet->n_verdicts)
        add_verdicts(view->sheet->verdicts, view->sheet->n_verdicts, out);
}

static void board_text(const match_t *match, buffer_t *out) {
    gyul_board_text(&gyul_public_round(match)->board, out);
}

const game_posts_t gyul_posts = {
    .title = KEY_GYUL_POST_TITLE,
    .introduce = introduce,
    .result = result,
    .position = position,
    .options = options,
    .board_text = board_text,
};
