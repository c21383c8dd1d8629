/* Taking, leaving and handing over a seat. */
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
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
    return STATUS_OK;
}

static status_t admit_join(const match_t *match, command_t *command, problem_t *problem) {
    Hap__V1__JoinMatchRequest *request = command->entry->join_match;
    if (notation_is_blank(request->name)) request->name = command->call->caller->name;
    TRY(check_may_join(match, command->entry, problem));
    return seats_admit_name(request->name, problem);
}

static status_t check_join(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_may_join(match, command->entry, problem));
    return seats_read_name(match->seats, match->seat_count, NOBODY,
                           command->entry->join_match->name, *COMMAND_KEEP(command, name_t),
                           problem);
}

static void apply_join(match_t *match, const command_t *command, effects_t *effects) {
    unsigned seat = 0;
    while (match->seats[seat].name[0]) seat++; /* An open match has a free seat. */
    seats_hand_over(match, seat, command->entry->user_id);
    memcpy(match->seats[seat].name, command->checked, sizeof(name_t));
    EVENT(match, effects, EVERYBODY, "joined", seat, KEY_EVENT_JOINED);

    Hap__V1__JoinMatchResponse *reply = effects->reply;
    if (reply) {
        reply->name = command->checked;
        reply->token = seat_token(match, seat, effects);
    }
    if (seats_free(match) == 0) seats_start(match, effects, FILL_NEVER);
}

/* LeaveMatch */

static status_t check_leave(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (match->phase == &PHASE_OPEN) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_LEAVE_STARTED);
}

static status_t admit_leave(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_leave(match, command, problem));
    if (match->leaves < LEAVES_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_LEAVES, .max = LEAVES_MAX);
}

static void apply_leave(match_t *match, const command_t *command, effects_t *effects) {
    match->leaves++;
    EVENT(match, effects, EVERYBODY, "left", command->seat, KEY_EVENT_LEFT);
    seats_hand_over(match, command->seat, NULL);
    match->seats[command->seat].name[0] = '\0';
}

/* ClaimSeat */

static status_t check_claim(const match_t *match, command_t *command, problem_t *problem) {
    if (match->seats[command->seat].unclaimed) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CLAIM_USED);
}

/* The first phase was given longer while links were out, unless the host has since set its time. */
static void stop_waiting_for_claims(match_t *match) {
    const match_settings_t *settings = &match->settings;
    if (match->phases_opened != 1 || match->phase == &PHASE_OPEN || match->host_controls > 0 ||
        !settings->waits_for_claims || settings->correspondence)
        return;
    int64_t usual_ms =
        match->now_ms + (int64_t)clock_phase_seconds(match, match->phase) * SECOND_MS;
    if (usual_ms < match->deadline_ms) match->deadline_ms = usual_ms;
}

static void apply_claim(match_t *match, const command_t *command, effects_t *effects) {
    seat_t *seat = &match->seats[command->seat];
    const char *user_id = command->entry->user_id;
    seat->unclaimed = false;
    if (!seat->user_id && access_user_seat(match, user_id) == NOBODY)
        seats_set_user(match, seat, user_id);
    if (seats_unclaimed(match) == 0) stop_waiting_for_claims(match);
    EVENT(match, effects, EVERYBODY, "claimed", command->seat, KEY_EVENT_CLAIMED);

    Hap__V1__ClaimSeatResponse *reply = effects->reply;
    if (reply) {
        reply->name = arena_string(effects->arena, seat->name);
        reply->token = seat_token(match, command->seat, effects);
    }
}

/* Resign */

static status_t check_resign(const match_t *match, command_t *command, problem_t *problem) {
    (void)command;
    if (match->phase != &PHASE_OPEN) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_RESIGN_NOT_STARTED);
}

static void apply_resign(match_t *match, const command_t *command, effects_t *effects) {
    seats_hand_to_bot(match, command->seat, BOT_GREEDY);
    EVENT(match, effects, EVERYBODY, "resigned", command->seat, KEY_EVENT_RESIGNED);
}

/* ReplacePlayer */

typedef struct {
    unsigned seat;
    name_t name;
    const char *user_id;
    bool is_bot;
    bot_kind_t kind;
} substitute_t;

