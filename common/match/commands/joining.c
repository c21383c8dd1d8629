/* Getting into a seat, and out of it again before the match starts. */
#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/bans.h"
#include "common/match/claims.h"
#include "common/match/commands/handlers.h"
#include "common/match/commands/naming.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/seats.h"

static char *seat_token(const match_t *match, unsigned seat, const effects_t *effects) {
    return access_token(match, HAP__V1__ROLE__ROLE_SEAT, seat, effects->keys, effects->arena);
}

/* JoinMatch */

static status_t check_may_join(const match_t *match, const entry_t *entry, problem_t *problem) {
    if (access_user_seat(match, entry->user_id) != NOBODY)
        return REFUSE(problem, STATUS_ALREADY_EXISTS, KEY_JOIN_SEATED_ALREADY);
    if (match->phase != &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_JOIN_STARTED);
    if (seats_free(match) == 0) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_JOIN_FULL);
    return STATUS_OK;
}

static status_t admit_join(const match_t *match, command_t *command, problem_t *problem) {
    Hap__V1__JoinMatchRequest *request = command->entry->join_match;
    const match_call_t *call = command->call;
    bool is_by_key = call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM;
    TRY(check_may_join(match, command->entry, problem));
    TRY(access_check_may_sit(match, command->entry->user_id, problem));
    const former_t *before = people_last_exit(match, command->entry->user_id);
    if (before && before->reason != EXIT_LEFT && !is_by_key)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_JOIN_REMOVED);
    taken_names_t taken;
    naming_list_seats(match, NOBODY, &taken);
    /* A silenced user could otherwise go on writing, in one new name after another. */
    if (before && people_is_silenced(match, command->entry->user_id)) {
        request->name = naming_fit(&taken, before->name, command->arena);
        return STATUS_OK;
    }
    if (!notation_is_blank(request->name) && !naming_is_fixed(call))
        return naming_admit(&taken, &request->name, false, command->arena, problem);
    char made_up[USER_NAME_SIZE];
    if (is_by_key) user_default_name(call->keys, command->entry->user_id, made_up);
    request->name = naming_fit(&taken, is_by_key ? made_up : call->caller->name, command->arena);
    return STATUS_OK;
}

static status_t check_join(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_may_join(match, command->entry, problem));
    return seats_read_name(match->seats, match->seat_count, NOBODY,
                           command->entry->join_match->name, *COMMAND_KEEP(command, name_t),
                           problem);
}

static void apply_join(match_t *match, const command_t *command, effects_t *effects) {
    unsigned seat = 0;
    while (match->seats[seat].name[0]) seat++;
    seats_hand_over(match, seat, STAYS, command->entry->user_id);
    memcpy(match->seats[seat].name, command->checked, sizeof(name_t));
    EVENT(match, effects, EVERYBODY, "joined", seat, KEY_EVENT_JOINED);

    Hap__V1__JoinMatchResponse *reply = effects->reply;
    if (reply) {
        reply->name = command->checked;
        reply->token = seat_token(match, seat, effects);
    }
    if (seats_free(match) == 0 && !match->settings.starts_ms)
        seats_start(match, effects, FILL_NEVER);
}

/* ClaimSeat */

/* The name that admission has given the seat; NULL if it keeps its own. */
static const char *new_name(const entry_t *entry) {
    return entry->decided && entry->decided->name[0] ? entry->decided->name : NULL;
}

static status_t check_claim(const match_t *match, command_t *command, problem_t *problem) {
    if (!match->seats[command->seat].unclaimed)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CLAIM_USED);
    if (!new_name(command->entry)) return STATUS_OK;
    return seats_read_name(match->seats, match->seat_count, command->seat, new_name(command->entry),
                           *COMMAND_KEEP(command, name_t), problem);
}

/* Whether the claim makes the seat its user's. */
static bool seats_claimant(const match_t *match, const command_t *command) {
    const char *user_id = command->entry->user_id;
    return !match->seats[command->seat].user_id && user_id[0] &&
           access_user_seat(match, user_id) == NOBODY;
}

