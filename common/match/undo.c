#include "common/match/undo.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"

void undo_enable(match_t *match) {
    assert(!match_exists(match));
    if (!match->undo) match->undo = memory_new(sizeof *match->undo);
}

static void point_fini(const match_t *match, undo_point_t *point) {
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        free(point->seats[seat].user_id);
        free(point->seats[seat].claimant);
    }
    free(point->seats);
    free(point->game);
}

void undo_destroy(match_t *match) {
    for (unsigned i = 0; match->undo && i < match->undo->count; i++)
        point_fini(match, &match->undo->points[i]);
    free(match->undo);
    match->undo = NULL;
}

size_t undo_size(const match_t *match) {
    if (!match->undo) return 0;
    size_t size = sizeof *match->undo;
    for (unsigned i = 0; i < match->undo->count; i++) size += match->undo->points[i].size;
    return size;
}

void undo_save(match_t *match) {
    undo_t *undo = match->undo;
    if (!undo || !match->game->save_phase) return;
    if (undo->count == UNDO_DEPTH) {
        point_fini(match, &undo->points[0]);
        memmove(undo->points, undo->points + 1, --undo->count * sizeof *undo->points);
    }
    size_t seats_size = match->seat_count * sizeof *match->seats;
    undo_point_t *point = &undo->points[undo->count++];
    *point = (undo_point_t){.phase = match->phase,
                            .round = match->round,
                            .reported_phase = match->reported_phase,
                            .reported_round = match->reported_round,
                            .seats = memory_dup(match->seats, seats_size),
                            .is_redone = undo->to_redo > 0};
    undo->to_redo -= point->is_redone;
    for (seat_t *seat = point->seats; seat < point->seats + match->seat_count; seat++) {
        if (seat->user_id) seat->user_id = string_dup(seat->user_id);
        if (seat->claimant) seat->claimant = string_dup(seat->claimant);
    }
    point->game = match->game->save_phase(match, &point->size);
    point->size += seats_size;
}

undo_point_t *undo_last(const match_t *match) {
    undo_t *undo = match->undo;
    return undo && undo->count ? &undo->points[undo->count - 1] : NULL;
}

void undo_note_exit(match_t *match, unsigned seat, exit_reason_t reason) {
    undo_point_t *point = undo_last(match);
    if (point) *(reason == EXIT_ABSENT ? &point->absent : &point->handed_over) |= seat_bit(seat);
}

void undo_note_adjustment(match_t *match, unsigned seat) {
    undo_point_t *point = undo_last(match);
    if (point) point->adjusted |= seat_bit(seat);
}

void undo_finish(match_t *match) {
    undo_point_t *point = undo_last(match);
    audience_t changed = point->absent | point->handed_over;
    point_fini(match, point);
    match->undo->count--;
    match->undo->reopenings++;
    match->undo->to_redo++;
    if (undo_last(match)) undo_last(match)->handed_over |= changed;
}

uint32_t undo_phases_counted(const match_t *match) {
    /* The close that was undone opened one phase, and the reopening another. */
    return match->phases_opened - (match->undo ? 2 * match->undo->reopenings : 0);
}
