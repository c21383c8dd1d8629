/* What the files of Gyul! Hap! share. games/game.h describes the hooks. */
#pragma once

#include "clients/cli/match/show.h"
#include "common/games/gyul/rules/gyul.h"

extern const struct bench_game bench_gyul;

show_fn show_gyul_outcome, show_gyul_phase;
adjudicate_fn adjudicate_gyul;
bool recognise_gyul(const Hap__V1__Scenario *scenario);

void show_verdicts(Hap__V1__Verdict *const *verdicts, size_t count);
