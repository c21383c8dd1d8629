#include "common/match/events.h"

#include "common/base/message.h"
#include "common/match/access.h"

Hap__V1__Event *event_add(match_t *match, effects_t *effects, audience_t audience, const char *kind,
                          unsigned seat, phrase_key_t key, params_t *params) {
    for (unsigned i = 0; i < match->seat_count; i++)
        if (audience & seat_bit(i)) match->seats[i].seq++;
    if (audience & ONLOOKERS) match->onlooker_seq++;
    if (!effects->wants_events) return NULL;

    arena_t *arena = effects->arena;
    uint32_t *seqs = ARENA_ARRAY(arena, uint32_t, match->slot_count + 1);
    for (unsigned i = 0; i < match->seat_count; i++)
        if (audience & seat_bit(i)) seqs[match->seats[i].slot] = match->seats[i].seq;
    if (audience & ONLOOKERS) seqs[match->slot_count] = match->onlooker_seq;

    Hap__V1__Event *event = MESSAGE_NEW(arena, hap__v1__event);
    event->at = timestamp_new(arena, match->now_ms);
    event->kind = (char *)kind;
    event->phase = (char *)match->phase->name;
    event->round = match->round;
    if (seat != NOBODY) params->player = match->seats[seat].name;
    PHRASE_SET(arena, event, key, params);
    if (seat != NOBODY) event->player = (char *)event->params->player;

    match_event_t numbered = {event, seqs, match->slot_count + 1};
    ARENA_PUSH(arena, effects, events, numbered);
    return event;
}

uint32_t event_last_seq(const match_t *match, const viewer_t *viewer) {
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT) return match->onlooker_seq;
    unsigned seat = access_slot_seat(match, viewer->slot);
    return seat == NOBODY ? 0 : match->seats[seat].seq;
}

uint32_t event_seq(const match_event_t *event, const viewer_t *viewer) {
    uint32_t onlookers = event->seq_count - 1;
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT) return event->seqs[onlookers];
    return viewer->slot < onlookers ? event->seqs[viewer->slot] : 0;
}

/* A substitute takes over a seat's game, but not its former player's private messages and mutes. */
static bool is_withheld(const match_t *match, const viewer_t *viewer, const Hap__V1__Event *event) {
    unsigned seat = access_viewer_seat(match, viewer);
    if (seat == NOBODY || event->seq > match->seats[seat].inherited_seq) return false;
    return (strcmp(event->kind, "chat") == 0 && event->to[0]) || strstr(event->kind, "muted");
}

Hap__V1__Event *event_for_viewer(const match_t *present, const match_event_t *event,
                                 const viewer_t *viewer, arena_t *arena) {
    uint32_t seq = event_seq(event, viewer);
    if (seq == 0) return NULL;
    Hap__V1__Event *copy = arena_copy(arena, event->event, sizeof *copy);
    copy->seq = seq;
    if (is_withheld(present, viewer, copy)) {
        copy->kind = "withheld";
        copy->player = copy->to = "";
        PHRASE_SET(arena, copy, KEY_EVENT_WITHHELD, PARAMS());
    }
    return copy;
}
