#include "common/games/bot.h"

#include <string.h>

#include "common/base/match_id.h"
#include "common/base/notation.h"
#include "common/games/gyul/bot.h"
#include "common/games/hunt/bots/bot.h"

const char *bot_name(bot_kind_t kind) {
    return kind == BOT_GREEDY ? "greedy" : "random";
}

bool bot_parse(const char *text, bot_kind_t *kind) {
    word_t word = notation_word(text);
    for (bot_kind_t each = 0; each < BOT_KIND_COUNT; each++) {
        if (strcmp(word.text, bot_name(each)) != 0) continue;
        *kind = each;
        return true;
    }
    return false;
}

bot_action_t bot_act(arena_t *arena, const bot_situation_t *situation) {
    const Hap__V1__View *view = situation->view;
    if (!view->you || view->paused) return (bot_action_t){0};

    _Static_assert((int)BOT_ENTROPY_SIZE == (int)SEED_SIZE, "entropy keys a stream");
    seed_t key;
    memcpy(key.bytes, situation->entropy, sizeof key.bytes);
    random_t random;
    random_init(&random, &key, view->round, PURPOSE_BOT, 0);

    if (strcmp(view->game, game_name(GAME_GYUL)) == 0) {
        return gyul_bot_act(arena, situation, &random);
    }
    return (bot_action_t){.entry = hunt_bot_act(arena, situation, &random)};
}
