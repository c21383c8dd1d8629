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

bool ending_landing_loses_tome(const hunt_player_t *player, unsigned space) {
    return player->tome && space && space != SPACE_SHRINE && !ending_tome_is_lost(player);
}

static bool fails_challenge(const hunt_player_t *player) {
    return ending_tome_is_lost(player) || (player->tome && !player->visits[SPACE_SHRINE]);
}

static void pay(hunt_t *game, const logger_t *logger, unsigned seat, points_t points) {
    game->players[seat].score += points.tenths;
    line_set_points(LOG_PUBLIC(logger, seat, "end", points.line,
                               .points = tenths_as_points(points.tenths), .power = points.power,
                               .space = points.space),
                    points.tenths);
}

/* Judges the tome's challenge, and pays the powers' final points unless it failed (E2, E3). */
static void settle_powers_and_tome(hunt_t *game, const logger_t *logger, unsigned seat) {
    hunt_player_t *player = &game->players[seat];
    if (player->frozen) return;
    bool fails = fails_challenge(player);
    player->moe = fails;
    if (fails) {
        LOG_PUBLIC(logger, seat, "tome", KEY_HUNT_END_TOME_FAILED);
    } else if (player->tome) {
        LOG_PUBLIC(logger, seat, "tome", KEY_HUNT_END_TOME_MET);
    }
    for (power_set_t rest = player->powers; rest;) {
        power_t power = powers_pop(&rest);
        tenths_t tenths = power_end_points(game, seat, power);
        if (tenths && fails) {
            LOG_PUBLIC(logger, seat, "end", KEY_HUNT_END_FORFEIT, .power = power_name(power));
        } else if (tenths) {
            pay(game, logger, seat,
                (points_t){tenths, KEY_HUNT_END_POWER, .power = power_name(power)});
        }
    }
}

/* Pays the one player who landed on space 8 most often (S8). */
static void settle_landmark(hunt_t *game, const logger_t *logger) {
    unsigned most = 0;
    unsigned leader = HUNT_SEAT_NONE;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        unsigned visits = game->players[seat].visits[SPACE_LANDMARK];
        if (visits < most || game->players[seat].frozen) continue;
        leader = visits > most ? seat : HUNT_SEAT_NONE;
        most = visits;
    }
    if (leader != HUNT_SEAT_NONE) {
        pay(game, logger, leader,
            (points_t){LANDMARK_TENTHS, KEY_HUNT_END_MOST_LANDINGS, .space = SPACE_LANDMARK});
    } else if (most > 0) {
        LOG_PUBLIC(logger, HUNT_SEAT_NONE, "end", KEY_HUNT_END_LANDINGS_TIED,
                   .space = SPACE_LANDMARK);
    }
}

/* Gives ToLs for the highest score, and a ToD for the lowest (E4), among those who stayed. Whoever
 * forfeited is last, and gets a ToD too. One player who stays alone has only won (G8). A frozen
 * player gets neither (G9). */
static void give_awards(hunt_t *game, const logger_t *logger) {
    /* By whether the player gets a ToL, and a ToD. */
    static const phrase_key_t keys[2][2] = {{KEY_HUNT_END_SCORE, KEY_HUNT_END_SCORE_TOD},
                                            {KEY_HUNT_END_SCORE_TOL, KEY_HUNT_END_SCORE_TOL_TOD}};
    tenths_t most = 0;
    tenths_t fewest = INT32_MAX;
    unsigned stayed = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (game->players[seat].forfeited || game->players[seat].frozen) continue;
        stayed++;
        tenths_t score = game->players[seat].score;
        if (score > most) most = score;
        if (score < fewest) fewest = score;
    }
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        hunt_player_t *player = &game->players[seat];
        bool wins = !player->forfeited && !player->frozen && player->score == most;
        player->tol = wins ? 1 + powers_extra_tol(game, seat) : 0;
        player->tod =
            !player->frozen && (player->forfeited || (stayed > 1 && player->score == fewest));
        LOG_PUBLIC(logger, seat, "standing", keys[player->tol > 0][player->tod],
                   .points = tenths_as_points(player->score), .count = player->tol);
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

void ending_concede(hunt_t *game) {
    for (hunt_player_t *player = game->players; player < game->players + game->player_count;
         player++)
        if (!player->frozen)
            player->moe = player->forfeited ? fails_challenge(player) : ending_tome_is_lost(player);
    give_awards(game, &(logger_t){NULL, game});
}
