/* ScoringService.ScoreRound, by which the resolver has scoring choose an update's haps. */
#pragma once

#include "common/games/hunt/rules/scoring.h"
#include "hap/internal/v1/scoring.pb-c.h"

typedef Hap__Internal__V1__ScoreRoundRequest score_request_t;
typedef Hap__Internal__V1__ScoreRoundResponse score_response_t;

score_request_t *score_call_request(const hunt_hands_t *hands, arena_t *arena);

/* Checks the request, which is input, and answers it with the haps that `choose` picks. */
MUST_CHECK status_t score_call_answer(const score_request_t *request, haps_choose_fn *choose,
                                      arena_t *arena, score_response_t **response,
                                      problem_t *problem);

/* The answer as a log stores it; NULL if it is malformed. Whether it fits is checked later. */
Hap__V1__Decisions *score_call_decisions(const score_response_t *response, arena_t *arena);
