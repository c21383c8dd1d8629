#include "common/match/events.h"

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/clock.h"

Hap__V1__Event *event_add(match_t *match, effects_t *effects, audience_t audience, const char *kind,
                          unsigned seat, phrase_key_t key, params_t *params) {
    for (unsigned i = 0; i < match->seat_count; i++) {
        if (!(audience & seat_bit(i))) continue;
        match->seats[i].seq++;
        match->seats[i].event_ms = match->now_ms;
    }
    if (audience & THE_HOST) {
        match->host_seq++;
        match->host_event_ms = match->now_ms;
    }
    if (audience & SPECTATORS) {
        match->spectator_seq++;
        match->spectator_event_ms = match->now_ms;
    }
    if (!effects->wants_events) return NULL;

    arena_t *arena = effects->arena;
    uint32_t *seqs = ARENA_ARRAY(arena, uint32_t, match->slot_count + 2);
    for (unsigned i = 0; i < match->seat_count; i++)
        if (audience & seat_bit(i)) seqs[match->seats[i].slot] = match->seats[i].seq;
    if (audience & THE_HOST) seqs[match->slot_count] = match->host_seq;
    if (audience & SPECTATORS) seqs[match->slot_count + 1] = match->spectator_seq;

    Hap__V1__Event *event = MESSAGE_NEW(arena, hap__v1__event);
    event->at = timestamp_new(arena, match->now_ms);
    event->kind = (char *)kind;
    event->phase = (char *)match->phase->name;
    event->round = match->round;
    if (seat != NOBODY) params->player = match->seats[seat].name;
    PHRASE_SET(arena, event, key, params);
    if (seat != NOBODY) event->player = (char *)event->params->player;

    match_event_t numbered = {event, seqs, match->slot_count + 2};
    ARENA_PUSH(arena, effects, events, numbered);
    return event;
}

void event_add_deadline(const match_t *match, effects_t *effects, Hap__V1__Event *event) {
    if (event) event->deadline = timestamp_new(effects->arena, clock_deadline_ms(match, NOBODY));
}

uint32_t event_last_seq(const match_t *match, const viewer_t *viewer) {
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT)
        return access_is_host(viewer) ? match->host_seq : match->spectator_seq;
    unsigned seat = access_slot_seat(match, viewer->slot);
    return seat == NOBODY ? 0 : match->seats[seat].seq;
}

int64_t event_last_ms(const match_t *match, const viewer_t *viewer) {
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT)
        return access_is_host(viewer) ? match->host_event_ms : match->spectator_event_ms;
    unsigned seat = access_slot_seat(match, viewer->slot);
    return seat == NOBODY ? 0 : match->seats[seat].event_ms;
}

void event_withhold_if_personal(Hap__V1__Event *event, arena_t *arena) {
    bool is_private_message = strcmp(event->kind, "chat") == 0 && event->to[0];
    is_private_message |= strcmp(event->kind, "private-chat") == 0;
    bool is_personal = is_private_message ||
                       strcmp(event->key, phrase_key_name(KEY_EVENT_DELETED_PRIVATE)) == 0 ||
                       strstr(event->kind, "muted") || strstr(event->kind, "silenced");
    if (!is_personal) return;
    event->kind = "withheld";
    event->player = event->to = event->message_id = event->cohost = "";
    event->n_members = event->with_host = 0;
    PHRASE_SET(arena, event, KEY_EVENT_WITHHELD, PARAMS());
}
