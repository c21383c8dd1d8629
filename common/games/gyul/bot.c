/* A bot draws its whole round in advance, mistakes and pauses too, and draws the same again each
 * time that it is asked. So it needs no memory but its sheet, which shows how far it has got. */
#include "common/games/gyul/bot.h"

#include <string.h>

#include "common/games/gyul/bot_plan.h"

enum {
    UNHURRIED_ROUND_MS = 120000, /* In a shorter round every pause shrinks in proportion. */
    ROUND_USED_PERCENT = 85,     /* The last answer comes within this much of any round. */
};

static int64_t plan_after_ms(const bot_plan_t *plan, size_t step) {
    int64_t after_ms = 0;
    for (size_t i = 0; i <= step; i++) after_ms += plan->steps[i].think_ms;
    return after_ms;
}

static int64_t plan_due_ms(const bot_plan_t *plan, size_t step, int64_t round_ms) {
    int64_t span_ms = plan_after_ms(plan, plan->count - 1) * 100 / ROUND_USED_PERCENT;
    if (span_ms < UNHURRIED_ROUND_MS) span_ms = UNHURRIED_ROUND_MS;
    int64_t after_ms = plan_after_ms(plan, step);
    return round_ms >= span_ms ? after_ms : after_ms * round_ms / span_ms;
}

static entry_t *start_round(arena_t *arena, uint32_t round) {
    Hap__V1__StartRoundRequest *request = MESSAGE_NEW(arena, hap__v1__start_round_request);
    request->round = round;
    return BOT_ENTRY(arena, START_ROUND, start_round, request);
}

bot_move_t gyul_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random) {
    const Hap__V1__View *view = situation->view;
    const Hap__V1__Window *window = view->window;
    if (window && window->finished) return (bot_move_t){0};
    if (window && !window->started) return (bot_move_t){.entry = start_round(arena, window->round)};

    gyul_board_t board;
    if (!view->sheet || view->sheet->closed ||
        gyul_board_parse(&board, view->symbols, view->n_symbols, NULL) != STATUS_OK)
        return (bot_move_t){0};
    /* A window is one phase, so each of its rounds needs draws of its own. */
    uint32_t round = window ? window->round : view->round;
    random_t draws;
    random_init(&draws, &random->key, round, PURPOSE_BOT, 0);
    bot_plan_t plan = bot_plan_draw(&board, situation->kind, &draws);
    /* Without verdicts it never learns that its GYUL was wrong. */
    if (view->settings->gyul_rules->verdicts_at_end) plan.count = plan.first_gyul + 1;
    /* The sheet may also hold the answers of a player whose seat the bot has taken. */
    size_t step = 0;
    for (size_t i = 0; i < view->sheet->n_verdicts && step < plan.count; i++)
        step += strcmp(view->sheet->verdicts[i]->answer,
                       gyul_answer_text(plan.steps[step].answer).text) == 0;
    if (step >= plan.count) return (bot_move_t){0};

    int64_t started_ms = window ? timestamp_ms(window->started) : situation->opened_ms;
    int64_t due_ms =
        started_ms + plan_due_ms(&plan, step, timestamp_ms(view->deadline) - started_ms);
    if (situation->now_ms < due_ms) return (bot_move_t){.wake_ms = due_ms};
    return (bot_move_t){
        .entry = bot_answer(arena, round, gyul_answer_text(plan.steps[step].answer).text)};
}
