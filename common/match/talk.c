#include "common/match/talk.h"

#include "common/match/blocks.h"
#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/seats.h"

char *talk_level_name(chat_level_t level) {
    static char *const names[] = {[CHAT_ON] = "on", [CHAT_TABLE] = "table", [CHAT_OFF] = "off"};
    return names[level];
}

status_t talk_read_level(const char *text, chat_level_t *level, problem_t *problem) {
    for (*level = CHAT_ON; *level <= CHAT_OFF; ++*level)
        if (strcmp(notation_word(text).text, talk_level_name(*level)) == 0) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_CHAT, .field = "chat",
                  .text = excerpt(text, 40).text);
}

bool talk_is_locked(const match_t *match) {
    return match_is_in_play(match) && match->game->locks_chat && match->game->locks_chat(match);
}

/* A field called `name` gives a new name, which is as free as any text. */
static void note_writing(void *context, const ProtobufCFieldDescriptor *field, Hap__V1__Holds holds,
                         void *value) {
    bool is_free = holds == HAP__V1__HOLDS__HOLDS_CHAT || holds == HAP__V1__HOLDS__HOLDS_WRITING ||
                   (holds == HAP__V1__HOLDS__HOLDS_PLAYER_NAME && strcmp(field->name, "name") == 0);
    if (is_free && !notation_is_blank(*(char **)value)) *(const char **)context = field->name;
}

status_t talk_admit_writing(const match_t *match, const command_t *command, problem_t *problem) {
    bool is_silenced = command->entry->role == HAP__V1__ROLE__ROLE_HOST
                           ? match->chat.is_host_silenced
                           : command->seat != NOBODY && match->seats[command->seat].is_silenced;
    if (!is_silenced) return STATUS_OK;
    /* Of the commands that no export shows, only talk reaches another player. */
    if (command->spec->visibility == HAP__V1__VISIBILITY__VISIBILITY_PRIVATE &&
        command->spec->cost != HAP__V1__COST__COST_TALK)
        return STATUS_OK;
    const char *field = NULL;
    marked_values_each(entry_command(command->entry), note_writing, &field);
    if (!field) return STATUS_OK;
    return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_CHAT_SILENCED, .field = field);
}

status_t talk_find_other(const match_t *match, unsigned speaker, const char *field,
                         const char *name, unsigned *seat, problem_t *problem) {
    TRY(seats_find(match, field, name, seat, problem));
    if (*seat != speaker) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PLAYER_IS_YOU, .field = field);
}

audience_t talk_listeners(const match_t *match, const command_t *command) {
    if (command->entry->role == HAP__V1__ROLE__ROLE_HOST) return ~blocks_against(match, HOST_SLOT);
    return command->seat == NOBODY ? EVERYBODY : ~people_muting(match, command->seat);
}

audience_t talk_audience(const match_t *match, const command_t *command, unsigned to) {
    audience_t audience = to == NOBODY ? EVERYBODY : seat_bit(command->seat) | seat_bit(to);
    return audience & talk_listeners(match, command);
}

Hap__V1__Event *talk_send(match_t *match, effects_t *effects, const command_t *command, unsigned to,
                          const char *kind, phrase_key_t key, params_t *params) {
    audience_t audience = talk_audience(match, command, to);
    if (to != NOBODY) effects->notified |= audience & seat_bit(to);
    if (to != NOBODY) params->other_player = match->seats[to].name;
    Hap__V1__Event *event = event_add(match, effects, audience, kind, command->seat, key, params);
    if (event && to != NOBODY) event->to = (char *)event->params->other_player;
    return event;
}
