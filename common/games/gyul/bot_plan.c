#include "common/games/gyul/bot_plan.h"

#include "common/games/bot.h"

enum { TRAITS = 3 };

typedef struct {
    uint32_t spot_ms;  /* On average, for a hap in which one trait differs. */
    uint32_t check_ms; /* On average, to make sure that no hap is left. */
    uint32_t slip_percent;
    uint32_t overlook_percent[TRAITS + 1]; /* By the number of traits that differ. */
} skill_t;

static const skill_t skills[BOT_KIND_COUNT] = {
    [BOT_RANDOM] = {10000, 18000, 30, {[1] = 8, [2] = 20, [3] = 50}},
    [BOT_GREEDY] = {6000, 10000, 8, {[1] = 1, [2] = 5, [3] = 20}},
    [BOT_EXPERT] = {1800, 3000, 1, {[1] = 0, [2] = 1, [3] = 4}},
};

/* How long a hap takes to spot, beside `spot_ms`, by the number of traits that differ. */
static const uint32_t spot_percent[TRAITS + 1] = {[1] = 100, [2] = 130, [3] = 200};

/* In how many traits three symbols are all different, and in how many two are alike and one is not.
 * They are a hap if there is none of the second sort. */
typedef struct {
    unsigned differing, broken;
} traits_t;

static traits_t traits_of(const gyul_board_t *board, gyul_triple_t triple) {
    traits_t traits = {0};
    for (unsigned trait = 0, weight = 1; trait < TRAITS; trait++, weight *= 3) {
        unsigned values = 0;
        for (unsigned place = 0; place < GYUL_SYMBOLS; place++)
            if (triple >> place & 1) values |= 1U << (board->symbols[place] / weight % 3);
        traits.differing += __builtin_popcount(values) == 3;
        traits.broken += __builtin_popcount(values) == 2;
    }
    return traits;
}

/* From half of the mean to half as much again. */
static uint32_t around(uint32_t mean_ms, random_t *random) {
    return mean_ms / 2 + random_below(random, mean_ms);
}

/* Sometimes adds three symbols that fail to be a hap in only one trait. */
static void maybe_slip(bot_plan_t *plan, const gyul_board_t *board, const skill_t *skill,
                       random_t *random) {
    if (random_below(random, 100) >= skill->slip_percent) return;
    gyul_triple_t near_misses[1U << GYUL_SYMBOLS];
    uint32_t count = 0;
    for (unsigned triple = 0; triple < 1U << GYUL_SYMBOLS; triple++)
        if (__builtin_popcount(triple) == 3 && traits_of(board, triple).broken == 1)
            near_misses[count++] = triple;
    if (count == 0) return;
    gyul_triple_t slip = near_misses[random_below(random, count)];
    plan->steps[plan->count++] = (bot_step_t){slip, around(skill->spot_ms, random)};
}

/* Adds the haps in `haps`, one bit each, with the quickest first. */
static void add_haps(bot_plan_t *plan, const gyul_board_t *board, uint32_t haps,
                     const uint32_t *spot_ms, const skill_t *skill, random_t *random) {
    while (haps) {
        unsigned next = (unsigned)__builtin_ctz(haps);
        for (unsigned i = next; i < board->hap_count; i++)
            if ((haps >> i & 1) && spot_ms[i] < spot_ms[next]) next = i;
        haps &= ~(1U << next);
        maybe_slip(plan, board, skill, random);
        plan->steps[plan->count++] = (bot_step_t){board->haps[next], spot_ms[next]};
    }
}

bot_plan_t bot_plan_draw(const gyul_board_t *board, bot_kind_t kind, random_t *random) {
    const skill_t *skill = &skills[kind];
    uint32_t spot_ms[GYUL_HAPS_MAX] = {0};
    uint32_t seen = 0, overlooked = 0;
    for (unsigned i = 0; i < board->hap_count; i++) {
        unsigned differing = traits_of(board, board->haps[i]).differing;
        spot_ms[i] = around(skill->spot_ms * spot_percent[differing] / 100, random);
        bool is_overlooked = random_below(random, 100) < skill->overlook_percent[differing];
        *(is_overlooked ? &overlooked : &seen) |= 1U << i;
    }

    bot_plan_t plan = {0};
    add_haps(&plan, board, seen, spot_ms, skill, random);
    maybe_slip(&plan, board, skill, random);
    plan.first_gyul = plan.count;
    plan.steps[plan.count++] = (bot_step_t){GYUL_CALL, around(skill->check_ms, random)};
    if (!overlooked) return plan;
    add_haps(&plan, board, overlooked, spot_ms, skill, random);
    plan.steps[plan.count++] = (bot_step_t){GYUL_CALL, around(skill->check_ms, random)};
    return plan;
}

entry_t *bot_answer(arena_t *arena, uint32_t round, const char *text) {
    Hap__V1__SubmitAnswerRequest *request = MESSAGE_NEW(arena, hap__v1__submit_answer_request);
    request->round = round;
    request->text = arena_string(arena, text);
    return BOT_ENTRY(arena, SUBMIT_ANSWER, submit_answer, request);
}
