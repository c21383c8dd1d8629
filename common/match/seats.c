#include "common/match/seats.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/blocks.h"
#include "common/match/channels.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/messages.h"
#include "common/match/people.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/text.h"
#include "common/match/undo.h"

static unsigned seat_named(const seat_t *seats, size_t count, const char *name) {
    for (unsigned seat = 0; seat < count; seat++)
        if (seats[seat].name[0] && player_name_matches(seats[seat].name, name)) return seat;
    return NOBODY;
}

status_t seats_find(const match_t *match, const char *field, const char *name, unsigned *seat,
                    problem_t *problem) {
    *seat = seat_named(match->seats, match->seat_count, name);
    if (*seat != NOBODY) return STATUS_OK;
    char *names[MATCH_SEATS_MAX];
    size_t count = 0;
    for (unsigned i = 0; i < match->seat_count; i++)
        if (match->seats[i].name[0]) names[count++] = match->seats[i].name;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PLAYER_UNKNOWN, .field = field,
                  .text = excerpt(name, NAME_BYTES_MAX).text, .players = names, .n_players = count);
}

status_t seats_check_in_play(const match_t *match, unsigned seat, problem_t *problem) {
    if (!match->seats[seat].is_frozen) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_FREEZE_OUT_OF_PLAY,
                  .player = match->seats[seat].name);
}

unsigned seats_free(const match_t *match) {
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) count += !match->seats[seat].name[0];
    return count;
}

unsigned seats_people(const match_t *match, unsigned except) {
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        count += seat != except && match->seats[seat].name[0] && !match->seats[seat].is_bot;
    return count;
}

status_t seats_admit_user_id(const entry_t *entry, const char *id, problem_t *problem) {
    if (!id[0]) return STATUS_OK;
    if (entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_SEAT_USER_NEEDS_KEY,
                      .field = "userId");
    TRY(text_check_line("userId", id, USER_ID_BYTES_MAX, problem));
    if (strlen(id) <= USER_ID_BYTES_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_TEXT_TOO_MANY_BYTES, .field = "userId",
                  .max = USER_ID_BYTES_MAX);
}

status_t seats_user_of_call(const match_call_t *call, const char **user_id, problem_t *problem) {
    const Hap__Internal__V1__Caller *caller = call->caller;
    const char *named = message_string(call->request, "user_id");
    if (*named && strcmp(seats_platform_user(named, call->arena), caller->user_id) == 0) named = "";
    TRY(user_of_call(caller, named, call->arena, user_id, problem));
    return seats_admit_user_id(&(entry_t){.role = caller->role}, named, problem);
}

status_t seats_read_name(const seat_t *seats, size_t count, unsigned own, const char *text,
                         name_t name, problem_t *problem) {
    name_t copy;
    TRY_FIELD(player_name_copy(text, copy, problem), "name");
    unsigned holder = seat_named(seats, count, copy);
    if (holder != NOBODY && holder != own)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_TAKEN, .field = "name",
                      .player = copy);
    memcpy(name, copy, sizeof copy);
    return STATUS_OK;
}

char *seats_platform_user(const char *id, arena_t *arena) {
    if (!id[0]) return NULL;
    return user_is_erased(id) ? arena_string(arena, id) : user_from_platform_id(id, arena);
}

status_t seats_read_fill(const char *text, fill_t *fill, problem_t *problem) {
    bot_kind_t kind;
    if (seats_read_bot(text, &kind, NULL) == STATUS_OK)
        *fill = FILL_BOTS + kind;
    else if (strcmp(notation_word(text).text, "nobody") == 0)
        *fill = FILL_NOBODY;
    else if (!notation_word(text).text[0])
        *fill = FILL_NEVER;
    else
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_FILL_UNKNOWN, .field = "fillWith",
                      .text = excerpt(text, 40).text);
    return STATUS_OK;
}

char *seats_bot_name(bot_kind_t kind) {
    static char *const names[BOT_KIND_COUNT] = {"random", "greedy", "expert"};
    return names[kind];
}

status_t seats_read_bot(const char *text, bot_kind_t *kind, problem_t *problem) {
    for (*kind = 0; *kind < BOT_KIND_COUNT; ++*kind)
        if (strcmp(notation_word(text).text, seats_bot_name(*kind)) == 0) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_BOT_UNKNOWN, .field = "bot",
                  .text = excerpt(text, 40).text);
}

void seats_name_bot(seat_t *seats, size_t count, unsigned seat) {
    name_t name;
    unsigned number = 1;
    do {
        snprintf(name, sizeof name, BOT_NAME_FORMAT, seats_bot_name(seats[seat].bot_kind),
                 number++);
    } while (seat_named(seats, count, name) != NOBODY);
    memcpy(seats[seat].name, name, sizeof name);
}

