#include "common/match/talk.h"

#include "common/match/events.h"
#include "common/match/hunt_table.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/text.h"

uint32_t talk_bytes_max(const match_t *match) {
    return match->game == GAME_HUNT ? HUNT_TALK_BYTES_MAX : GYUL_TALK_BYTES_MAX;
}

void talk_hand_over(match_t *match, unsigned index) {
    seat_t *seat = &match->seats[index];
    uint32_t spent_max = talk_bytes_max(match) - FRESH_TALK_BYTES;
    if (seat->talk.bytes > spent_max) seat->talk.bytes = spent_max;
    seat->talk.in_phase = 0;
    seat->muted_slots = 0;
    for (unsigned other = 0; other < match->seat_count; other++)
        match->seats[other].muted_slots &= ~seat_bit(seat->slot);
}

static status_t find_other(const step_t *step, const char *field, const char *name,
                           unsigned *seat) {
    TRY(seats_find(step->match, field, name, seat, step->problem));
    if (*seat != step->seat) return STATUS_OK;
    return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                       "%s: that is you; name another player", field);
}

/* Sends to the table, or to the player `to`; either way not to those who muted the speaker. */
static Hap__V1__Event *speak(step_t *step, unsigned to, const char *kind, const char *text) {
    const match_t *match = step->match;
    audience_t audience = to == NOBODY ? EVERYBODY : seat_bit(step->seat) | seat_bit(to);
    for (unsigned seat = 0; step->seat != NOBODY && seat < match->seat_count; seat++)
        if (match->seats[seat].muted_slots & seat_bit(match->seats[step->seat].slot))
            audience &= ~seat_bit(seat);
    Hap__V1__Event *event = event_tell(step, audience, kind, step->seat, text);
    if (event && to != NOBODY) event->to = arena_string(step->arena, match->seats[to].name);
    return event;
}

status_t apply_send_chat(step_t *step) {
    const Hap__V1__SendChatRequest *request = step->entry->send_chat;
    if (notation_is_blank(request->text))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT, "text: write 1 to %d characters",
                           CHAT_CHARACTERS_MAX);
    TRY(text_check_lines("text", request->text, CHAT_CHARACTERS_MAX, step->problem));
    unsigned to = NOBODY;
    if (!notation_is_blank(request->to)) {
        if (step->seat == NOBODY)
            return problem_set(step->problem, STATUS_PERMISSION_DENIED,
                               "to: the host writes to the whole table; leave it out");
        TRY(find_other(step, "to", request->to, &to));
    }
    Hap__V1__Event *event = speak(step, to, "chat", "");
    if (event) event->text = request->text;
    return STATUS_OK;
}

status_t apply_mute(step_t *step) {
    const Hap__V1__MuteRequest *request = step->entry->mute;
    seat_t *seats = step->match->seats;
    unsigned other = NOBODY;
    TRY(find_other(step, "player", request->player, &other));
    uint64_t bit = seat_bit(seats[other].slot);
    bool is_muted = (seats[step->seat].muted_slots & bit) != 0;
    if (is_muted != request->unmute) return STATUS_OK;
    seats[step->seat].muted_slots ^= bit;
    event_tell(step, seat_bit(step->seat), is_muted ? "unmuted" : "muted", other,
               is_muted ? "is no longer muted." : "is muted.");
    return STATUS_OK;
}

status_t apply_show_cards(step_t *step) {
    const Hap__V1__ShowCardsRequest *request = step->entry->show_cards;
    const match_t *match = step->match;
    TRY(phase_expect(match, PHASE_ROUND, request->round, step->problem));
    hunt_items_t shown = {0};
    if (request->n_cards == 0)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "cards: name at least one Hap Card from your hand");
    TRY(in_field("cards", hand_parse(request->cards, request->n_cards, &shown.cards, step->problem),
                 step->problem));
    const hand_t *hand = &match->hunt->game.players[step->seat].hand;
    card_t lacking = hand_lacks(hand, &shown.cards);
    if (lacking != CARD_NONE)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "cards: you hold %u of %s, and can show only what you hold",
                           hand->count[lacking], card_name(lacking));
    unsigned to = NOBODY;
    if (!notation_is_blank(request->to)) TRY(find_other(step, "to", request->to, &to));

    const char *text =
        EVENT_TEXT(step, "showed %s to %s in round %u.", hunt_items_text(&shown, step->arena),
                   to == NOBODY ? "the table" : match->seats[to].name, match->round);
    Hap__V1__Event *event = speak(step, to, "shown", text);
    if (event) event->cards = hand_names(&shown.cards, step->arena, &event->n_cards);
    Hap__V1__ShowCardsResponse *reply = step->reply;
    if (reply) reply->seq = match->seats[step->seat].seq;
    return STATUS_OK;
}
