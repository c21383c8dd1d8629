#include "common/games/duel/state.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/limits.h"

enum { TURN_SECONDS = 15, COUNTDOWN_SECONDS = 10 };

const phase_t DUEL_PHASE_BREAK = {
    .name = "break",
    .label = KEY_DUEL_PHASE_BREAK,
    .is_numbered = true,
    .length = PHASE_LENGTH(countdown),
    .live_seconds = COUNTDOWN_SECONDS,
    .correspondence_seconds = COUNTDOWN_SECONDS,
    .stays_short = true,
    .skips_reminder = true,
};
const phase_t DUEL_PHASE_ROUND = {
    .name = "round",
    .label = KEY_DUEL_PHASE_ROUND,
    .is_numbered = true,
    .length = PHASE_LENGTH(turn),
    .live_seconds = TURN_SECONDS,
    .correspondence_seconds = CORRESPONDENCE_SECONDS,
    .has_turns = true,
    .has_report = true,
    .refuses_ready = KEY_DUEL_CALL_NO_READY,
};

void *duel_state_new(const match_t *match, const void *checked) {
    duel_state_t *state = memory_new(sizeof *state);
    duel_settings_t *settings = &state->settings;
    *settings = *(const duel_settings_t *)checked;
    size_t size = settings->board_count * sizeof *settings->boards;
    settings->boards = size ? memory_dup(settings->boards, size) : NULL;
    state->seed = seed_from_text(match->settings.seed);
    state->winner = NOBODY;
    return state;
}

void duel_state_free(void *state) {
    duel_state_t *self = state;
    free(self->settings.boards);
    free(self);
}

size_t duel_state_size(const void *state) {
    const duel_state_t *self = state;
    return sizeof *self + self->settings.board_count * sizeof *self->settings.boards;
}
