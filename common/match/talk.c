#include "common/match/talk.h"

#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/seats.h"

status_t talk_find_other(const match_t *match, unsigned speaker, const char *field,
                         const char *name, unsigned *seat, problem_t *problem) {
    TRY(seats_find(match, field, name, seat, problem));
    if (*seat != speaker) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PLAYER_IS_YOU, .field = field);
}

Hap__V1__Event *talk_send(match_t *match, effects_t *effects, unsigned speaker, unsigned to,
                          const char *kind, phrase_key_t key, params_t *params) {
    audience_t audience = to == NOBODY ? EVERYBODY : seat_bit(speaker) | seat_bit(to);
    if (speaker != NOBODY) audience &= ~people_muting(match, speaker);
    if (to != NOBODY) params->other_player = match->seats[to].name;
    Hap__V1__Event *event = event_add(match, effects, audience, kind, speaker, key, params);
    if (event && to != NOBODY) event->to = (char *)event->params->other_player;
    return event;
}
