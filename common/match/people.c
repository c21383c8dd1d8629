#include "common/match/people.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/notation.h"
#include "common/match/blocks.h"

void people_note_exit(match_t *match, unsigned seat, exit_reason_t reason) {
    const seat_t *held = &match->seats[seat];
    if (!held->name[0] || held->is_bot || (held->unclaimed && !held->user_id)) return;
    size_t count = ++match->former_count;
    match->formers = memory_resize(match->formers, count * sizeof *match->formers);
    former_t *former = &match->formers[count - 1];
    *former = (former_t){.user_id = held->user_id ? string_dup(held->user_id) : NULL,
                         .generation = held->generation,
                         .person = held->person,
                         .slot = held->slot,
                         .reason = reason,
                         .has_played = match->has_started,
                         .has_forfeited = held->forfeit != STAYS,
                         .was_silenced = held->is_silenced};
    memcpy(former->name, held->name, sizeof former->name);
}

void people_forget_exit(match_t *match, const former_t *former) {
    size_t index = (size_t)(former - match->formers);
    free(former->user_id);
    match->former_count--;
    memmove(&match->formers[index], &match->formers[index + 1],
            (match->former_count - index) * sizeof *former);
}

void people_note_arrival(match_t *match, seat_t *seat) {
    bool is_known = seat->user_id && !match_is_version_1(match);
    const former_t *before = is_known ? people_last_exit(match, seat->user_id) : NULL;
    if (before)
        seat->person = before->person;
    else if (!seat->person)
        seat->person = ++match->person_count;
    if (seat->user_id) seat->is_silenced |= people_is_silenced(match, seat->user_id);
}

bool people_is_silenced(const match_t *match, const char *user_id) {
    const char *creator = match->settings.creator;
    if (creator && strcmp(creator, user_id) == 0) return match->chat.is_host_silenced;
    const former_t *before = people_last_exit(match, user_id);
    return before && before->was_silenced;
}

const former_t *people_last_exit(const match_t *match, const char *user_id) {
    for (size_t i = match->former_count; i-- > 0;)
        if (match->formers[i].user_id && strcmp(match->formers[i].user_id, user_id) == 0)
            return &match->formers[i];
    return NULL;
}

const former_t *people_last_named(const match_t *match, const char *name) {
    for (size_t i = match->former_count; i-- > 0;)
        if (player_name_matches(match->formers[i].name, name)) return &match->formers[i];
    return NULL;
}

const former_t *people_token_holder(const match_t *match, uint32_t slot, uint32_t generation) {
    for (size_t i = 0; i < match->former_count; i++)
        if (match->formers[i].slot == slot && match->formers[i].generation == generation)
            return &match->formers[i];
    return NULL;
}

const former_t *people_starter(const match_t *match, unsigned seat) {
    for (size_t i = 0; i < match->former_count; i++)
        if (match->formers[i].has_played && match->formers[i].slot == match->seats[seat].slot)
            return &match->formers[i];
    return NULL;
}

const char *people_starting_user(const match_t *match, unsigned seat) {
    const former_t *starter = people_starter(match, seat);
    return starter ? starter->user_id : match->seats[seat].user_id;
}

uint16_t people_starting_person(const match_t *match, unsigned seat) {
    const former_t *starter = people_starter(match, seat);
    return starter ? starter->person : match->seats[seat].person;
}

unsigned people_starting_seat(const match_t *match, const char *user_id) {
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const char *starter = people_starting_user(match, seat);
        if (starter && strcmp(starter, user_id) == 0) return seat;
    }
    return NOBODY;
}

bool people_host_plays(const match_t *match) {
    const char *creator = match->settings.creator;
    if (!creator) return false;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const seat_t *held = &match->seats[seat];
        if (held->user_id && strcmp(held->user_id, creator) == 0) return true;
        if (held->claimant && strcmp(held->claimant, creator) == 0) return true;
    }
    return people_starting_seat(match, creator) != NOBODY;
}

/* No bit if the person has no seat just now. */
static audience_t seat_of_person(const match_t *match, uint16_t person) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].person == person) return seat_bit(seat);
    return 0;
}

audience_t people_muted_by(const match_t *match, unsigned seat) {
    audience_t seats = blocks_muted_by(match, seat);
    for (size_t i = 0; i < match->mute_count; i++)
        if (match->mutes[i].listener == match->seats[seat].person)
            seats |= seat_of_person(match, match->mutes[i].speaker);
    return seats;
}

audience_t people_muting(const match_t *match, unsigned seat) {
    audience_t seats = blocks_against(match, match->seats[seat].slot);
    for (size_t i = 0; i < match->mute_count; i++)
        if (match->mutes[i].speaker == match->seats[seat].person)
            seats |= seat_of_person(match, match->mutes[i].listener);
    return seats;
}

void people_switch_mute(match_t *match, unsigned listener, unsigned speaker) {
    bool was_blocked = blocks_muted_by(match, listener) & seat_bit(speaker);
    if (was_blocked) match->seats[listener].unmuted |= seat_bit(match->seats[speaker].slot);
    mute_t mute = {match->seats[listener].person, match->seats[speaker].person};
    for (size_t i = 0; i < match->mute_count; i++) {
        if (match->mutes[i].listener != mute.listener || match->mutes[i].speaker != mute.speaker)
            continue;
        match->mutes[i] = match->mutes[--match->mute_count];
        return;
    }
    if (was_blocked) return;
    match->mutes = memory_resize(match->mutes, (match->mute_count + 1) * sizeof mute);
    match->mutes[match->mute_count++] = mute;
}
