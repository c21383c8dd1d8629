/* How a bot searches a board, as a person would. It spots the haps with the fewest differing traits
 * first, sometimes calls three symbols that only look like a hap, and overlooks some haps until a
 * wrong GYUL sends it back to the board. */
#pragma once

#include "common/games/gyul/rules/answers.h"
#include "common/match/game.h"

/* Each hap and the first GYUL may follow a slip, and there may be a second GYUL. */
enum { BOT_PLAN_MAX = 2 * (GYUL_HAPS_MAX + 1) + 1 };

typedef struct {
    gyul_answer_t answer;
    uint32_t think_ms; /* How long after the step before it the bot gets there. */
} bot_step_t;

typedef struct {
    size_t count;
    size_t first_gyul; /* The steps after this one are a second look, for what it overlooked. */
    bot_step_t steps[BOT_PLAN_MAX];
} bot_plan_t;

/* The plan holds every hap of the board once, and ends with a GYUL. */
bot_plan_t bot_plan_draw(const gyul_board_t *board, bot_kind_t kind, random_t *random);

/* The entry that gives an answer, such as `235` or `GYUL`, in a round. */
entry_t *bot_answer(arena_t *arena, uint32_t round, const char *text);
