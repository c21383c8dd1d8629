#include "common/match/commands/dispatch.h"

#include <assert.h>

#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/cohosts.h"
#include "common/match/commands/blocking.h"
#include "common/match/commands/entering.h"
#include "common/match/commands/handlers.h"
#include "common/match/commands/quota.h"
#include "common/match/controls.h"
#include "common/match/phase.h"
#include "common/match/rating.h"
#include "common/match/seats.h"

static const handler_t *const shared_commands[] = {
    progress_handlers,
    reopening_handlers,
    chat_handlers,
    timing_handlers,
    deadlines_handlers,
    joining_handlers,
    leaving_handlers,
    freezing_handlers,
    create_handlers,
    reissue_handlers,
    cohosting_handlers,
    rematch_handlers,
    banning_handlers,
    blocking_handlers,
    moderation_handlers,
    discord_handlers,
    NULL,
};

static const handler_t *find_in(const handler_t *const *tables, const entry_t *entry) {
    for (; *tables; tables++)
        for (const handler_t *handler = *tables; handler->command; handler++)
            if (handler->command == entry->command_case) return handler;
    return NULL;
}

static status_t check_sender(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    unsigned roles = entry->entered ? BY_HOST | BY_API_KEY : command->spec->roles;
    TRY(access_check_role(roles, entry->role, problem));
    if (entry->cohost &&
        (entry->role != HAP__V1__ROLE__ROLE_HOST || !cohosts_find(match, entry->cohost)))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "cohost");
    if (entry->entered) return entering_check_seat(match, command, problem);
    command->seat = NOBODY;
    if (!(sender_of(entry->role) & (BY_SEAT | BY_CLAIM | BY_BOT))) return STATUS_OK;

    bool is_bot = entry->role == HAP__V1__ROLE__ROLE_BOT;
    if (entry->seat >= match->seat_count || !match->seats[entry->seat].name[0] ||
        match->seats[entry->seat].is_bot != is_bot)
        return REFUSE(problem, STATUS_PERMISSION_DENIED,
                      is_bot ? KEY_ENTRY_NO_BOT_IN_SEAT : KEY_ENTRY_NO_PERSON_IN_SEAT,
                      .count = entry->seat);
    command->seat = entry->seat;
    return STATUS_OK;
}

static status_t check_moment(const match_t *match, command_t *command, problem_t *problem) {
    unsigned flags = command->handler->flags;
    if (match_is_over(match) && !(flags & COMMAND_AFTER_END))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_MATCH_OVER,
                      .value = match->phase->name);
    if (!(flags & COMMAND_TIMED) || match->paused_ms) return STATUS_OK;
    if (command->entry->role == HAP__V1__ROLE__ROLE_BOT && match->game->bots_move_at_once)
        return STATUS_OK;

    command->not_after_ms = clock_deadline_ms(match, command->seat);
    if (command->entry->at_ms < command->not_after_ms) return STATUS_OK;
    bool is_own = command->not_after_ms != match->deadline_ms ||
                  (command->seat != NOBODY && command->seat == match_turn(match));
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  is_own ? KEY_CALL_TOO_LATE_FOR_SEAT : KEY_CALL_TOO_LATE,
                  .phase = PHASE_LABEL(match->phase, match->round));
}

status_t match_dispatch(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    command->spec = method_of_command(entry->command_case);
    if (!command->spec && entry->base.n_unknown_fields > 0)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_NEWER_COMMAND);
    if (!command->spec || !entry_command(entry))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_EMPTY);
    TRY(check_sender(match, command, problem));
    if (entry->command_case != COMMAND(CREATED)) TRY(match_check_exists(match, problem));
    if (entry->at_ms <= 0 || entry->at_ms > TIME_MAX_MS)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_BAD_TIME, .field = "atMs");

    int64_t deadline_ms = entry->decided ? entry->decided->deadline_ms : 0;
    if (deadline_ms && (deadline_ms <= entry->at_ms || deadline_ms > TIME_MAX_MS))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_BAD_TIME,
                      .field = "decided.deadlineMs");

    const game_t *game = match->game;
    const handler_t *own = game ? find_in(game->commands, entry) : NULL;
    command->is_games_own = own != NULL;
    command->handler = own ? own : find_in(shared_commands, entry);
    if (!command->handler)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CALL_NOT_IN_GAME,
                      .value = game->name);
    if (entry->entered && entry->not_allowed) {
        command->handler = &entering_attempt;
        return check_moment(match, command, problem);
    }
    TRY(check_moment(match, command, problem));
    if (command->seat != NOBODY && (own || (command->handler->flags & COMMAND_TIMED)))
        TRY(seats_check_in_play(match, command->seat, problem));
    bool takes_turn = own && game->may_act && command->seat != NOBODY;
    return takes_turn ? game->may_act(match, command->seat, problem) : STATUS_OK;
}

status_t match_check(const match_t *match, command_t *command, problem_t *problem) {
    TRY(match_dispatch(match, command, problem));
    TRY(controls_check(match, command, problem));
    return command->handler->check ? command->handler->check(match, command, problem) : STATUS_OK;
}

status_t match_resume_check(const match_t *match, command_t *command,
                            const ProtobufCMessage *response, problem_t *problem) {
    TRY(match->game->resume_check(command, response, problem));
    command->subcall.request = NULL;
    return STATUS_OK;
}

/* What the outbox needs to know of a match from before a command. */
typedef struct {
    uint32_t phases_opened;
    bool is_in_play;
    int64_t deadline_ms;
} before_t;

