/* What the files of the duel share. games/game.h describes the hooks. */
#pragma once

#include "clients/cli/match/show.h"

extern const cli_game_t cli_duel;

show_fn show_duel_outcome, show_duel_phase;
bool show_duel_event(const Hap__V1__Event *event, event_context_t context);
adjudicate_fn adjudicate_duel;

/* Prints one line for a judged call. */
void show_duel_call(const char *player, const Hap__V1__Verdict *verdict);
