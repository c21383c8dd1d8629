#include "common/match/events.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/phase.h"

static char *sentence_about(arena_t *arena, const char *name, const char *text) {
    size_t text_size = strlen(text) + 1;
    char *sentence = arena_alloc(arena, strlen(name) + 1 + text_size);
    char *end = stpcpy(sentence, name);
    *end++ = ' ';
    memcpy(end, text, text_size);
    return sentence;
}

Hap__V1__Event *event_tell(step_t *step, audience_t audience, const char *kind, unsigned seat,
                           const char *text) {
    match_t *match = step->match;
    for (unsigned i = 0; i < match->seat_count; i++)
        if (audience & seat_bit(i)) match->seats[i].seq++;
    if (audience & ONLOOKERS) match->onlooker_seq++;
    if (!step->effects->wants_events) return NULL;

    /* By slot, and the onlookers' last. */
    uint32_t *seqs = ARENA_ARRAY(step->arena, uint32_t, match->slot_count + 1);
    for (unsigned i = 0; i < match->seat_count; i++)
        if (audience & seat_bit(i)) seqs[match->seats[i].slot] = match->seats[i].seq;
    if (audience & ONLOOKERS) seqs[match->slot_count] = match->onlooker_seq;

    Hap__V1__Event *event = MESSAGE_NEW(step->arena, hap__v1__event);
    event->at = timestamp_new(step->arena, step->at_ms);
    event->kind = (char *)kind;
    event->phase = phase_name(match->phase);
    event->round = match->round;
    event->text = (char *)text;
    if (seat != NOBODY) {
        event->player = arena_string(step->arena, match->seats[seat].name);
        event->text = sentence_about(step->arena, event->player, text);
    }
    match_event_t numbered = {event, seqs, match->slot_count + 1};
    ARENA_PUSH(step->arena, step->effects, events, numbered);
    return event;
}

uint32_t match_event_seq(const match_event_t *event, const match_viewer_t *viewer) {
    uint32_t onlookers = event->seq_count - 1;
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT) return event->seqs[onlookers];
    return viewer->slot < onlookers ? event->seqs[viewer->slot] : 0;
}

/* A substitute takes over a seat's game, but not its former player's private life. */
static void withhold_if_inherited(const match_t *match, const match_viewer_t *viewer,
                                  Hap__V1__Event *event) {
    unsigned seat = access_viewer_seat(match, viewer);
    if (seat == NOBODY || event->seq > match->seats[seat].inherited_seq) return;
    bool is_private = strcmp(event->kind, "chat") == 0 && event->to[0];
    if (!is_private && !strstr(event->kind, "muted")) return;
    event->kind = "withheld";
    event->player = event->to = "";
    event->text = "Something private to this seat's former player.";
}

Hap__V1__Event *match_event_for(const match_t *present, const match_event_t *event,
                                const match_viewer_t *viewer, arena_t *arena) {
    uint32_t seq = match_event_seq(event, viewer);
    if (seq == 0) return NULL;
    Hap__V1__Event *copy = arena_copy(arena, event->event, sizeof *copy);
    copy->seq = seq;
    withhold_if_inherited(present, viewer, copy);
    return copy;
}

word_t duration_text(int64_t seconds) {
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{DAY_SECONDS, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    /* The largest unit that is exact, or of which there are enough for rounding not to matter. */
    size_t unit = 0;
    while (units[unit].seconds > 1 && seconds < 5 * units[unit].seconds &&
           (seconds == 0 || seconds % units[unit].seconds != 0))
        unit++;
    int64_t count = (seconds + units[unit].seconds / 2) / units[unit].seconds;
    word_t word;
    snprintf(word.text, sizeof word.text, "%" PRId64 " %s%s", count, units[unit].name,
             count == 1 ? "" : "s");
    return word;
}
