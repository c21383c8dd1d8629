#include "common/games/gyul/state.h"

#include <stdlib.h>

#include "common/base/memory.h"

enum { ROUND_SECONDS = 5 * 60, COUNTDOWN_SECONDS = 10 };

const phase_t GYUL_PHASE_BREAK = {
    .name = "break",
    .label = KEY_GYUL_PHASE_BREAK,
    .is_numbered = true,
    .length = PHASE_LENGTH(countdown),
    .live_seconds = COUNTDOWN_SECONDS,
    .correspondence_seconds = COUNTDOWN_SECONDS,
    .stays_short = true,
    .skips_reminder = true,
};
const phase_t GYUL_PHASE_ROUND = {
    .name = "round",
    .label = KEY_GYUL_PHASE_ROUND,
    .is_numbered = true,
    .length = PHASE_LENGTH(round),
    .live_seconds = ROUND_SECONDS,
    .correspondence_seconds = ROUND_SECONDS,
    .hides_progress = true,
    .has_report = true,
    .refuses_ready = KEY_GYUL_CALL_NO_READY_IN_ROUND,
};

void *gyul_state_new(const match_t *match, const void *checked) {
    gyul_state_t *state = memory_new(sizeof *state);
    gyul_settings_t *settings = &state->settings;
    *settings = *(const gyul_settings_t *)checked;
    size_t size = settings->board_count * sizeof *settings->boards;
    settings->boards = size ? memory_dup(settings->boards, size) : NULL;
    state->seed = seed_from_text(match->settings.seed);
    state->slot_count = match->slot_count;
    state->totals = memory_new(match->slot_count * sizeof *state->totals);
    state->present.sheets = memory_new(match->slot_count * sizeof(marked_sheet_t));
    state->last.sheets = memory_new(match->slot_count * sizeof(marked_sheet_t));
    return state;
}

void gyul_round_clear(const gyul_state_t *state, gyul_round_t *round) {
    for (size_t seat = 0; seat < state->slot_count; seat++) {
        free(round->sheets[seat].marks);
        round->sheets[seat] = (marked_sheet_t){0};
    }
    const gyul_message_t *messages = (const gyul_message_t *)round->messages.data;
    for (size_t i = 0; i < round->messages.size / sizeof *messages; i++) free(messages[i].text);
    buffer_fini(&round->messages);
}

void gyul_state_free(void *state) {
    gyul_state_t *self = state;
    gyul_round_clear(self, &self->present);
    gyul_round_clear(self, &self->last);
    free(self->present.sheets);
    free(self->last.sheets);
    free(self->totals);
    free(self->settings.boards);
    free(self);
}

size_t gyul_state_size(const void *state) {
    const gyul_state_t *self = state;
    size_t size = sizeof *self + self->settings.board_count * sizeof *self->settings.boards;
    for (size_t seat = 0; seat < self->slot_count; seat++) {
        size_t marks = self->present.sheets[seat].mark_count + self->last.sheets[seat].mark_count;
        size += sizeof *self->totals + 2 * sizeof(marked_sheet_t) + marks * sizeof(mark_t);
    }
    return size;
}

bool gyul_is_done(const gyul_state_t *state, unsigned seat) {
    if (!gyul_plays(state, seat)) return true;
    return !state->settings.verdicts_at_end && state->present.sheets[seat].sheet.closed;
}

Hap__V1__Verdict **gyul_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                 arena_t *arena, size_t *count) {
    *count = sheet->mark_count - first;
    Hap__V1__Verdict **verdicts = ARENA_ARRAY(arena, Hap__V1__Verdict *, *count);
    for (size_t i = 0; i < *count; i++) {
        const mark_t *mark = &sheet->marks[first + i];
        verdicts[i] = gyul_verdict_message(mark->answer, mark->verdict, arena);
        if (!as_receipts) continue;
        verdicts[i]->result = "received";
        verdicts[i]->points = 0;
    }
    return verdicts;
}
