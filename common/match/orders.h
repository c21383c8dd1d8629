/* What a Hap Hunt player submits: a tome taken, picks, a start square and orders. */
#pragma once

#include "common/match/hunt_table.h"

/* The order that stands for a seat; NULL if there is none, or outside a round. */
const hunt_order_t *orders_standing(const match_t *match, unsigned seat);

MUST_CHECK status_t orders_preview(const match_t *match, unsigned seat,
                                   const Hap__V1__PreviewOrderRequest *request, arena_t *arena,
                                   Hap__V1__PreviewOrderResponse *reply, problem_t *problem);

MUST_CHECK status_t apply_take_tome(step_t *step);
MUST_CHECK status_t apply_pick_powers(step_t *step);
MUST_CHECK status_t apply_choose_start(step_t *step);
MUST_CHECK status_t apply_submit_order(step_t *step);
MUST_CHECK status_t apply_amend_order(step_t *step);
MUST_CHECK status_t apply_withdraw_order(step_t *step);
