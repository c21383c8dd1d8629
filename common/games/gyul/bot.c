/* A bot draws its whole round in advance, mistakes and pauses too, and draws the same again each
 * time that it is asked. So it needs no verdicts, and no memory but how far it has got. */
#include "common/games/gyul/bot.h"

#include <string.h>

#include "common/games/gyul/rules/gyul.h"

typedef struct {
    uint32_t pause_ms; /* The shortest pause before an answer; the longest is three times this. */
    uint32_t guess_percent;      /* Before each hap and the last GYUL: any three symbols. */
    uint32_t early_gyul_percent; /* Before the last hap. */
} temper_t;

static const temper_t tempers[BOT_KIND_COUNT] = {
    [BOT_RANDOM] = {.pause_ms = 6000, .guess_percent = 45, .early_gyul_percent = 40},
    [BOT_GREEDY] = {.pause_ms = 5000, .guess_percent = 8, .early_gyul_percent = 10},
    [BOT_EXPERT] = {.pause_ms = 2000, .guess_percent = 2, .early_gyul_percent = 3},
};

enum {
    PLAN_MAX = 2 * (GYUL_HAPS_MAX + 1) + 1,
    UNHURRIED_ROUND_MS = 120000, /* In a shorter round every pause shrinks in proportion. */
    ROUND_USED_PERCENT = 85,     /* The last answer comes within this much of any round. */
};

typedef struct {
    size_t count;
    gyul_answer_t answers[PLAN_MAX];
    int64_t after_ms[PLAN_MAX];
} plan_t;

static void plan_add(plan_t *plan, gyul_answer_t answer, uint32_t pause_ms, random_t *random) {
    int64_t before_ms = plan->count ? plan->after_ms[plan->count - 1] : 0;
    plan->after_ms[plan->count] = before_ms + pause_ms + random_below(random, 2 * pause_ms);
    plan->answers[plan->count++] = answer;
}

static gyul_answer_t any_triple(random_t *random) {
    unsigned triple = 0;
    for (int i = 0; i < 3; i++) {
        triple |= 1U << random_bit(random, ((1U << GYUL_SYMBOLS) - 1) & ~triple);
    }
    return (gyul_answer_t)triple;
}

static void plan_draw(plan_t *plan, const gyul_board_t *board, const temper_t *temper,
                      random_t *random) {
    for (uint32_t left = (1U << board->hap_count) - 1;;) {
        if (random_below(random, 100) < temper->guess_percent) {
            plan_add(plan, any_triple(random), temper->pause_ms, random);
        }
        if (!left) break;
        unsigned hap = random_bit(random, left);
        left &= ~(1U << hap);
        if (!left && random_below(random, 100) < temper->early_gyul_percent) {
            plan_add(plan, GYUL_CALL, temper->pause_ms, random);
        }
        plan_add(plan, board->haps[hap], temper->pause_ms, random);
    }
    /* Making sure that nothing is left takes longest. */
    plan_add(plan, GYUL_CALL, temper->pause_ms * 3 / 2, random);
}

static int64_t plan_due_ms(const plan_t *plan, size_t step, int64_t round_ms) {
    int64_t span_ms = plan->after_ms[plan->count - 1] * 100 / ROUND_USED_PERCENT;
    if (span_ms < UNHURRIED_ROUND_MS) span_ms = UNHURRIED_ROUND_MS;
    return round_ms >= span_ms ? plan->after_ms[step] : plan->after_ms[step] * round_ms / span_ms;
}

static bool plays_this_round(const Hap__V1__View *view) {
    if (strcmp(view->phase, "round") != 0 || (view->sheet && view->sheet->closed)) return false;
    for (size_t i = 0; i < view->n_tiebreak; i++) {
        if (strcmp(view->tiebreak[i], view->you->name) == 0) return true;
    }
    return view->n_tiebreak == 0;
}

bot_move_t gyul_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random) {
    const Hap__V1__View *view = situation->view;
    gyul_board_t board;
    if (!plays_this_round(view) ||
        gyul_board_parse(&board, view->symbols, view->n_symbols, NULL) != STATUS_OK) {
        return (bot_move_t){0};
    }
    plan_t plan = {0};
    plan_draw(&plan, &board, &tempers[situation->kind], random);
    if (situation->step >= plan.count) return (bot_move_t){0};

    int64_t round_ms = timestamp_ms(view->deadline) - situation->opened_ms;
    int64_t due_ms = situation->opened_ms + plan_due_ms(&plan, situation->step, round_ms);
    if (situation->now_ms < due_ms) return (bot_move_t){.wake_ms = due_ms};

    Hap__V1__SubmitAnswerRequest *request = MESSAGE_NEW(arena, hap__v1__submit_answer_request);
    request->round = view->round;
    request->text = arena_string(arena, gyul_answer_text(plan.answers[situation->step]).text);
    return (bot_move_t){.entry = BOT_ENTRY(arena, SUBMIT_ANSWER, submit_answer, request)};
}