void seats_set_user(match_t *match, seat_t *seat, const char *user_id) {
    seat->user_id = user_id && user_id[0] ? string_dup(user_id) : NULL;
    seat->since_ms = match->now_ms;
    if (seat->user_id) match->has_users = true;
    people_note_arrival(match, seat);
}

void seats_hand_over(match_t *match, unsigned seat, exit_reason_t reason, const char *user_id) {
    seat_t *held = &match->seats[seat];
    people_note_exit(match, seat, reason);
    undo_note_exit(match, seat, reason);
    uint16_t person_before = held->person;
    held->person = 0;
    held->is_silenced = false;
    free(held->user_id);
    free(held->claimant);
    held->claimant = NULL;
    blocks_clear_seat(match, seat);
    if (reason == EXIT_ABSENT)
        channels_suspend_seat(match, seat);
    else
        channels_clear_seat(match, seat);
    seats_set_user(match, held, user_id);
    if (held->person != person_before && !match_is_version_1(match)) held->extensions_used = 0;
    held->generation++;
    held->inherited_seq = held->seq;
    held->inherited_messages = (uint32_t)messages_count(match);
    held->is_bot = held->unclaimed = held->ready = held->wants_time = false;
    held->missed = 0;
    held->actions = held->talk.in_phase = 0;

    uint32_t spent_max = match->game->talk_bytes_max - FRESH_TALK_BYTES;
    if (held->talk.bytes > spent_max) held->talk.bytes = spent_max;
}

void seats_hand_to_bot(match_t *match, unsigned seat, exit_reason_t reason, bot_kind_t kind) {
    if (match_is_version_1(match))
        rating_cancel(match, match->has_started ? UNRATED_CHANGED_HANDS : UNRATED_BOT);
    seats_hand_over(match, seat, reason, NULL);
    match->seats[seat].is_bot = true;
    match->seats[seat].bot_kind = kind;
    match->seats[seat].wake_ms = WAKE_UNKNOWN;
}

void seats_give_back(match_t *match, unsigned seat, const seat_t *before) {
    seat_t *held = &match->seats[seat];
    const seat_t *was = &before[seat];
    const former_t *former = people_token_holder(match, was->slot, was->generation);
    held->is_silenced = former ? former->was_silenced : was->is_silenced;
    if (former) people_forget_exit(match, former);

    held->user_id = was->user_id ? string_dup(was->user_id) : NULL;
    held->claimant = was->claimant ? string_dup(was->claimant) : NULL;
    held->person = was->person;
    held->generation = was->generation;
    held->since_ms = was->since_ms;
    held->inherited_seq = was->inherited_seq;
    held->inherited_messages = was->inherited_messages;
    held->is_bot = false;
    held->unclaimed = was->unclaimed;
    held->extensions_used = was->extensions_used;
    if (held->forfeit == EXIT_ABSENT) held->forfeit = was->forfeit;
    blocks_restore_seat(match, seat, before);
    channels_resume_seat(match, seat);
}

bool seats_can_start(const match_t *match, fill_t fill) {
    return fill >= FILL_BOTS || match->seat_count - seats_free(match) >= match->game->seats_min;
}

void seats_start(match_t *match, effects_t *effects, fill_t fill) {
    for (unsigned seat = 0; fill >= FILL_BOTS && seat < match->seat_count; seat++) {
        if (match->seats[seat].name[0]) continue;
        seats_hand_to_bot(match, seat, STAYS, fill - FILL_BOTS);
        seats_name_bot(match->seats, match->seat_count, seat);
    }
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].name[0]) match->seats[count++] = match->seats[seat];
    match->seat_count = count;
    for (unsigned seat = 0; seat < count; seat++) match->seats[seat].since_ms = match->now_ms;
    match->first_phase_of_play = match->phases_opened + 1;
    match->game->start(match, effects);
}

void seats_count_round(match_t *match, effects_t *effects, audience_t missed) {
    /* A rival who closes the round early does not make anybody absent, and a player who is the last
     * one left has won already. Two who go absent in the same round are treated alike. */
    audience_t excused = effects->is_by_playing_host ? missed : 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (result_is_last_left(match, seat)) excused |= missed & seat_bit(seat);

    uint32_t limit = match->settings.replace_after_missed;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        seat_t *held = &match->seats[seat];
        if ((excused & seat_bit(seat)) || held->is_frozen) continue;
        held->missed = (missed & seat_bit(seat)) && !held->is_bot ? held->missed + 1 : 0;
        if (limit == 0 || held->missed < limit) continue;
        result_forfeit(match, seat, EXIT_ABSENT);
        seats_hand_to_bot(match, seat, EXIT_ABSENT, BOT_GREEDY);
        effects->replaced |= seat_bit(seat);
        EVENT(match, effects, EVERYBODY, "replaced", seat, KEY_EVENT_REPLACED_FOR_ABSENCE,
              .count = limit);
    }
}
