#include "common/match/commands.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/create.h"
#include "common/match/gyul_table.h"
#include "common/match/offers.h"
#include "common/match/orders.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/talk.h"

/* The year 10000, which keeps all arithmetic on times far from overflow. */
#define TIME_MAX_MS INT64_C(253402300800000)

typedef enum {
    HUNT_ONLY = 1 << 0,
    GYUL_ONLY = 1 << 1,
    TIMED = 1 << 2,     /* Counts only if it is stored before the deadline (G3, Y7). */
    AFTER_END = 1 << 3, /* Also once the match is over. */
    ACTION = 1 << 4,    /* Spends the seat's actions. */
    TALK = 1 << 5,      /* Spends the speaker's talk. */
    CONTROL = 1 << 6,   /* Spends the host's controls. */
    QUIET = 1 << 7,     /* Its news can wait a moment. */
    PLAY = 1 << 8,      /* Changes no seat and no clock. */
    MOVE = PLAY | TIMED,
    SUBMISSION = MOVE | ACTION | QUIET,
} trait_t;

typedef struct {
    status_t (*apply)(step_t *step);
    unsigned roles;
    unsigned traits;
    const ProtobufCMessageDescriptor *reply;
} command_t;

#define CALL(field, name, roles, traits)                                                           \
    [HAP__V1__ENTRY__COMMAND_##                                                                    \
        field] = {apply_##name, roles, traits, &hap__v1__##name##_response__descriptor}

static const command_t commands[] = {
    [HAP__V1__ENTRY__COMMAND_CREATED] = {apply_created, BY_PLATFORM | BY_USER, 0,
                                         &hap__v1__create_match_response__descriptor},
    [HAP__V1__ENTRY__COMMAND_CLOSED] = {apply_closed, BY_SERVER},
    [HAP__V1__ENTRY__COMMAND_REMINDED] = {apply_reminded, BY_SERVER},
    [HAP__V1__ENTRY__COMMAND_OUTAGE] = {apply_outage, BY_SERVER},

    CALL(CLAIM_SEAT, claim_seat, BY_CLAIM, AFTER_END),
    CALL(JOIN_MATCH, join_match, BY_USER, TIMED),
    CALL(LEAVE_MATCH, leave_match, BY_SEAT, 0),
    CALL(RESIGN, resign, BY_SEAT, 0),

    CALL(TAKE_TOME, take_tome, BY_SEAT | BY_BOT, HUNT_ONLY | MOVE | ACTION),
    CALL(PICK_POWERS, pick_powers, BY_SEAT | BY_BOT, HUNT_ONLY | SUBMISSION),
    CALL(CHOOSE_START, choose_start, BY_SEAT | BY_BOT, HUNT_ONLY | SUBMISSION),
    CALL(SUBMIT_ORDER, submit_order, BY_SEAT | BY_BOT, HUNT_ONLY | SUBMISSION),
    CALL(AMEND_ORDER, amend_order, BY_SEAT, HUNT_ONLY | SUBMISSION),
    CALL(WITHDRAW_ORDER, withdraw_order, BY_SEAT, HUNT_ONLY | SUBMISSION),
    CALL(OFFER_TRADE, offer_trade, BY_SEAT | BY_BOT, HUNT_ONLY | MOVE | ACTION),
    CALL(ACCEPT_TRADE, accept_trade, BY_SEAT | BY_BOT, HUNT_ONLY | MOVE),
    CALL(DECLINE_TRADE, decline_trade, BY_SEAT | BY_BOT, HUNT_ONLY | MOVE),
    CALL(WITHDRAW_TRADE, withdraw_trade, BY_SEAT | BY_BOT, HUNT_ONLY | MOVE),
    CALL(SHOW_CARDS, show_cards, BY_SEAT, HUNT_ONLY | TALK),
    CALL(SUBMIT_ANSWER, submit_answer, BY_SEAT | BY_BOT, GYUL_ONLY | MOVE | ACTION),

    CALL(SET_READY, set_ready, BY_SEAT, SUBMISSION),
    CALL(REQUEST_EXTENSION, request_extension, BY_SEAT, TIMED),
    CALL(SEND_CHAT, send_chat, BY_SEAT | BY_HOST, TALK | AFTER_END),
    CALL(NOTE_REMATCH, note_rematch, BY_SEAT, AFTER_END),
    CALL(MUTE, mute, BY_SEAT, TALK | AFTER_END),

    CALL(START_MATCH, start_match, BY_HOST, 0),
    CALL(CLOSE_PHASE, close_phase, BY_HOST, 0),
    CALL(EXTEND_PHASE, extend_phase, BY_HOST, CONTROL),
    CALL(PAUSE_MATCH, pause_match, BY_HOST, TIMED | CONTROL),
    CALL(RESUME_MATCH, resume_match, BY_HOST | BY_SERVER, 0),
    CALL(ABORT_MATCH, abort_match, BY_HOST, 0),
    CALL(REPLACE_PLAYER, replace_player, BY_HOST, CONTROL),
};

unsigned command_roles(uint32_t field_number) {
    return field_number < COUNT_OF(commands) ? commands[field_number].roles : 0;
}

status_t roles_check(unsigned roles, Hap__V1__Role role, problem_t *problem) {
    if ((unsigned)role <= HAP__V1__ROLE__ROLE_BOT && (roles & 1U << role)) return STATUS_OK;
    const char *needed = "the server itself";
    switch (roles & ~(unsigned)(BY_BOT | BY_SERVER)) {
    case BY_SEAT:
        needed = "a seat's token";
        break;
    case BY_HOST:
        needed = "the host's token or an API key";
        break;
    case BY_SEAT | BY_HOST:
        needed = "a seat's token, the host's or an API key";
        break;
    case BY_VIEWER:
        needed = "the token of a seat, the host or a spectator";
        break;
    case BY_USER:
        needed = "a user's token";
        break;
    case BY_USER | BY_PLATFORM:
        needed = "an API key or a user's token";
        break;
    case BY_CLAIM:
        needed = "the code in a seat link";
        break;
    default:
        break;
    }
    return problem_set(problem, STATUS_PERMISSION_DENIED, "this call needs %s", needed);
}

status_t match_check_exists(const match_t *match, problem_t *problem) {
    if (match_exists(match)) return STATUS_OK;
    return problem_set(problem, STATUS_NOT_FOUND, "there is no match %s; it may have expired",
                       match->id);
}

Hap__V1__Entry *entry_new(const match_t *match, int64_t now_ms, arena_t *arena) {
    Hap__V1__Entry *entry = MESSAGE_NEW(arena, hap__v1__entry);
    entry->at_ms = now_ms > match->last_ms ? now_ms : match->last_ms;
    return entry;
}

static status_t check_actor(step_t *step, const command_t *command) {
    const Hap__V1__Entry *entry = step->entry;
    const match_t *match = step->match;
    TRY(roles_check(command->roles, entry->role, step->problem));
    if (!((BY_SEAT | BY_CLAIM | BY_BOT) & 1U << entry->role)) return STATUS_OK;
    bool is_bot = entry->role == HAP__V1__ROLE__ROLE_BOT;
    if (entry->seat >= match->seat_count || !match->seats[entry->seat].name[0] ||
        match->seats[entry->seat].is_bot != is_bot)
        return problem_set(step->problem, STATUS_PERMISSION_DENIED, "no %s sits in seat %u",
                           is_bot ? "bot" : "person", entry->seat);
    step->seat = entry->seat;
    return STATUS_OK;
}

static status_t check_moment(step_t *step, const command_t *command) {
    const match_t *match = step->match;
    if (step->entry->command_case != HAP__V1__ENTRY__COMMAND_CREATED)
        TRY(match_check_exists(match, step->problem));
    if (step->at_ms <= 0 || step->at_ms < match->last_ms || step->at_ms > TIME_MAX_MS)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "atMs: the time must not be before that of the entry before");
    if (command->traits & (match->game == GAME_HUNT ? GYUL_ONLY : HUNT_ONLY))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "this match is %s, which has no such call", game_name(match->game));
    if (match_is_over(match) && !(command->traits & AFTER_END))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match is over (%s); it can still be viewed and exported",
                           phase_name(match->phase));

    /* A Hunt bot moves at once, so it is late only if the server was. */
    bool is_excused = match->game == GAME_HUNT && step->entry->role == HAP__V1__ROLE__ROLE_BOT;
    if (!(command->traits & TIMED) || match->paused_ms || is_excused) return STATUS_OK;
    if (step->at_ms >= match->deadline_ms)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "this came too late: the deadline of %s has passed",
                           phase_text(match->phase, match->round).text);
    step->effects->not_after_ms = match->deadline_ms;
    return STATUS_OK;
}

