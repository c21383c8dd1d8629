/* What the files of Gyul! Hap! share. games/game.h describes the hooks. */
#pragma once

#include "clients/cli/match/show.h"
#include "common/games/gyul/rules/gyul.h"

extern const cli_game_t cli_gyul;
extern const struct bench_game bench_gyul;
extern const cli_command_t sheet_commands[];

show_fn show_gyul_outcome, show_gyul_phase;
adjudicate_fn adjudicate_gyul;
bool recognise_gyul(const Hap__V1__Scenario *scenario);

/* A verdict in words, for the sheet's owner or for others; NULL if it is only a receipt. */
const char *verdict_words(const char *result, bool is_own);
void show_verdicts(Hap__V1__Verdict *const *verdicts, size_t count);
void show_symbols(arena_t *arena, char *const *symbols, size_t count);

/* Such as "Ann 4, Bob -1", or with signs "Ann +4, Bob -1". */
char *scores_text(arena_t *arena, Hap__V1__Standing *const *lines, size_t count, bool with_sign);

/* On everybody's own clock. */
extern const cli_command_t window_commands[];
bool has_window(const Hap__V1__View *view);
const char *window_title(arena_t *arena, const Hap__V1__View *view);
const char *window_hint(const Hap__V1__View *view);
show_fn show_window, show_window_schedule;
void show_window_changes(arena_t *arena, const Hap__V1__View *view,
                         const Hap__V1__WatchResponse *update);

/* "The test round", "Round 2 of 3" or "A tiebreaker". */
const char *gyul_round_title(arena_t *arena, const Hap__V1__View *view, uint32_t round);
