#include "common/games/duel/game.h"

#include "common/games/duel/bot.h"
#include "common/games/duel/calls.h"
#include "common/games/duel/phases.h"
#include "common/games/duel/play.h"
#include "common/games/duel/posts.h"
#include "common/games/duel/record.h"
#include "common/games/duel/settings.h"
#include "common/games/duel/view.h"
#include "common/games/gyul/supplied.h"

static uint32_t rules_version(void) {
    return SHARED_RULES_VERSION;
}

static bot_move_t bot_move(const match_t *match, const bot_situation_t *situation, arena_t *arena) {
    random_t random;
    bot_random(&duel_state(match)->seed, situation, &random);
    return duel_bot_act(arena, situation, &random);
}

const game_t duel_game = {
    .name = "gyul-duel",
    .code = 'd',
    .service = SERVICE_SCORING,
    .rules_version = rules_version,
    .seats_min = DUEL_PLAYERS,
    .seats_max = DUEL_PLAYERS,
    .quick_match_seats = DUEL_PLAYERS,
    /* The rules bound the calls on a board, so that no player can run out. */
    .actions_max = DUEL_CALLS_MAX,
    .talk_bytes_max = 50 * 1000,

    .phases = (const phase_t *const[]){&DUEL_PHASE_BREAK, &DUEL_PHASE_ROUND, NULL},
    .settings = gyul_own_settings,
    .commands = (const handler_t *const[]){duel_call_handlers, NULL},
    .entering = &duel_entering,

    .admit_settings = duel_admit_settings,
    .check_settings = duel_check_settings,
    .state_new = duel_state_new,
    .state_free = duel_state_free,
    .state_size = duel_state_size,
    .start = duel_start,

    .check_close = duel_check_close,
    .refuses_reopening = KEY_DUEL_CALL_NO_REOPENING,
    .close = duel_close,
    .won_by_forfeit = duel_won_by_forfeit,
    .may_act = duel_may_act,
    .readiness = duel_readiness,
    .time_out = duel_time_out,
    .interrupted = duel_interrupted,
    .frozen = duel_frozen,
    .bot_move = bot_move,

    .settings_view = duel_settings_view,
    .public_view = duel_public_view,
    .private_view = duel_private_view,
    .standings = duel_standings,
    .record = &duel_record,
    .posts = &duel_posts,
};