static bool is_talk(const command_t *command) {
    return command->spec->cost == HAP__V1__COST__COST_TALK;
}

/* The search index files every match by its state. Listings show the seats and the clock, and
 * webhooks tell of phases and reminders. A Discord channel may be told of any entry. */
static bool marks_outbox(const match_t *match, const command_t *command, const effects_t *effects,
                         before_t before) {
    bool has_opened = match->phases_opened != before.phases_opened;
    if (has_opened && !(before.is_in_play && match_is_in_play(match))) return true;
    if (match->channels || match->settings.webhook_is_discord) return true;
    if (!match->settings.listed && !match->settings.webhook_url) return false;
    if (has_opened || (effects->moved_turn && match->settings.listed)) return true;
    return !is_talk(command) && !(command->handler->flags & COMMAND_PLAY);
}

/* The ordinary course of play gives no user a seat, and moves an entry up a user's list only if it
 * brings a deadline forward or makes a seat owe something. */
static bool is_ordinary_play(const match_t *match, const command_t *command) {
    uint32_t kind = command->entry->command_case;
    return match_is_in_play(match) &&
           ((command->handler->flags & COMMAND_PLAY) || kind == COMMAND(CLOSED) ||
            kind == COMMAND(CLOSE_PHASE) || kind == COMMAND(REMINDED));
}

/* A user's list is checked against the logs when it is read, so it needs the outbox only for an
 * entry that may belong further up. A lobby of the first release does not check. */
static void tell_users_lists(const match_t *match, const command_t *command, effects_t *effects,
                             before_t before) {
    bool has_opened = match->phases_opened != before.phases_opened;
    if (!has_opened && (is_talk(command) || effects->keeps_duties)) return;
    if (!is_ordinary_play(match, command) || match_is_version_1(match) ||
        clock_deadline_ms(match, clock_next_seat(match)) < before.deadline_ms) {
        effects->marks_outbox = true;
    } else if (command->entry->command_case != COMMAND(REMINDED)) {
        bool is_submission = (command->handler->flags & COMMAND_SUBMISSION) == COMMAND_SUBMISSION;
        effects->may_owe = is_submission && !has_opened ? seat_bit(command->seat) : EVERYBODY;
    }
}

/* Gives a reply the number of its caller's last event. A command that changes its caller's view
 * also gives them an event, so any view that has come that far includes the command. */
static void number_reply(const match_t *match, const command_t *command, ProtobufCMessage *reply) {
    uint32_t *seq = message_number(reply, "seq");
    if (!seq) return;
    if (command->entry->role == HAP__V1__ROLE__ROLE_HOST)
        *seq = match->host_seq;
    else if (command->seat == NOBODY || command->entry->entered)
        *seq = match->spectator_seq;
    else
        *seq = match->seats[command->seat].seq;
}

static void name_cohost(const match_t *match, uint32_t number, effects_t *effects) {
    char *name = arena_string(effects->arena, cohosts_find(match, number)->name);
    for (size_t i = 0; i < effects->n_events; i++) effects->events[i].event->cohost = name;
}

bool match_skip_repeat(const match_t *match, const command_t *command, effects_t *effects) {
    if (!command->is_repeat) return false;
    effects->reply = message_new(effects->arena, command->spec->response);
    number_reply(match, command, effects->reply);
    return true;
}

void match_apply(match_t *match, const command_t *command, effects_t *effects) {
    assert(!command->subcall.request);
    const entry_t *entry = command->entry;
    bool has_caller = sender_of(entry->role) & BY_TOKEN;
    if (effects->wants_reply && has_caller && command->spec->response)
        effects->reply = message_new(effects->arena, command->spec->response);

    before_t before = {match->phases_opened, match_is_in_play(match),
                       clock_deadline_ms(match, NOBODY)};
    match->now_ms = entry->at_ms;
    effects->entry = command->entry;
    quota_spend(match, command);
    if (entry->role == HAP__V1__ROLE__ROLE_BOT) {
        match->seats[command->seat].bot_steps++;
        match->seats[command->seat].wake_ms = WAKE_UNKNOWN;
    }
    unsigned flags = command->handler->flags;
    if (command->is_games_own && entry->role == HAP__V1__ROLE__ROLE_SEAT) match->has_acted = true;
    if (flags & COMMAND_CONTROL) controls_apply(match, command, effects);
    command->handler->apply(match, command, effects);
    if (entry->entered && !entry->not_allowed) entering_apply(match, command, effects);
    if (entry->blocks) blocking_apply(match, entry->blocks, effects);
    if (entry->cohost) name_cohost(match, entry->cohost, effects);
    if (effects->reply) number_reply(match, command, effects->reply);
    /* Moves and talk are most of a log, and change no seat or clock. Nor do they change a
     * rating, unless the host entered them. */
    bool may_change_more = match->phases_opened != before.phases_opened || entry->entered ||
                           !(is_talk(command) || (flags & COMMAND_PLAY));
    if (may_change_more) match->unrated = rating_decide(match);

    effects->is_news |= may_change_more || effects->notified;
    effects->marks_outbox |= marks_outbox(match, command, effects, before);
    if (match->has_users) tell_users_lists(match, command, effects, before);
    if (!(flags & COMMAND_QUIET)) effects->is_urgent = true;
    if ((flags & COMMAND_SUBMISSION) == COMMAND_SUBMISSION && !may_change_more)
        effects->kept_own_halves = ~(seat_bit(command->seat) | THE_HOST);
}
