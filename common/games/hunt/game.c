#include "common/games/hunt/game.h"

#include "common/games/hunt/bots/bot.h"
#include "common/games/hunt/commands.h"
#include "common/games/hunt/phases.h"
#include "common/games/hunt/posts.h"
#include "common/games/hunt/record.h"
#include "common/games/hunt/reopening.h"
#include "common/games/hunt/settings.h"
#include "common/games/hunt/state.h"
#include "common/games/hunt/view.h"

static bot_move_t bot_move(const match_t *match, const bot_situation_t *situation, arena_t *arena) {
    /* A view holds the last update's lines encoded, and bots read the public ones. */
    Hap__V1__View view = *situation->view;
    view.last_update =
        update_lines_read(&hunt_state(match)->lines, LINES_PUBLIC, arena, &view.n_last_update);
    bot_situation_t decoded = *situation;
    decoded.view = &view;

    random_t random;
    bot_random(&hunt_state(match)->game.seed, situation, &random);
    bot_move_t move = {.entry = hunt_bot_act(arena, &decoded, &random)};
    if (!move.entry || move.entry->command_case != COMMAND(ACCEPT_TRADE)) return move;

    /* A bot cannot know that the other side no longer holds what it offered. */
    Hap__V1__DeclineTradeRequest *decline = MESSAGE_NEW(arena, hap__v1__decline_trade_request);
    decline->round = move.entry->accept_trade->round;
    decline->offer_id = move.entry->accept_trade->offer_id;
    move.fallback = BOT_ENTRY(arena, DECLINE_TRADE, decline_trade, decline);
    return move;
}

static const reader_t readers[] = {
    {&hap__v1__preview_order_request__descriptor, hunt_preview_order,
     KEY_HUNT_CALL_ONLY_HUNT_HAS_ORDERS},
    {&hap__v1__preview_trade_request__descriptor, hunt_preview_trade},
    {0},
};

const game_t hunt_game = {
    .name = "hap-hunt",
    .code = 'h',
    .service = SERVICE_RESOLVER,
    .rules_version = hunt_rules_version,
    .seats_min = HUNT_PLAYERS_MIN,
    .seats_max = HUNT_PLAYERS_MAX,
    .quick_match_seats = 4,
    .actions_max = 100,
    .talk_bytes_max = 400 * 1000,
    .takes_schedule = true,
    .bots_move_at_once = true,

    .phases = (const phase_t *const[]){&HUNT_PHASE_PREGAME, &HUNT_PHASE_DRAFT,
                                       &HUNT_PHASE_PLACEMENT, &HUNT_PHASE_ROUND, NULL},
    .settings = hunt_own_settings,
    .commands = (const handler_t *const[]){hunt_order_handlers, hunt_trade_handlers,
                                           hunt_adjust_handlers, NULL},
    .reads = readers,
    .entering = &hunt_entering,

    .admit_settings = hunt_admit_settings,
    .check_settings = hunt_check_settings,
    .state_new = hunt_state_new,
    .state_free = hunt_state_free,
    .state_size = hunt_state_size,
    .start = hunt_start_play,

    .check_close = hunt_check_close,
    .resume_check = hunt_resume_check,
    .close = hunt_close,
    .save_phase = hunt_save_phase,
    .restore_phase = hunt_restore_phase,
    .won_by_forfeit = hunt_won_by_forfeit,
    .readiness = hunt_readiness,
    .renamed = hunt_renamed,
    .frozen = hunt_frozen,
    .bot_move = bot_move,

    .settings_view = hunt_settings_view,
    .public_view = hunt_public_view,
    .private_view = hunt_private_view,
    .host_view = hunt_host_view,
    .standings = hunt_standings,
    .record = &hunt_record,
    .posts = &hunt_posts,
};
