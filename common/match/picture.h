/* SVG pictures to post elsewhere. A colour always comes with its pattern: red is solid, blue
 * striped and green dotted. They hold no script, and name no other file. */
#pragma once

#include "common/match/state.h"

/* The board as everybody may see it. FAILED_PRECONDITION while there is none to show. */
MUST_CHECK status_t picture_of_board(const match_t *match, buffer_t *out, problem_t *problem);

/* The cards of a `shown` event, with who showed them and when. */
void picture_of_shown(const match_t *match, const Hap__V1__Event *shown, buffer_t *out);
