#include "common/match/describe.h"

#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/seats.h"
#include "common/match/text.h"

Hap__V1__Person *describe_person(const char *name, const char *user_id, const keys_t *keys,
                                 arena_t *arena) {
    Hap__V1__Person *person = MESSAGE_NEW(arena, hap__v1__person);
    person->name = text_or_empty(name);
    person->user_id = user_platform_id(user_id);
    if (user_id && user_is_person(user_id))
        person->player_id = player_id_of(keys, player_key(user_id).text, arena);
    return person;
}

Hap__V1__Person *describe_seat(const match_t *match, unsigned seat, const keys_t *keys,
                               arena_t *arena) {
    const seat_t *held = &match->seats[seat];
    Hap__V1__Person *person = describe_person(held->name, held->user_id, keys, arena);
    if (held->is_bot) person->bot = seats_bot_name(held->bot_kind);
    return person;
}

char *describe_state(const match_t *match) {
    return match_is_in_play(match) ? "running" : (char *)match->phase->name;
}

static void add_departure(Hap__V1__WebhookData *data, const Hap__V1__Person *person,
                          exit_reason_t reason, arena_t *arena) {
    Hap__V1__Departure *departure = MESSAGE_NEW(arena, hap__v1__departure);
    departure->name = person->name;
    departure->user_id = person->user_id;
    departure->player_id = person->player_id;
    departure->reason = result_reason_name(reason);
    ARENA_PUSH(arena, data, departures, departure);
}

static void add_people(const match_t *match, const keys_t *keys, Hap__V1__WebhookData *data,
                       arena_t *arena) {
    for (size_t i = 0; i < match->former_count; i++) {
        const former_t *former = &match->formers[i];
        if (former->has_played)
            add_departure(data, describe_person(former->name, former->user_id, keys, arena),
                          former->reason, arena);
    }
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        seat_t *held = &match->seats[seat];
        ARENA_PUSH(arena, data, players, held->name);
        if (!held->name[0]) continue;
        Hap__V1__Person *person = describe_seat(match, seat, keys, arena);
        ARENA_PUSH(arena, data, seats, person);
        if (held->is_bot) continue;
        if (held->forfeit && held->forfeited_by == held->person)
            add_departure(data, person, held->forfeit, arena);
        if (match_is_in_play(match) && !phase_seat_is_ready(match, seat))
            ARENA_PUSH(arena, data, waiting_for, person);
    }
}

/* A rated result goes to whoever began in the seat (G8). Any other is that of the last person who
 * played there, even if a bot has played on for them. */
static const char *user_of_result(const match_t *match, unsigned seat) {
    const seat_t *held = &match->seats[seat];
    if (match->unrated == RATED) return people_starting_user(match, seat);
    for (size_t i = match->former_count; held->is_bot && i-- > 0;)
        if (match->formers[i].has_played && match->formers[i].slot == held->slot)
            return match->formers[i].user_id;
    return held->user_id;
}

static void add_standings(const match_t *match, Hap__V1__WebhookData *data, arena_t *arena) {
    data->standings = result_final_standings(match, arena, &data->n_standings);
    for (size_t i = 0; i < data->n_standings; i++)
        for (unsigned seat = 0; seat < match->seat_count; seat++)
            if (strcmp(data->standings[i]->name, match->seats[seat].name) == 0)
                data->standings[i]->user_id = user_platform_id(user_of_result(match, seat));
}

static void add_origin(const match_t *match, const keys_t *keys, Hap__V1__WebhookData *data,
                       arena_t *arena) {
    const char *creator = match->settings.creator;
    if (!creator) {
        data->origin = "key";
    } else if (strcmp(creator, QUEUE_CREATOR) == 0) {
        data->origin = "queue";
    } else if (strncmp(creator, REMATCH_CREATOR, strlen(REMATCH_CREATOR)) == 0) {
        data->origin = "rematch";
        data->rematch_of = (char *)creator + strlen(REMATCH_CREATOR);
    } else {
        unsigned seat = people_starting_seat(match, creator);
        const former_t *starter = seat == NOBODY ? NULL : people_starter(match, seat);
        const char *name = starter ? starter->name : seat == NOBODY ? "" : match->seats[seat].name;
        data->origin = "user";
        data->creator = describe_person(name, creator, keys, arena);
    }
}

Hap__V1__WebhookData *describe_match(const match_t *match, const keys_t *keys, arena_t *arena) {
    Hap__V1__WebhookData *data = MESSAGE_NEW(arena, hap__v1__webhook_data);
    data->match_id = (char *)match->id;
    data->game = (char *)match->game->name;
    data->title = text_or_empty(match->settings.title);
    data->pace = match_pace(match);
    data->state = describe_state(match);
    data->phase = (char *)match->phase->name;
    data->round = match->round;
    data->deadline = timestamp_new(arena, clock_deadline_ms(match, NOBODY));
    data->paused = match->paused_ms != 0;
    data->created = timestamp_new(arena, match->created_ms);
    if (match_is_over(match)) data->ended = timestamp_new(arena, match->opened_ms);
    data->rated = match->unrated == RATED;
    data->unrated_reason = rating_reason_name(match->unrated);
    for (uint32_t i = 0; i < match->settings.label_count; i++)
        ARENA_PUSH(arena, data, metadata, &match->settings.labels[i]);
    add_origin(match, keys, data, arena);
    add_people(match, keys, data, arena);
    add_standings(match, data, arena);
    return data;
}