static status_t admit_claim(const match_t *match, command_t *command, problem_t *problem) {
    TRY(access_check_may_sit(match, command->entry->user_id, problem));
    /* A user could otherwise host a match, and claim a link that they made out to any name. */
    const match_call_t *call = command->call;
    if (!naming_is_fixed(call) || !call->caller->name[0] || !seats_claimant(match, command) ||
        match_is_over(match) || match_is_version_1(match))
        return STATUS_OK;
    taken_names_t taken;
    naming_list_seats(match, command->seat, &taken);
    char *name = naming_fit(&taken, call->caller->name, command->arena);
    if (strcmp(name, match->seats[command->seat].name) == 0) return STATUS_OK;
    command->entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
    command->entry->decided->name = name;
    return STATUS_OK;
}

static void rename_claimed(match_t *match, const command_t *command, effects_t *effects) {
    seat_t *seat = &match->seats[command->seat];
    const char *former = arena_string(effects->arena, seat->name);
    memcpy(seat->name, command->checked, sizeof seat->name);
    if (match->game->renamed) match->game->renamed(match, command->seat);
    EVENT(match, effects, EVERYBODY, "claimed", command->seat, KEY_EVENT_CLAIMED_RENAMED,
          .other_player = former);
}

static void tell_claim(match_t *match, const command_t *command, effects_t *effects) {
    const char *user_id = command->entry->user_id;
    unsigned own = user_id[0] ? people_starting_seat(match, user_id) : NOBODY;
    if (own == NOBODY || own == command->seat || match_is_version_1(match))
        EVENT(match, effects, EVERYBODY, "claimed", command->seat, KEY_EVENT_CLAIMED);
    else
        EVENT(match, effects, EVERYBODY, "claimed", command->seat, KEY_EVENT_CLAIMED_BY_PLAYER,
              .other_player = match->seats[own].name);
}

static void apply_claim(match_t *match, const command_t *command, effects_t *effects) {
    seat_t *seat = &match->seats[command->seat];
    const char *user_id = command->entry->user_id;
    (new_name(command->entry) ? rename_claimed : tell_claim)(match, command, effects);
    seat->unclaimed = false;
    seat->since_ms = match->now_ms;
    if (seats_claimant(match, command)) {
        /* Otherwise a host could play against an empty seat, and then hand somebody the loss. */
        bool is_late = claims_are_late(match) || claims_leave_no_time(match);
        if (is_late && !people_starter(match, command->seat) && !match_is_version_1(match))
            rating_cancel(match, UNRATED_LATE_CLAIM);
        seats_set_user(match, seat, user_id);
    } else if (user_id[0]) {
        seat->claimant = string_dup(user_id);
    }
    claims_note_change(match, command);

    Hap__V1__ClaimSeatResponse *reply = effects->reply;
    if (reply) {
        reply->name = arena_string(effects->arena, seat->name);
        reply->token = seat_token(match, command->seat, effects);
    }
}

/* Freeing a seat. A table that nobody hosts and nobody can find, such as a rematch's, is closed
 * when its last player goes. That depends on a user's id, which exports lack, so admission decides
 * it. `seat` may be NOBODY. */

static void decide_if_deserted(const match_t *match, unsigned seat, bool has_host,
                               command_t *command) {
    if (has_host || match->settings.listed || match->phase != &PHASE_OPEN ||
        seats_people(match, seat) > 0)
        return;
    command->entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
    command->entry->decided->closes_table = true;
}

static void free_seat(match_t *match, unsigned seat, exit_reason_t reason, const command_t *command,
                      effects_t *effects) {
    if (seat != NOBODY) {
        bool is_removed = reason == EXIT_REMOVED;
        EVENT(match, effects, EVERYBODY, is_removed ? "removed" : "left", seat,
              is_removed ? KEY_EVENT_REMOVED : KEY_EVENT_LEFT);
        seats_hand_over(match, seat, reason, NULL);
        match->seats[seat].name[0] = '\0';
    }
    if (command->entry->decided && command->entry->decided->closes_table)
        phase_end_match(match, effects, &PHASE_ABORTED, KEY_EVENT_DESERTED, PARAMS());
}

