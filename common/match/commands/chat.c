/* Messages and mutes. */
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/messages.h"
#include "common/match/people.h"
#include "common/match/talk.h"
#include "common/match/text.h"

/* SendChat */

static status_t admit_chat(const match_t *match, command_t *command, problem_t *problem) {
    const char *text = command->entry->send_chat->text;
    chat_level_t level = match->settings.chat;
    if (level == CHAT_OFF && command->entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_OFF);
    if (level == CHAT_TABLE && !notation_is_blank(command->entry->send_chat->to))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CHAT_TABLE_ONLY, .field = "to");
    if (notation_is_blank(text))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CHAT_EMPTY, .field = "text",
                      .max = CHAT_CHARACTERS_MAX);
    return text_check_lines("text", text, CHAT_CHARACTERS_MAX, problem);
}

static status_t check_chat(const match_t *match, command_t *command, problem_t *problem) {
    const char *name = command->entry->send_chat->to;
    unsigned *to = COMMAND_KEEP(command, unsigned);
    *to = NOBODY;
    if (notation_is_blank(name)) return STATUS_OK;
    if (command->seat == NOBODY)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_CHAT_HOST_TO_ALL, .field = "to");
    return talk_find_other(match, command->seat, "to", name, to, problem);
}

static void apply_chat(match_t *match, const command_t *command, effects_t *effects) {
    unsigned to = *(const unsigned *)command->checked;
    const chat_message_t *message =
        messages_add(match, command, to, talk_audience(match, command, to));
    Hap__V1__Event *event = talk_send(match, effects, command, to, "chat", KEY_EVENT_CHAT,
                                      PARAMS(.text = command->entry->send_chat->text));
    if (event) event->message_id = messages_id(message, effects->arena);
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
    {COMMAND(SEND_CHAT), COMMAND_AFTER_END, check_chat, apply_chat, admit_chat},
    {COMMAND(MUTE), COMMAND_AFTER_END, check_mute, apply_mute},
    {0},
};