static const ProtobufCMessage *request_of(const Hap__V1__Entry *entry) {
    /* Every member of the union points at a message. */
    return (const ProtobufCMessage *)entry->closed;
}

static unsigned actions_in(const Hap__V1__Entry *entry) {
    return 1 + protobuf_c_message_get_packed_size(request_of(entry)) / ACTION_BYTES;
}

static size_t talk_bytes_in(const Hap__V1__Entry *entry) {
    return protobuf_c_message_get_packed_size(request_of(entry)) + TALK_OVERHEAD_BYTES;
}

static status_t check_talk(const match_t *match, const Hap__V1__Entry *entry, problem_t *problem) {
    const talk_spent_t *talk = entry->role == HAP__V1__ROLE__ROLE_SEAT
                                   ? &match->seats[entry->seat].talk
                                   : &match->host_talk;
    if (talk->in_phase >= PHASE_TALKS_MAX)
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "you have sent the %d messages that one phase allows", PHASE_TALKS_MAX);
    if (talk->bytes + talk_bytes_in(entry) > talk_bytes_max(match))
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "you have sent the %u bytes of messages that one match allows",
                           talk_bytes_max(match));
    return STATUS_OK;
}

status_t command_check_quota(const match_t *match, const Hap__V1__Entry *entry,
                             problem_t *problem) {
    unsigned traits = commands[entry->command_case].traits;
    unsigned actions_max = match->game == GAME_HUNT ? HUNT_ACTIONS_MAX : GYUL_ACTIONS_MAX;
    if ((traits & ACTION) && match->seats[entry->seat].actions + actions_in(entry) > actions_max)
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "you have used your %u actions for this phase; what you submitted "
                           "stands, and the next phase brings new ones",
                           actions_max);
    if ((traits & CONTROL) && match->host_controls >= HOST_CONTROLS_MAX)
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "the host has used the %d extensions, pauses and replacements that one "
                           "match allows; closing, resuming and aborting still work",
                           HOST_CONTROLS_MAX);
    return traits & TALK ? check_talk(match, entry, problem) : STATUS_OK;
}

