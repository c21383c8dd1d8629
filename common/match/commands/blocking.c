#include "common/match/commands/blocking.h"

#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/blocks.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/people.h"
#include "common/match/screening.h"
#include "common/match/seats.h"

/* --- Admission ------------------------------------------------------------------------------ */

/* Somebody in the match, as it will be after the command. */
typedef struct {
    player_key_t key;
    const screened_user_t *screened; /* NULL if the lobby did not look them up. */
    uint8_t slot;
} member_t;

typedef struct {
    const screening_t *screening;
    member_t members[MATCH_SEATS_MAX + 1];
    size_t count;
    unsigned given; /* The seat that the command gives to one of them, or NOBODY. */
} roster_t;

/* Only users count, as nobody else can block or be blocked. */
static void add_member(roster_t *roster, const char *user_id, unsigned slot) {
    if (!user_id || !user_is_person(user_id)) return;
    member_t *member = &roster->members[roster->count++];
    *member = (member_t){.key = player_key(user_id), .slot = slot};
    member->screened = screening_find(roster->screening, member->key.text);
}

/* The seat that the command gives to a user, who goes in `user_id`; or NOBODY. */
static unsigned seat_given(const match_t *match, const entry_t *entry, arena_t *arena,
                           const char **user_id) {
    unsigned seat = NOBODY;
    *user_id = entry->user_id;
    if (entry->command_case == COMMAND(JOIN_MATCH)) {
        for (seat = 0; seat < match->seat_count && match->seats[seat].name[0]; seat++) continue;
    } else if (entry->command_case == COMMAND(CLAIM_SEAT) && !match->seats[entry->seat].user_id) {
        seat = entry->seat;
    } else if (entry->command_case == COMMAND(REPLACE_PLAYER) &&
               seats_find(match, "player", entry->replace_player->player, &seat, NULL) ==
                   STATUS_OK) {
        *user_id = seats_platform_user(entry->replace_player->user_id, arena);
    }
    return seat;
}

static void list_members(roster_t *roster, const match_t *match, const entry_t *entry,
                         arena_t *arena) {
    if (entry->command_case == COMMAND(CREATED)) {
        /* A user who makes a match can seat no other, so its host has nobody to block yet. */
        const Hap__V1__CreateMatchRequest *request = entry->created->request;
        for (size_t i = 0; i < request->n_seats && i < MATCH_SEATS_MAX; i++)
            add_member(roster, seats_platform_user(request->seats[i]->user_id, arena), i);
        return;
    }
    const char *newcomer;
    roster->given = seat_given(match, entry, arena, &newcomer);
    for (unsigned i = 0; i < match->seat_count; i++) {
        const seat_t *seat = &match->seats[i];
        add_member(roster, i == roster->given ? newcomer : screening_seat_holder(seat), seat->slot);
    }
    add_member(roster, match->settings.creator, HOST_SLOT);
}

static bool is_among(const member_t *member, char *const *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(keys[i], member->key.text) == 0) return true;
    return false;
}

/* False too if neither has been looked up. */
static bool has_blocked(const member_t *blocker, const member_t *other) {
    if (blocker->screened)
        return is_among(other, blocker->screened->blocked, blocker->screened->n_blocked);
    return other->screened &&
           is_among(blocker, other->screened->blockers, other->screened->n_blockers);
}

/* A list of blockers that was cut down to the match's users says nothing of one who came later. */
static status_t check_complete(const roster_t *roster, problem_t *problem) {
    const screening_t *screening = roster->screening;
    bool is_cut = false;
    for (size_t i = 0; i < screening->n_users; i++)
        is_cut |= screening->users[i]->has_more_blockers;
    for (size_t i = 0; is_cut && i < roster->count; i++) {
        const member_t *member = &roster->members[i];
        if (!member->screened && !is_among(member, screening->compared, screening->n_compared))
            return REFUSE(problem, STATUS_ABORTED, KEY_JOIN_SEATS_CHANGED);
    }
    return STATUS_OK;
}

/* A host keeps out whom they have blocked. At a table that the server has made for whoever comes,
 * a block either way keeps out the later of the two. A newcomer is told of their own block. For
 * another's they get what anybody gets who comes too late, which gives no block away. */
static status_t check_welcome(const roster_t *roster, const match_t *match, const entry_t *entry,
                              problem_t *problem) {
    member_t newcomer = {player_key(entry->user_id)};
    newcomer.screened = screening_find(roster->screening, newcomer.key.text);
    const char *creator = match->settings.creator;
    bool is_servers = creator && !user_is_person(creator) && !user_is_erased(creator);
    bool is_kept_out = false;
    for (const member_t *other = roster->members; other < roster->members + roster->count;
         other++) {
        if (is_servers && has_blocked(&newcomer, other))
            return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_JOIN_BLOCKED);
        is_kept_out |= (is_servers || other->slot == HOST_SLOT) && has_blocked(other, &newcomer);
    }
    if (!is_kept_out) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  entry->command_case == COMMAND(CLAIM_SEAT) ? KEY_CLAIM_USED : KEY_JOIN_STARTED);
}

