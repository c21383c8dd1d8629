/* SubmitAnswer. Admission reads the typed text, and the log keeps the answers as they were read. */
#pragma once

#include "common/match/match.h"

extern const handler_t gyul_answer_handlers[];
extern const game_entering_t gyul_entering;
