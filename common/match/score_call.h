/* The engine's hands and scores as the messages of ScoringService.ScoreRound. */
#pragma once

#include "common/match/match.h"
#include "common/rules/hunt/scoring.h"

/* Checks the form alone: the engine checks that the scores fit the hands. */
MUST_CHECK status_t score_call_read(const Hap__Internal__V1__ScoreRoundResponse *response,
                                    hunt_scores_t *scores, problem_t *problem);