/* LeaveMatch */

static status_t check_leave(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (match->phase == &PHASE_OPEN) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_LEAVE_STARTED);
}

static status_t admit_leave(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_leave(match, command, problem));
    decide_if_deserted(match, command->seat, match_has_host(match), command);
    if (match->leaves < LEAVES_MAX || bans_last_token(match, &match->seats[command->seat]))
        return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_LEAVES, .max = LEAVES_MAX);
}

static void apply_leave(match_t *match, const command_t *command, effects_t *effects) {
    match->leaves++;
    free_seat(match, command->seat, EXIT_LEFT, command, effects);
}

/* RemovePlayer */

static status_t check_remove(const match_t *match, command_t *command, problem_t *problem) {
    if (match->phase != &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REMOVE_STARTED);
    return seats_find(match, "player", command->entry->remove_player->player,
                      COMMAND_KEEP(command, unsigned), problem);
}

static status_t admit_remove(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_remove(match, command, problem));
    decide_if_deserted(match, *(const unsigned *)command->checked, match_has_host(match), command);
    return STATUS_OK;
}

static void apply_remove(match_t *match, const command_t *command, effects_t *effects) {
    free_seat(match, *(const unsigned *)command->checked, EXIT_REMOVED, command, effects);
}

/* NoteErasure, which the lobby sends just before it takes a user's id out of the log. They leave a
 * table that is filling, and are last in a rated match. Any other match has nothing to note. */

static status_t admit_erasure(const match_t *match, command_t *command, problem_t *problem) {
    const char *user_id = command->entry->user_id;
    const char *creator = match->settings.creator;
    unsigned seat = access_user_seat(match, user_id);
    command->entry->note_erasure->seat = seat == NOBODY ? 0 : seat + 1;
    bool is_host = creator && strcmp(creator, user_id) == 0;
    decide_if_deserted(match, seat, !is_host && match_has_host(match), command);

    bool has_stake = match->unrated == RATED && !match_is_version_1(match) && seat != NOBODY &&
                     match->seats[seat].forfeit == STAYS;
    if (match->phase == &PHASE_OPEN ? seat != NOBODY || command->entry->decided : has_stake)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NO_ERASURE_TO_NOTE);
}

static status_t check_erasure(const match_t *match, command_t *command, problem_t *problem) {
    uint32_t seat = command->entry->note_erasure->seat;
    if (seat ? seat <= match->seat_count && match->seats[seat - 1].name[0]
             : match->phase == &PHASE_OPEN)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NO_ERASURE_TO_NOTE);
}

static void apply_erasure(match_t *match, const command_t *command, effects_t *effects) {
    uint32_t number = command->entry->note_erasure->seat;
    if (match->phase == &PHASE_OPEN) {
        free_seat(match, number ? number - 1 : NOBODY, EXIT_LEFT, command, effects);
        return;
    }
    match->has_acted = true;
    result_forfeit(match, number - 1, EXIT_ERASED);
    EVENT(match, effects, EVERYBODY, "forfeit", number - 1, KEY_EVENT_ERASED);
}

const handler_t joining_handlers[] = {
    {COMMAND(JOIN_MATCH), COMMAND_TIMED, check_join, apply_join, admit_join},
    {COMMAND(CLAIM_SEAT), COMMAND_AFTER_END, check_claim, apply_claim, admit_claim},
    {COMMAND(LEAVE_MATCH), 0, check_leave, apply_leave, admit_leave},
    {COMMAND(REMOVE_PLAYER), 0, check_remove, apply_remove, admit_remove},
    {COMMAND(NOTE_ERASURE), 0, check_erasure, apply_erasure, admit_erasure},
    {0},
};
