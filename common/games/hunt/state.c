#include "common/games/hunt/state.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/limits.h"

#define USUAL_LENGTH(field)                                                                        \
    .length = PHASE_LENGTH(field), .live_seconds = LIVE_SECONDS,                                   \
    .correspondence_seconds = CORRESPONDENCE_SECONDS

const phase_t HUNT_PHASE_PREGAME = {
    .name = "pregame",
    .label = KEY_HUNT_PHASE_PREGAME,
    .is_in_lobby = true,
    USUAL_LENGTH(pregame),
    .trading_seconds = 3 * 60,
};
const phase_t HUNT_PHASE_DRAFT = {
    .name = "draft",
    .label = KEY_HUNT_PHASE_DRAFT,
    .is_numbered = true,
    .is_in_lobby = true,
    USUAL_LENGTH(draft),
    .trading_seconds = 2 * 60,
    .hides_progress = true,
    .has_report = true,
};
const phase_t HUNT_PHASE_PLACEMENT = {
    .name = "placement",
    .label = KEY_HUNT_PHASE_PLACEMENT,
    USUAL_LENGTH(placement),
    .trading_seconds = 2 * 60,
    .has_report = true,
};
const phase_t HUNT_PHASE_ROUND = {
    .name = "round",
    .label = KEY_HUNT_PHASE_ROUND,
    .is_numbered = true,
    USUAL_LENGTH(round),
    .trading_seconds = 5 * 60,
    .has_report = true,
};

void *hunt_state_new(const match_t *match, const void *checked) {
    hunt_state_t *state = memory_new(sizeof *state);
    memcpy(&state->game, checked, sizeof state->game);
    if (match->keeps_history || match->undo) state->history = memory_new(sizeof *state->history);
    return state;
}

void hunt_state_free(void *state) {
    hunt_state_t *self = state;
    if (self->history) buffer_fini(&self->history->accepted);
    if (self->history) buffer_fini(&self->history->adjustments);
    free(self->history);
    free(self->offers);
    free(self->offers_made);
    update_lines_fini(&self->lines);
    free(self);
}

size_t hunt_state_size(const void *state) {
    const hunt_state_t *self = state;
    return sizeof *self + self->offer_count * sizeof *self->offers + self->lines.size +
           (self->offers_made ? sizeof *self->offers_made : 0);
}

const hunt_order_t *hunt_standing_order(const match_t *match, unsigned seat) {
    if (match->phase != &HUNT_PHASE_ROUND) return NULL;
    const hunt_order_t *order = &hunt_state(match)->submitted.orders[seat];
    return order->parts ? order : NULL;
}
