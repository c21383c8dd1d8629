/* What a worker does with a new entry, without I/O. It is all in this header because the fuzzers
 * use it too. */
#pragma once

#include "common/games/haps/haps.h"
#include "common/games/hunt/score_call.h"
#include "common/match/commands/dispatch.h"
#include "common/record/format.h"

/* Checks the command, answers its subcall as scoring would, and applies it. */
static inline status_t new_entry_apply(match_t *match, command_t *command, effects_t *effects,
                                       problem_t *problem) {
    TRY(format_check(match, command, problem));
    if (command->subcall.request) {
        score_response_t *response = NULL;
        TRY(score_call_answer((const score_request_t *)command->subcall.request, haps_choose,
                              effects->arena, &response, problem));
        TRY(match_resume_check(match, command, &response->base, problem));
    }
    if (!match_skip_repeat(match, command, effects)) match_apply(match, command, effects);
    return STATUS_OK;
}
