#include "common/games/hunt/score_call.h"

#include "common/match/hunt_table.h"
#include "common/match/phase.h"

static bool runs_update(const match_t *match, const Hap__V1__Entry *entry) {
    if (!match->hunt || match->phase != PHASE_ROUND) return false;
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSED) return true;
    return entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSE_PHASE &&
           phase_expect_named(match, entry->close_phase->phase, entry->close_phase->round, NULL) ==
               STATUS_OK;
}

score_request_t *match_score_request(const match_t *match, const Hap__V1__Entry *entry,
                                     arena_t *arena) {
    if (!runs_update(match, entry)) return NULL;
    hunt_update_t update;
    hunt_update_begin(&update, &match->hunt->game, match->hunt->submitted.orders, NULL);
    return score_call_request(&update.hands, arena);
}

status_t match_score_round(const score_request_t *request, arena_t *arena,
                           score_response_t **response, problem_t *problem) {
    return score_call_answer(request, haps_choose, arena, response, problem);
}
