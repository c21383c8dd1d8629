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

static uint32_t window_seconds(const match_t *match) {
    return gyul_state(match)->settings.window_seconds;
}

static unsigned window_round_count(const match_t *match) {
    return gyul_state(match)->open.count;
}

const phase_t GYUL_PHASE_WINDOW = {
    .name = "window",
    .label = KEY_GYUL_PHASE_WINDOW,
    .is_numbered = true,
    .seconds = window_seconds,
    .ignores_claims = true,
    .holds = &GYUL_PHASE_ROUND,
    .round_count = window_round_count,
    .hides_progress = true,
    .has_report = true,
    .refuses_ready = KEY_GYUL_CALL_NO_READY_IN_WINDOW,
    .takes_extensions = true,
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
    if (settings->window_seconds)
        state->clocks = memory_new(match->slot_count * sizeof *state->clocks);
    return state;
}

void gyul_rounds_open(gyul_state_t *state, uint32_t first, size_t count) {
    const gyul_settings_t *settings = &state->settings;
    state->open = (gyul_rounds_t){count, memory_new(count * sizeof(gyul_round_t))};
    for (size_t i = 0; i < count; i++) {
        gyul_round_t *round = &state->open.items[i];
        round->number = first + i;
        round->players = state->players;
        round->sheets = memory_new(state->slot_count * sizeof *round->sheets);
        /* A replayed round gets a drawn board, so that the host's later boards keep their rounds.
         */
        size_t index = round->number - settings->skip_test;
        if (state->voids == 0 && index < settings->board_count)
            round->board = settings->boards[index];
        else
            gyul_board_draw(&round->board, &state->seed, round->number, state->voids);
    }
}

void gyul_round_wipe(gyul_round_t *round, unsigned seat) {
    free(round->sheets[seat].marks);
    free(round->sheets[seat].own);
    round->sheets[seat] = (marked_sheet_t){0};
    gyul_message_t *messages = (gyul_message_t *)round->messages.data;
    size_t kept = 0;
    for (size_t i = 0; i < round->messages.size / sizeof *messages; i++) {
        if (messages[i].seat == seat)
            free(messages[i].text);
        else
            messages[kept++] = messages[i];
    }
    round->messages.size = kept * sizeof *messages;
}

void gyul_rounds_clear(const gyul_state_t *state, gyul_rounds_t *rounds) {
    for (size_t i = 0; i < rounds->count; i++) {
        gyul_round_t *round = &rounds->items[i];
        for (unsigned seat = 0; seat < state->slot_count; seat++) gyul_round_wipe(round, seat);
        buffer_fini(&round->messages);
        free(round->sheets);
    }
    free(rounds->items);
    *rounds = (gyul_rounds_t){0};
}

void gyul_state_free(void *state) {
    gyul_state_t *self = state;
    gyul_rounds_clear(self, &self->open);
    gyul_rounds_clear(self, &self->closed);
    free(self->clocks);
    free(self->totals);
    free(self->settings.boards);
    free(self);
}

static size_t rounds_size(const gyul_state_t *state, const gyul_rounds_t *rounds) {
    size_t size = rounds->count * sizeof *rounds->items;
    for (size_t i = 0; i < rounds->count; i++) {
        for (size_t seat = 0; seat < state->slot_count; seat++) {
            const marked_sheet_t *sheet = &rounds->items[i].sheets[seat];
            size += sizeof *sheet + sheet->mark_count * sizeof(mark_t);
            if (sheet->own) size += sizeof *sheet->own;
        }
    }
    return size;
}

size_t gyul_state_size(const void *state) {
    const gyul_state_t *self = state;
    size_t each = sizeof *self->totals + (self->clocks ? sizeof *self->clocks : 0);
    return sizeof *self + self->settings.board_count * sizeof *self->settings.boards +
           self->slot_count * each + rounds_size(self, &self->open) +
           rounds_size(self, &self->closed);
}

gyul_round_t *gyul_present(const match_t *match, unsigned seat) {
    const gyul_state_t *state = gyul_state(match);
    size_t index = state->clocks ? state->clocks[seat].ended : 0;
    return gyul_plays(state, seat) && index < state->open.count ? &state->open.items[index] : NULL;
}

const gyul_round_t *gyul_reported(const match_t *match) {
    const gyul_rounds_t *closed = &gyul_state(match)->closed;
    return closed->count ? &closed->items[match->reported_round - closed->items[0].number] : NULL;
}

const gyul_round_t *gyul_public_round(const match_t *match) {
    return match->phase == &GYUL_PHASE_ROUND ? gyul_state(match)->open.items : gyul_reported(match);
}

const gyul_board_t *gyul_board_of(const gyul_round_t *round, unsigned seat) {
    const own_round_t *own = seat == NOBODY ? NULL : round->sheets[seat].own;
    return own ? &own->board : &round->board;
}

bool gyul_is_done(const gyul_state_t *state, unsigned seat) {
    if (!gyul_plays(state, seat)) return true;
    if (state->clocks) return state->clocks[seat].ended == state->open.count;
    return !state->settings.verdicts_at_end && state->open.items[0].sheets[seat].sheet.closed;
}

Hap__V1__Verdict **gyul_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                 arena_t *arena, size_t *count) {
    *count = sheet->mark_count - first;
    Hap__V1__Verdict **verdicts = ARENA_ARRAY(arena, Hap__V1__Verdict *, *count);
    for (size_t i = 0; i < *count; i++) {
        const mark_t *mark = &sheet->marks[first + i];
        verdicts[i] = gyul_verdict_message(mark->answer, mark->verdict, arena);
        verdicts[i]->after_ms = mark->after_ms;
        if (!as_receipts) continue;
        verdicts[i]->result = "received";
        verdicts[i]->points = 0;
    }
    return verdicts;
}
