/* Messages and mutes. The check of a message keeps the members of its conversation, by seat and
 * with the sender, or 0 for the table. */
#include "common/match/access.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/messages.h"
#include "common/match/people.h"
#include "common/match/seats.h"
#include "common/match/talk.h"
#include "common/match/text.h"

static status_t admit_text(const char *text, problem_t *problem) {
    if (notation_is_blank(text))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CHAT_EMPTY, .field = "text",
                      .max = CHAT_CHARACTERS_MAX);
    return text_check_lines("text", text, CHAT_CHARACTERS_MAX, problem);
}

/* Clients of release 0.1.0 would show a `chat` event without `to` as table talk, and show the text
 * of a kind that they do not know as the server's own. So any conversation but the table and two
 * players has a kind of its own, whose text begins with who wrote it. */
static void apply_message(match_t *match, const command_t *command, effects_t *effects) {
    audience_t members = *(const audience_t *)command->checked;
    audience_t audience = (members ? members : EVERYBODY) & talk_listeners(match, command);
    const chat_message_t *message = messages_add(match, command, members, audience);
    effects->keeps_public_half = true;
    effects->kept_own_halves = EVERYBODY;
    unsigned from = command->seat;
    unsigned to_slot = messages_receiver(message);
    bool is_group = members && to_slot == NOBODY;

    params_t *params = PARAMS(.text = *messages_text_in(command->entry));
    if (to_slot != NOBODY)
        params->other_player = match->seats[access_slot_seat(match, to_slot)].name;
    phrase_key_t key = !is_group        ? KEY_EVENT_CHAT
                       : from == NOBODY ? KEY_EVENT_PRIVATE_CHAT_BY_HOST
                                        : KEY_EVENT_PRIVATE_CHAT;
    effects->notified |= members & audience & ~THE_HOST & ~(from == NOBODY ? 0 : seat_bit(from));
    Hap__V1__Event *event =
        event_add(match, effects, audience, is_group ? "private-chat" : "chat", from, key, params);
    if (!event) return;
    event->message_id = messages_id(message, effects->arena);
    if (to_slot != NOBODY) event->to = (char *)event->params->other_player;
    if (!is_group) return;
    event->members = messages_members(match, message, effects->arena, &event->n_members);
    event->with_host = (members & THE_HOST) != 0;
}

/* A lock on chat holds for players, and so for a host who plays. */
static bool is_locked_for(const match_t *match, const command_t *command) {
    if (!talk_is_locked(match) || command->entry->role == HAP__V1__ROLE__ROLE_PLATFORM)
        return false;
    return command->seat != NOBODY || people_host_plays(match);
}

/* SendChat */

static status_t admit_chat(const match_t *match, command_t *command, problem_t *problem) {
    chat_level_t level = match->settings.chat;
    if (level == CHAT_OFF && command->entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_OFF);
    if (level == CHAT_TABLE && !notation_is_blank(command->entry->send_chat->to))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_TABLE_ONLY, .field = "to");
    if (is_locked_for(match, command))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_LOCKED);
    return admit_text(command->entry->send_chat->text, problem);
}

static status_t check_chat(const match_t *match, command_t *command, problem_t *problem) {
    const char *name = command->entry->send_chat->to;
    audience_t *members = COMMAND_KEEP(command, audience_t);
    if (notation_is_blank(name)) return STATUS_OK;
    if (command->seat == NOBODY)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_CHAT_HOST_TO_ALL, .field = "to");
    unsigned to;
    TRY(talk_find_other(match, command->seat, "to", name, &to, problem));
    *members = seat_bit(command->seat) | seat_bit(to);
    return STATUS_OK;
}

/* SendPrivateChat */

static status_t check_private(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SendPrivateChatRequest *request = command->entry->send_private_chat;
    audience_t sender = command->seat == NOBODY ? THE_HOST : seat_bit(command->seat);
    audience_t *members = COMMAND_KEEP(command, audience_t);
    *members = sender | (request->host ? THE_HOST : 0);
    for (size_t i = 0; i < request->n_players; i++) {
        unsigned seat;
        TRY(seats_find(match, "players", request->players[i], &seat, problem));
        *members |= seat_bit(seat);
    }
    if (*members != sender) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CHAT_NO_RECEIVER, .field = "players");
}

/* A match's `chat`, or a lock, keeps its players from talking among themselves, so one player and
 * the host may still write to each other. That ends if the host is a player too, or if it is the
 * deployment that allows no private messages between its users. */
static status_t admit_private(const match_t *match, command_t *command, problem_t *problem) {
    TRY(admit_text(command->entry->send_private_chat->text, problem));
    if (command->entry->send_private_chat->host && !match_has_host(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_NO_HOST, .field = "host");
    bool is_locked = is_locked_for(match, command);
    if (match->settings.chat == CHAT_ON && !is_locked) return STATUS_OK;
    TRY(check_private(match, command, problem));
    audience_t members = *(const audience_t *)command->checked;
    bool has_one_player = __builtin_popcountll(members & ~THE_HOST) == 1;
    if (is_locked && (!has_one_player || people_host_plays(match)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_LOCKED);
    bool is_host_reachable = command->entry->role == HAP__V1__ROLE__ROLE_PLATFORM ||
                             (command->call->chat_allowed == CHAT_ON && !people_host_plays(match));
    if (!is_host_reachable) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_NO_PRIVATE);
    if (has_one_player) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_HOST_ONLY, .field = "players");
}

/* Mute */

static status_t check_mute(const match_t *match, command_t *command, problem_t *problem) {
    return talk_find_other(match, command->seat, "player", command->entry->mute->player,
                           COMMAND_KEEP(command, unsigned), problem);
}

static void apply_mute(match_t *match, const command_t *command, effects_t *effects) {
    unsigned other = *(const unsigned *)command->checked;
    bool unmutes = command->entry->mute->unmute;
    if (((people_muted_by(match, command->seat) & seat_bit(other)) != 0) != unmutes) return;
    people_switch_mute(match, command->seat, other);
    EVENT(match, effects, seat_bit(command->seat), unmutes ? "unmuted" : "muted", other,
          unmutes ? KEY_EVENT_UNMUTED : KEY_EVENT_MUTED);
}

const handler_t chat_handlers[] = {
    {COMMAND(SEND_CHAT), COMMAND_AFTER_END, check_chat, apply_message, admit_chat},
    {COMMAND(SEND_PRIVATE_CHAT), COMMAND_AFTER_END, check_private, apply_message, admit_private},
    {COMMAND(MUTE), COMMAND_AFTER_END, check_mute, apply_mute},
    {0},
};