static void spend(step_t *step, unsigned traits) {
    match_t *match = step->match;
    seat_t *seat = step->seat == NOBODY ? NULL : &match->seats[step->seat];
    if (traits & CONTROL) match->host_controls++;
    if (traits & TALK) {
        talk_spent_t *talk = seat ? &seat->talk : &match->host_talk;
        talk->in_phase++;
        talk->bytes += talk_bytes_in(step->entry);
    }
    if (!seat) return;
    if (traits & ACTION) seat->actions += actions_in(step->entry);
    if (step->entry->role == HAP__V1__ROLE__ROLE_BOT) {
        seat->bot_steps++;
        seat->wake_ms = WAKE_UNKNOWN;
    }
}

/* Listings show the seats and the clock, webhooks tell of phases and reminders, and a user's own
 * list also shows what they owe. A match that has none of these followers never marks. */
static bool marks_outbox(const step_t *step, unsigned traits, uint32_t phases_before) {
    const match_t *match = step->match;
    if (!match->settings.listed && !match->settings.webhook_url && !match->has_users) return false;
    if (match->phases_opened != phases_before) return true;
    if (traits & TALK) return false;
    if (!(traits & PLAY)) return true;
    return match->has_users &&
           (match->hunt || phase_seat_is_ready(match, step->seat) || match->phase == PHASE_BREAK);
}

static status_t run(step_t *step) {
    const Hap__V1__Entry *entry = step->entry;
    if (!command_roles(entry->command_case) || !request_of(entry))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "the entry holds no command that this version knows");
    const command_t *command = &commands[entry->command_case];
    uint32_t phases_before = step->match->phases_opened;
    TRY(check_actor(step, command));
    TRY(check_moment(step, command));

    if (step->effects->wants_reply && !((BY_SERVER | BY_BOT) & 1U << entry->role))
        step->reply = message_new(step->arena, command->reply);
    TRY(command->apply(step));
    if (step->is_trial) return STATUS_OK;

    spend(step, command->traits);
    step->match->last_ms = step->at_ms;
    step->effects->reply = step->reply;
    step->effects->marks_outbox = marks_outbox(step, command->traits, phases_before);
    if (!(command->traits & QUIET)) step->effects->is_urgent = true;
    return STATUS_OK;
}

status_t match_apply(match_t *match, const Hap__V1__Entry *entry, match_effects_t *effects,
                     problem_t *problem) {
    const match_effects_t fresh = {.arena = effects->arena,
                                   .keys = effects->keys,
                                   .scores = effects->scores,
                                   .wants_reply = effects->wants_reply,
                                   .wants_events = effects->wants_events};
    *effects = fresh;
    step_t step = {.match = match,
                   .entry = entry,
                   .seat = NOBODY,
                   .at_ms = entry->at_ms,
                   .arena = effects->arena,
                   .effects = effects,
                   .problem = problem};
    status_t status = run(&step);
    if (status != STATUS_OK) *effects = fresh;
    return status;
}

bool command_would_pass(match_t *match, const Hap__V1__Entry *entry, arena_t *arena) {
    match_effects_t effects = {.arena = arena};
    step_t step = {.match = match,
                   .entry = entry,
                   .seat = NOBODY,
                   .at_ms = entry->at_ms,
                   .arena = arena,
                   .effects = &effects,
                   .is_trial = true};
    return entry->role == HAP__V1__ROLE__ROLE_BOT && run(&step) == STATUS_OK &&
           command_check_quota(match, entry, NULL) == STATUS_OK;
}
