#pragma once

#include "common/worker/state.h"

/* The worker's `answer_refused` flush. */
void local_answer_refused(flush_t *flush);
