#include "common/games/gyul/game.h"

#include "common/games/gyul/answers.h"
#include "common/games/gyul/bot.h"
#include "common/games/gyul/posts.h"
#include "common/games/gyul/record.h"
#include "common/games/gyul/rounds.h"
#include "common/games/gyul/settings.h"
#include "common/games/gyul/state.h"
#include "common/games/gyul/supplied.h"
#include "common/games/gyul/view.h"
#include "common/games/gyul/window.h"

_Static_assert((int)GYUL_PLAYERS_MAX <= (int)MATCH_SEATS_MAX, "a match has room for every player");

static uint32_t rules_version(void) {
    return SHARED_RULES_VERSION;
}

static bool locks_chat(const match_t *match) {
    return gyul_state(match)->settings.lock_chat && match->phase != &GYUL_PHASE_BREAK;
}

static char *variant(const match_t *match) {
    return gyul_state(match)->settings.window_seconds ? "own-clock" : "";
}

static bot_move_t bot_move(const match_t *match, const bot_situation_t *situation, arena_t *arena) {
    random_t random;
    bot_random(&gyul_state(match)->seed, situation, &random);
    /* Every answer that a bot has planned is due by the deadline. */
    bot_situation_t timed = *situation;
    if (gyul_state(match)->bots_hurry) timed.now_ms = match->deadline_ms;
    return gyul_bot_act(arena, &timed, &random);
}

const game_t gyul_game = {
    .name = "gyul-hap",
    .code = 'g',
    .service = SERVICE_SCORING,
    .rules_version = rules_version,
    .seats_min = 1,
    .seats_max = GYUL_PLAYERS_MAX,
    .quick_match_seats = 2,
    .actions_max = 250,
    .talk_bytes_max = 50 * 1000,

    .phases =
        (const phase_t *const[]){&GYUL_PHASE_BREAK, &GYUL_PHASE_ROUND, &GYUL_PHASE_WINDOW, NULL},
    .settings = gyul_own_settings,
    .commands = (const handler_t *const[]){gyul_answer_handlers, gyul_window_handlers, NULL},
    .entering = &gyul_entering,

    .admit_settings = gyul_admit_settings,
    .check_settings = gyul_check_settings,
    .state_new = gyul_state_new,
    .state_free = gyul_state_free,
    .state_size = gyul_state_size,
    .start = gyul_start,

    .check_close = gyul_check_close,
    .refuses_reopening = KEY_GYUL_NO_REOPENING,
    .close = gyul_close,
    .won_by_forfeit = gyul_won_by_forfeit,
    .may_act = gyul_may_act,
    .readiness = gyul_readiness,
    .time_out = gyul_window_end_round,
    .interrupted = gyul_interrupted,
    .locks_chat = locks_chat,
    .frozen = gyul_window_frozen,
    .bot_move = bot_move,

    .settings_view = gyul_settings_view,
    .variant = variant,
    .public_view = gyul_public_view,
    .private_view = gyul_private_view,
    .host_view = gyul_host_view,
    .standings = gyul_standings,
    .record = &gyul_record,
    .posts = &gyul_posts,
};
