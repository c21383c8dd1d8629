/* SetMatchChannel, SetSeatChannel and SetMention. An empty address or id removes what was set. */
#include "common/base/message.h"
#include "common/match/channels.h"
#include "common/match/commands/handlers.h"
#include "common/match/discord_url.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/seats.h"

/* Finds the seat that a command is about: the sender's own, or the one that a host names. */
static status_t find_seat(const match_t *match, const command_t *command, unsigned *seat,
                          problem_t *problem) {
    const char *player = message_string(entry_command(command->entry), "player");
    *seat = command->seat;
    if (*seat == NOBODY || player[0]) TRY(seats_find(match, "player", player, seat, problem));
    if (command->seat != NOBODY && *seat != command->seat)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_DISCORD_NOT_YOUR_SEAT,
                      .field = "player");
    if (!match->seats[*seat].is_bot) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DISCORD_BOT, .field = "player",
                  .player = match->seats[*seat].name);
}

static status_t check_seat(const match_t *match, command_t *command, problem_t *problem) {
    return find_seat(match, command, COMMAND_KEEP(command, unsigned), problem);
}

static status_t check_seat_channel(const match_t *match, command_t *command, problem_t *problem) {
    if (command->seat == NOBODY && !match->settings.host_sees_all)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_DISCORD_HOST_MUST_SEE_ALL);
    return check_seat(match, command, problem);
}

/* Two channels in one place would show a hand to somebody who may not see it. */
static status_t admit_url(const match_t *match, const command_t *command, unsigned seat,
                          const char *url, problem_t *problem) {
    if (!url[0]) return STATUS_OK;
    TRY(discord_url_check("url", url, &command->call->discord_hosts, problem));
    if (channels_changes(match, seat) >= CHANNEL_CHANGES_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_DISCORD_TOO_MANY_CHANGES,
                      .max = CHANNEL_CHANGES_MAX);
    channel_t other = channel_sharing(match, seat, url);
    if (!other.url) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                  other.seat == NOBODY ? KEY_DISCORD_IS_PUBLIC : KEY_DISCORD_IS_PRIVATE,
                  .field = "url");
}

static status_t admit_match_channel(const match_t *match, command_t *command, problem_t *problem) {
    return admit_url(match, command, NOBODY, command->entry->set_match_channel->url, problem);
}

static status_t admit_seat_channel(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_seat_channel(match, command, problem));
    return admit_url(match, command, *(const unsigned *)command->checked,
                     command->entry->set_seat_channel->url, problem);
}

static status_t admit_mention(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    const char *id = command->entry->set_mention->discord_id;
    if (!id[0] || discord_id_is_valid(id)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_DISCORD_BAD_ID, .field = "discordId");
}

static void apply_match_channel(match_t *match, const command_t *command, effects_t *effects) {
    const char *url = command->entry->set_match_channel->url;
    channels_set(match, NOBODY, url);
    effects->keeps_duties = true;
    EVENT(match, effects, EVERYBODY, "channel", NOBODY,
          url[0] ? KEY_EVENT_MATCH_CHANNEL_SET : KEY_EVENT_MATCH_CHANNEL_REMOVED);
}

/* Tells the seat, and the host too if the command is theirs. */
static void tell(match_t *match, const command_t *command, effects_t *effects, const char *kind,
                 phrase_key_t by_seat, phrase_key_t by_host) {
    unsigned seat = *(const unsigned *)command->checked;
    bool is_by_host = command->seat == NOBODY;
    EVENT(match, effects, seat_bit(seat) | (is_by_host ? THE_HOST : 0), kind, seat,
          is_by_host ? by_host : by_seat);
}

static void apply_seat_channel(match_t *match, const command_t *command, effects_t *effects) {
    const char *url = command->entry->set_seat_channel->url;
    channels_set(match, *(const unsigned *)command->checked, url);
    tell(match, command, effects, "channel",
         url[0] ? KEY_EVENT_SEAT_CHANNEL_SET : KEY_EVENT_SEAT_CHANNEL_REMOVED,
         url[0] ? KEY_EVENT_SEAT_CHANNEL_SET_BY_HOST : KEY_EVENT_SEAT_CHANNEL_REMOVED_BY_HOST);
}

static void apply_mention(match_t *match, const command_t *command, effects_t *effects) {
    const char *id = command->entry->set_mention->discord_id;
    channels_set_mention(match, *(const unsigned *)command->checked, id);
    tell(match, command, effects, "mention",
         id[0] ? KEY_EVENT_MENTION_SET : KEY_EVENT_MENTION_REMOVED,
         id[0] ? KEY_EVENT_MENTION_SET_BY_HOST : KEY_EVENT_MENTION_REMOVED_BY_HOST);
}

/* Talk goes on after the end, and so must the means to stop its posts. */
enum { FLAGS = COMMAND_PLAY | COMMAND_AFTER_END };

const handler_t discord_handlers[] = {
    {COMMAND(SET_MATCH_CHANNEL), FLAGS, NULL, apply_match_channel, admit_match_channel},
    {COMMAND(SET_SEAT_CHANNEL), FLAGS, check_seat_channel, apply_seat_channel, admit_seat_channel},
    {COMMAND(SET_MENTION), FLAGS, check_seat, apply_mention, admit_mention},
    {0},
};
