#include "common/games/hunt/reopening.h"

#include "common/base/memory.h"
#include "common/games/hunt/offers.h"
#include "common/games/hunt/phases.h"
#include "common/match/events.h"
#include "common/match/phase.h"

/* Open offers are left out. They lapse with the close, and their makers may no longer want them. */
typedef struct {
    hunt_t game;
    submissions_t submitted;
    hunt_draft_result_t draft;
    uint8_t draft_round;

    /* Its buffers only grow, so their sizes are all that is needed of them. */
    hunt_history_t history;

    size_t lines_size;
    uint8_t lines[];
} saved_t;

void *hunt_save_phase(const match_t *match, size_t *size) {
    const hunt_state_t *state = hunt_state(match);
    *size = sizeof(saved_t) + state->lines.size;
    saved_t *saved = memory_new(*size);
    *saved = (saved_t){.game = state->game,
                       .submitted = state->submitted,
                       .draft = state->draft,
                       .draft_round = state->draft_round,
                       .history = *state->history,
                       .lines_size = state->lines.size};
    if (saved->lines_size) memcpy(saved->lines, state->lines.bytes, saved->lines_size);
    return saved;
}

static bool has_submission(const match_t *match, unsigned seat) {
    const submissions_t *submitted = &hunt_state(match)->submitted;
    if (match->phase == &HUNT_PHASE_DRAFT) return submitted->picks[seat] != 0;
    if (match->phase == &HUNT_PHASE_PLACEMENT)
        return submitted->starts[seat].has_square || submitted->starts[seat].has_card;
    return hunt_standing_order(match, seat) != NULL;
}

static void tell_of_submissions(match_t *match, effects_t *effects) {
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!has_submission(match, seat)) continue;
        EVENT(match, effects, seat_bit(seat), "undone", seat, KEY_HUNT_EVENT_SUBMISSION_UNDONE,
              .phase = PHASE_LABEL(match->phase, match->round));
        effects->notified |= seat_bit(seat);
    }
}

/* They stay in the history, since an export must still show the offers that its entries accept. */
static void undo_trades(match_t *match, size_t first, effects_t *effects) {
    const buffer_t *accepted = &hunt_state(match)->history->accepted;
    for (size_t i = first; i < accepted->size / sizeof(offer_t); i++) {
        offer_t *offer = (offer_t *)accepted->data + i;
        if (offer->is_undone) continue;
        offer->is_undone = true;
        params_t *params = PARAMS();
        offer_as_done(match, offer, effects->arena, params);
        audience_t parties = seat_bit(offer->trade.from) | seat_bit(offer->trade.to);
        event_add(match, effects, parties | match_overseers(match), "undone", offer->trade.from,
                  offer_is_gift(offer) ? KEY_HUNT_EVENT_GIFT_UNDONE : KEY_HUNT_EVENT_TRADE_UNDONE,
                  params);
        effects->notified |= parties;
    }
}

static void restore_history(hunt_history_t *history, const hunt_history_t *saved) {
    buffer_t accepted = history->accepted, adjustments = history->adjustments;
    adjustments.size = saved->adjustments.size;
    *history = *saved;
    history->accepted = accepted;
    history->adjustments = adjustments;
}

void hunt_restore_phase(match_t *match, const void *from, effects_t *effects) {
    const saved_t *saved = from;
    hunt_state_t *state = match->state;
    tell_of_submissions(match, effects);
    undo_trades(match, saved->history.accepted.size / sizeof(offer_t), effects);
    offers_undo(match, effects);

    state->game = saved->game;
    state->submitted = saved->submitted;
    state->draft = saved->draft;
    state->draft_round = saved->draft_round;
    restore_history(state->history, &saved->history);
    update_lines_fini(&state->lines);
    if (saved->lines_size)
        state->lines =
            (update_lines_t){memory_dup(saved->lines, saved->lines_size), saved->lines_size};
    for (unsigned seat = 0; seat < match->seat_count; seat++) hunt_renamed(match, seat);
}
