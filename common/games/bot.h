/* A bot is a pure function from one seat's view to its next command. It keeps nothing between
 * calls, so the same situation gives the same command on any worker and after any crash. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/arena.h"
#include "hap/v1/record.pb-c.h"

typedef enum { BOT_RANDOM, BOT_GREEDY, BOT_KIND_COUNT } bot_kind_t;

enum { BOT_ENTROPY_SIZE = 32 };

/* "random" or "greedy". */
const char *bot_name(bot_kind_t kind);

/* Ignores letter case and outer spaces. */
bool bot_parse(const char *text, bot_kind_t *kind);

/* All that a bot knows. */
typedef struct {
    bot_kind_t kind;
    /* The seat's own view, with its settings. */
    const Hap__V1__View *view;
    /* The same throughout one phase for one seat, and of no use in guessing the seed. */
    uint8_t entropy[BOT_ENTROPY_SIZE];
    /* How many commands the bot has given for this seat in this phase. */
    uint32_t step;
    /* When the phase opened. Only Gyul! Hap! reads the two times. */
    int64_t opened_ms;
    int64_t now_ms;
} bot_situation_t;

typedef struct {
    /* The command to give now, or NULL. Only `command` is set: the caller adds who and when. */
    Hap__V1__Entry *entry;
    /* Without an entry: when to ask again, or 0 if not until the view changes. */
    int64_t wake_ms;
} bot_action_t;

/* Apply the entry and ask again with the new view, until there is none. Ask again when an offer
 * reaches the seat or one of its own is accepted. A bot never says ready: count it as ready. The
 * entry lives in `arena` and may point into the view. */
bot_action_t bot_act(arena_t *arena, const bot_situation_t *situation);
