#include "common/games/hunt/rules/ending.h"

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/spaces.h"

enum { LANDMARK_TENTHS = 40 };

bool ending_tome_is_lost(const hunt_player_t *player) {
    for (int space = 1; player->tome && space <= SPACE_COUNT; space++) {
        if (space != SPACE_SHRINE && player->visits[space]) return true;
    }
    return player->gave_tome;
}

static void pay(hunt_t *game, const logger_t *logger, unsigned seat, tenths_t tenths,
                const char *source) {
    game->players[seat].score += tenths;
    if (!logger->log) return;
    line_set_points(
        announce(logger, seat, "end", "gains %s from %s.", tenths_text(tenths).text, source),
        tenths);
}

/* E2, E3. */
static void settle_powers_and_tome(hunt_t *game, const logger_t *logger, unsigned seat) {
    hunt_player_t *player = &game->players[seat];
    bool fails = ending_tome_is_lost(player) || (player->tome && !player->visits[SPACE_SHRINE]);
    player->moe = fails;
    if (fails) {
        announce(logger, seat, "tome", "fails the tome's challenge and gets a MoE.");
    } else if (player->tome) {
        announce(logger, seat, "tome", "meets the tome's challenge.");
    }
    for (power_set_t rest = player->powers; rest;) {
        power_t power = powers_pop(&rest);
        tenths_t tenths = power_end_points(game, seat, power);
        if (tenths && fails) {
            announce(logger, seat, "end", "forfeits the points of %s.", power_name(power));
        } else if (tenths) {
            pay(game, logger, seat, tenths, power_name(power));
        }
    }
}

/* S8. */
static void settle_landmark(hunt_t *game, const logger_t *logger) {
    unsigned most = 0;
    unsigned leader = HUNT_SEAT_NONE;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        unsigned visits = game->players[seat].visits[SPACE_LANDMARK];
        if (visits < most) continue;
        leader = visits > most ? seat : HUNT_SEAT_NONE;
        most = visits;
    }
    if (leader != HUNT_SEAT_NONE) {
        pay(game, logger, leader, LANDMARK_TENTHS, "the most landings on space 8");
    } else if (most > 0) {
        announce(logger, HUNT_SEAT_NONE, "end", "Space 8 is tied, and pays nobody.");
    }
}

/* E4. */
static void give_awards(hunt_t *game, const logger_t *logger) {
    static const char *const tols[] = {"", " and gets a ToL", " and gets two ToLs"};
    tenths_t most = 0;
    tenths_t fewest = INT32_MAX;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        tenths_t score = game->players[seat].score;
        if (score > most) most = score;
        if (score < fewest) fewest = score;
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        hunt_player_t *player = &game->players[seat];
        player->tol = player->score == most ? 1 + powers_extra_tol(game, seat) : 0;
        player->tod = player->score == fewest;
        if (!logger->log) continue;
        const char *tod = player->tol ? " and a ToD" : " and gets a ToD";
        announce(logger, seat, "standing", "finishes on %s%s%s.", tenths_text(player->score).text,
                 tols[player->tol], player->tod ? tod : "");
    }
}

void ending_run(hunt_t *game, const logger_t *logger) {
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        settle_powers_and_tome(game, logger, seat);
    }
    settle_landmark(game, logger);
    give_awards(game, logger);
    game->phase = HUNT_FINISHED;
}
