#include "common/match/replay.h"

#include <string.h>

#include "common/base/message.h"
#include "common/match/offers.h"
#include "common/match/phase.h"

void replay_init(replay_t *replay, const char *id, Hap__V1__Entry *const *log, size_t count) {
    *replay = (replay_t){.match = match_new(id), .log = log, .count = count};
}

void replay_fini(replay_t *replay) {
    match_destroy(&replay->match);
    arena_fini(&replay->scratch);
    buffer_fini(&replay->trades);
}

/* Notes what the entry, or the close that it may bring, is about to wipe out. */
static void note_before(replay_t *replay, const Hap__V1__Entry *entry) {
    const match_t *match = replay->match;
    if (replay->closed && replay->phase >= PHASE_PLACEMENT) replay->trades.size = 0;
    if (match->phase != replay->phase || match->round != replay->round) {
        replay->phase = match->phase;
        replay->round = match->round;
        replay->first_entry = replay->taken;
        if (match->hunt) replay->opened = match->hunt->game;
    }
    if (!match->hunt) return;
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSED ||
        entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSE_PHASE) {
        replay->submitted = match->hunt->submitted;
        for (unsigned seat = 0; seat < match->seat_count; seat++)
            memcpy(replay->opened.players[seat].name, match->seats[seat].name, NAME_BYTES_MAX + 1);
    }
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_ACCEPT_TRADE) {
        const offer_t *offer = offer_find(match->hunt, entry->seat, entry->accept_trade->offer_id);
        if (offer) buffer_append(&replay->trades, &offer->trade, sizeof offer->trade);
    }
}

static status_t refused(const replay_t *replay, const Hap__V1__Entry *entry, problem_t *problem) {
    const match_t *match = replay->match;
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&hap__v1__entry__descriptor, entry->command_case);
    bool is_seats =
        entry->role == HAP__V1__ROLE__ROLE_SEAT || entry->role == HAP__V1__ROLE__ROLE_BOT;
    const char *name =
        is_seats && entry->seat < match->seat_count ? match->seats[entry->seat].name : "";
    return problem_prefix(problem, STATUS_DATA_LOSS, "entries[%zu] (%s%s%s, in %s) does not replay",
                          replay->taken, field ? field->name : "nothing", *name ? " by " : "", name,
                          phase_text(match->phase, match->round).text);
}

status_t replay_step(replay_t *replay, bool wants_events, problem_t *problem) {
    const Hap__V1__Entry *entry = replay->log[replay->taken];
    uint32_t played = replay->match->phases_played;
    note_before(replay, entry);
    arena_reset(&replay->scratch);
    replay->effects = (match_effects_t){.arena = &replay->scratch, .wants_events = wants_events};
    if (match_apply(replay->match, entry, &replay->effects, problem) != STATUS_OK)
        return refused(replay, entry, problem);
    replay->taken++;
    replay->closed = replay->match->phases_played != played;
    return STATUS_OK;
}

status_t replay_until(replay_t *replay, phase_t phase, uint32_t round, problem_t *problem) {
    uint32_t last = 0;
    while (replay_has_more(replay)) {
        TRY(replay_step(replay, false, problem));
        if (replay->closed && replay->phase == phase && replay->round == round) return STATUS_OK;
        if (replay->closed && replay->phase == PHASE_ROUND) last = replay->round;
    }
    if (last == 0)
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "%s has not been played, and nor has any round",
                           phase_text(phase, round).text);
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "%s has not been played; the last one that has is round %u",
                       phase_text(phase, round).text, last);
}

Hap__V1__Order *replay_submission(const replay_t *replay, unsigned seat, arena_t *arena) {
    const submissions_t *submitted = &replay->submitted;
    if (replay->phase == PHASE_ROUND)
        return hunt_order_message(&replay->opened, &submitted->orders[seat], arena);
    Hap__V1__Order *order = MESSAGE_NEW(arena, hap__v1__order);
    if (replay->phase == PHASE_DRAFT) {
        order->picks = power_names(submitted->picks[seat], arena, &order->n_picks);
        return order->n_picks ? order : NULL;
    }
    const hunt_start_t *start = &submitted->starts[seat];
    if (start->has_square) order->start = square_name(start->square);
    if (start->has_card) order->chosen_card = card_name(start->card);
    return start->has_square || start->has_card ? order : NULL;
}

Hap__V1__Order **replay_orders(const replay_t *replay, arena_t *arena, size_t *count) {
    const match_t *match = replay->match;
    Hap__V1__Order **orders = ARENA_ARRAY(arena, Hap__V1__Order *, match->seat_count);
    *count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__Order *order = replay_submission(replay, seat, arena);
        if (!order) continue;
        order->player = arena_string(arena, match->seats[seat].name);
        orders[(*count)++] = order;
    }
    return orders;
}

const hunt_trade_t *replay_trades(const replay_t *replay, size_t *count) {
    *count = replay->trades.size / sizeof(hunt_trade_t);
    return (const hunt_trade_t *)replay->trades.data;
}

Hap__V1__Trade **replay_trade_messages(const replay_t *replay, arena_t *arena, size_t *count) {
    const hunt_trade_t *trades = replay_trades(replay, count);
    Hap__V1__Trade **messages = ARENA_ARRAY(arena, Hap__V1__Trade *, *count);
    for (size_t i = 0; i < *count; i++) messages[i] = offer_terms(replay->match, &trades[i], arena);
    return messages;
}
