/* What the files of Hap Hunt share. games/game.h describes the hooks. */
#pragma once

#include "clients/cli/games/hunt/order_text.h"
#include "clients/cli/games/tiles.h"
#include "clients/cli/match/show.h"

status_t print_hunt_rules(command_run_t *run);

extern const cli_command_t hunt_move_commands[], hunt_tome_commands[], hunt_trade_commands[],
    hunt_host_commands[], hunt_adjust_commands[];
extern const struct bench_game bench_hunt;

show_fn show_hunt_outcome, show_hunt_phase, show_hunt_offers;
bool show_hunt_event(const Hap__V1__Event *event, event_context_t context);
void show_hunt_changes(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__WatchResponse *update);
status_t fill_hunt_entered(command_run_t *run);
adjudicate_fn adjudicate_hunt;

/* Prints the board, with the players, the viewer's numbered moves and a key to the spaces. */
void show_board(arena_t *arena, const Hap__V1__View *view);

/* Prints the player's holdings, choices and numbered moves, without the board. */
void show_options(arena_t *arena, const Hap__V1__View *view);

/* Prints every player's holdings and submission, for a host who sees all. */
void show_hands(arena_t *arena, const Hap__V1__View *view);

/* Each prints one line of a player's holdings. */
void show_hand(arena_t *arena, const Hap__V1__Player *player, const char *indent);
void show_powers(arena_t *arena, const Hap__V1__Player *player, const char *indent);

/* Reads items as people spell them. It refuses "card 2" and "movement 2", which people also say of
 * a move card. */
MUST_CHECK status_t read_items(command_run_t *run, words_t words, Hap__V1__Items **items);

void show_offer(arena_t *arena, const Hap__V1__Offer *offer, const Hap__V1__View *view);
void show_power(const Hap__V1__PowerInfo *power, size_t number, bool with_warning);

/* Returns what lies on a square: a card's name, "space 3" or "empty". */
const char *square_contents(arena_t *arena, const Hap__V1__View *view, const char *at);