/* The listener's blocks from now on. One stays as it is if neither user was looked up, or if the
 * other has been erased: erasing oneself is no way to be heard again. */
static audience_t blocked_by(const roster_t *roster, const member_t *listener, audience_t slots) {
    for (size_t i = 0; i < roster->count; i++) {
        const member_t *other = &roster->members[i];
        if (listener->screened || other->screened) slots &= ~seat_bit(other->slot);
        if (has_blocked(listener, other)) slots |= seat_bit(other->slot);
    }
    return slots;
}

/* An unmute lasts until the listener blocks that user again, or another person takes the seat. */
static audience_t unmutes_ended(const roster_t *roster, const match_t *match,
                                const member_t *listener) {
    audience_t slots = 0;
    if (roster->given < match->seat_count) slots = seat_bit(match->seats[roster->given].slot);
    for (size_t i = 0; listener->screened && i < roster->count; i++)
        if (strcmp(roster->members[i].key.text, roster->screening->just_blocked) == 0)
            slots |= seat_bit(roster->members[i].slot);
    return slots;
}

static void decide(const roster_t *roster, const match_t *match, entry_t *entry, arena_t *arena) {
    bool is_note = entry->command_case == COMMAND(NOTE_BLOCKS);
    for (const member_t *member = roster->members; member < roster->members + roster->count;
         member++) {
        if (member->slot == HOST_SLOT) continue;
        unsigned seat = access_slot_seat(match, member->slot);
        bool is_new = seat == NOBODY || seat == roster->given;
        audience_t before = is_new ? 0 : blocks_muted_slots(&match->seats[seat]);
        audience_t unmuted_before = is_new ? 0 : match->seats[seat].unmuted;
        audience_t unmuted = unmuted_before & ~unmutes_ended(roster, match, member);
        audience_t blocked = blocked_by(roster, member, before | unmuted);
        unmuted &= blocked;
        audience_t after = blocked & ~unmuted;
        if (is_note && match->seats[seat].block_changes >= BLOCK_CHANGES_MAX) after |= before;
        /* A seat that changes hands loses its blocks, so such a command sets them all again. */
        if (after == before && unmuted == unmuted_before && (is_note || !(after | unmuted)))
            continue;
        Hap__V1__SeatBlocks *blocks = MESSAGE_NEW(arena, hap__v1__seat_blocks);
        blocks->slot = member->slot;
        blocks->blocked_slots = after;
        blocks->unmuted_slots = unmuted;
        if (!entry->blocks) entry->blocks = MESSAGE_NEW(arena, hap__v1__blocks);
        ARENA_PUSH(arena, entry->blocks, seats, blocks);
    }
}

status_t blocking_admit(const match_t *match, entry_t *entry, const match_call_t *call,
                        problem_t *problem) {
    if (!call->caller->screening) return STATUS_OK;
    roster_t roster = {.screening = call->caller->screening, .given = NOBODY};
    list_members(&roster, match, entry, call->arena);
    TRY(check_complete(&roster, problem));

    bool takes_seat =
        entry->command_case == COMMAND(CLAIM_SEAT) || entry->command_case == COMMAND(JOIN_MATCH);
    if (takes_seat && call->caller->role != HAP__V1__ROLE__ROLE_PLATFORM)
        TRY(check_welcome(&roster, match, entry, problem));

    decide(&roster, match, entry, call->arena);
    if (entry->blocks || entry->command_case != COMMAND(NOTE_BLOCKS)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NOTHING_TO_NOTE);
}

/* --- Applying ------------------------------------------------------------------------------- */

void blocking_apply(match_t *match, const Hap__V1__Blocks *blocks, effects_t *effects) {
    for (size_t i = 0; i < blocks->n_seats; i++) {
        unsigned seat = access_slot_seat(match, blocks->seats[i]->slot);
        if (seat == NOBODY) continue;
        seat_t *held = &match->seats[seat];
        audience_t muted_before = people_muted_by(match, seat);
        audience_t blocked_before = blocks_made_by(match, seat);
        held->unmuted = blocks->seats[i]->unmuted_slots;
        held->blocked = blocks->seats[i]->blocked_slots | held->unmuted;
        held->block_changes += held->block_changes < UINT16_MAX;
        /* A block changes the view even where a mute hides its effect, so it has an event too. */
        audience_t muted = people_muted_by(match, seat);
        audience_t changed =
            (muted_before ^ muted) | (blocked_before ^ blocks_made_by(match, seat));
        for (; changed; changed &= changed - 1) {
            unsigned other = __builtin_ctzll(changed);
            bool is_muted = muted & seat_bit(other);
            EVENT(match, effects, seat_bit(seat), is_muted ? "muted" : "unmuted", other,
                  is_muted ? KEY_EVENT_MUTED : KEY_EVENT_UNMUTED);
        }
    }
}

/* All that it does is in the entry's `blocks`. */
static void apply_note(match_t *match, const command_t *command, effects_t *effects) {
    (void)match, (void)command;
    effects->keeps_duties = true;
}

const handler_t blocking_handlers[] = {
    {COMMAND(NOTE_BLOCKS), COMMAND_PLAY | COMMAND_AFTER_END, NULL, apply_note},
    {0},
};
