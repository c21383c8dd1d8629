/* What the players submit for one phase of Hap Hunt, from a scenario or from mail. Each function
 * warns of whatever the rules will leave out. */
#pragma once

#include "clients/cli/mail/mail.h"
#include "clients/cli/offline/scenario.h"
#include "common/games/hunt/rules/hunt.h"

/* Start with `submissions_t all = {game, output}`. */
typedef struct {
    hunt_t *game;
    adjudication_t *output;
    const Hap__V1__Order *messages[HUNT_PLAYERS_MAX]; /* NULL for those who submitted nothing. */
    source_t sources[HUNT_PLAYERS_MAX];
    hunt_order_t orders[HUNT_PLAYERS_MAX];
    power_set_t picks[HUNT_PLAYERS_MAX];
    hunt_start_t starts[HUNT_PLAYERS_MAX];
    bool is_mail;
    size_t n_trades;
    struct made_trade *trades;
} submissions_t;

/* Makes the entry's trades and reads its orders. `index` is its place among the rounds. */
MUST_CHECK status_t submissions_read_entry(submissions_t *all, const Hap__V1__ScenarioRound *entry,
                                           size_t index, problem_t *problem);

/* The same for mail, in which a line that cannot be read is skipped, and the last order stands. */
void submissions_read_mail(submissions_t *all, const mail_round_t *round);

/* Before the phase closes: warns of illegal picks and starts, and of what it does not ask for. */
void submissions_check(const submissions_t *all);

/* After a round: warns of the orders that its log, from line `first` on, did not follow. */
void submissions_check_log(const submissions_t *all, size_t first);
