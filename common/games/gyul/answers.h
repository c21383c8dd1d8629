/* SubmitAnswer. Admission reads the typed text, and the log keeps the answers as they were read. */
#pragma once

#include "common/match/match.h"

extern const handler_t gyul_answer_handlers[];
extern const game_entering_t gyul_entering;

/* Makes the entry the SubmitAnswer that a host has entered, and refuses any other submission. */
MUST_CHECK status_t gyul_entered_answer(const Hap__V1__EnterSubmissionRequest *request,
                                        entry_t *entry, arena_t *arena, problem_t *problem);