static status_t admit_replace(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ReplacePlayerRequest *request = command->entry->replace_player;
    TRY(seats_find(match, "player", request->player, &(unsigned){0}, problem));
    if (!notation_is_blank(request->name)) TRY(seats_admit_name(request->name, problem));
    return seats_admit_user_id(command->entry, request->user_id, problem);
}

static status_t check_replace(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ReplacePlayerRequest *request = command->entry->replace_player;
    substitute_t *next = COMMAND_KEEP(command, substitute_t);
    TRY(seats_find(match, "player", request->player, &next->seat, problem));
    const char *name =
        notation_is_blank(request->name) ? match->seats[next->seat].name : request->name;
    TRY(seats_read_name(match->seats, match->seat_count, next->seat, name, next->name, problem));
    next->user_id = seats_platform_user(request->user_id, command->arena);
    next->is_bot = !notation_is_blank(request->bot);
    if (next->user_id && next->is_bot)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEAT_BOT_AND_USER, .field = "bot");
    unsigned held = next->user_id ? access_user_seat(match, next->user_id) : NOBODY;
    if (held != NOBODY && held != next->seat)
        return REFUSE(problem, STATUS_ALREADY_EXISTS, KEY_SEAT_USER_ELSEWHERE, .field = "userId");
    return next->is_bot ? seats_read_bot(request->bot, &next->kind, problem) : STATUS_OK;
}

static void apply_replace(match_t *match, const command_t *command, effects_t *effects) {
    const substitute_t *next = command->checked;
    seat_t *seat = &match->seats[next->seat];
    const char *former = arena_string(effects->arena, seat->name);
    if (next->is_bot)
        seats_hand_to_bot(match, next->seat, next->kind);
    else
        seats_hand_over(match, next->seat, next->user_id);
    match->changed_hands |= match->phase != &PHASE_OPEN;
    seat->unclaimed = !next->is_bot && command->entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
    memcpy(seat->name, next->name, sizeof seat->name);
    if (match->game->renamed) match->game->renamed(match, next->seat);

    bool is_renamed = strcmp(former, seat->name) != 0;
    phrase_key_t key = is_renamed ? KEY_EVENT_REPLACED_RENAMED : KEY_EVENT_REPLACED;
    if (next->is_bot)
        key = is_renamed ? KEY_EVENT_REPLACED_BY_BOT_RENAMED : KEY_EVENT_REPLACED_BY_BOT;
    EVENT(match, effects, EVERYBODY, "replaced", next->seat, key, .other_player = former,
          .value = next->is_bot ? seats_bot_name(next->kind) : NULL);
    Hap__V1__ReplacePlayerResponse *reply = effects->reply;
    if (reply) reply->seat = access_to_seat(match, next->seat, true, effects->keys, effects->arena);
}

/* NoteRematch, which the lobby sends for a player who has taken a seat in the next match. */

static status_t check_rematch(const match_t *match, command_t *command, problem_t *problem) {
    if (match_is_over(match) && match_id_is_valid(command->entry->note_rematch->rematch_id))
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_BAD_REMATCH);
}

static void apply_rematch(match_t *match, const command_t *command, effects_t *effects) {
    memcpy(match->rematch_id, command->entry->note_rematch->rematch_id, MATCH_ID_SIZE);
    EVENT(match, effects, EVERYBODY, "rematch", command->seat, KEY_EVENT_REMATCH);
}

const handler_t seating_handlers[] = {
    {COMMAND(JOIN_MATCH), COMMAND_TIMED, check_join, apply_join, admit_join},
    {COMMAND(LEAVE_MATCH), 0, check_leave, apply_leave, admit_leave},
    {COMMAND(CLAIM_SEAT), COMMAND_AFTER_END, check_claim, apply_claim},
    {COMMAND(RESIGN), 0, check_resign, apply_resign},
    {COMMAND(REPLACE_PLAYER), 0, check_replace, apply_replace, admit_replace},
    {COMMAND(NOTE_REMATCH), COMMAND_AFTER_END, check_rematch, apply_rematch},
    {0},
};
