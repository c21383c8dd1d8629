/* The commands that tie a match to Discord. */
#include <stdio.h>
#include <strings.h>

#include "clients/cli/match/show.h"

/* The last word, which is empty if it is `off`. Discord copies a link or a mention as <...> or
 * <@...>. */
static char *value_of(const command_run_t *run) {
    char *typed = run->words.at[run->words.count - 1];
    words_t inner = words_split(run->arena, (words_t){&typed, 1}, " <@!>");
    char *word = inner.count == 1 ? inner.at[0] : typed;
    return strcasecmp(word, "off") == 0 ? "" : word;
}

/* The words before that one. */
static char *player_of(const command_run_t *run) {
    return words_joined(run->arena, (words_t){run->words.at, run->words.count - 1}, 0);
}

static status_t fill_channel(command_run_t *run) {
    if (run->words.count == 1 && !run->view->you) {
        Hap__V1__SetMatchChannelRequest *request =
            cli_command_set_method(run, "DiscordService/SetMatchChannel");
        request->url = value_of(run);
    } else {
        Hap__V1__SetSeatChannelRequest *request = run->request;
        request->player = player_of(run);
        request->url = value_of(run);
    }
    return STATUS_OK;
}

static status_t print_channel(command_run_t *run) {
    if (run->in_repl) return STATUS_OK;
    bool is_public = run->words.count == 1 && !run->view->you;
    printf("The %s channel is %s\n", is_public ? "public" : "private",
           *value_of(run) ? "set. `hap channels` says whether posts reach it." : "removed.");
    return STATUS_OK;
}

static status_t fill_mention(command_run_t *run) {
    Hap__V1__SetMentionRequest *request = run->request;
    request->player = player_of(run);
    request->discord_id = value_of(run);
    return STATUS_OK;
}

static const char *explain(const char *state) {
    static const char *const ADVICE[][2] = {
        {"retrying", ": Discord is not taking posts just now, and they will follow"},
        {"skipping", ": the last post was given up; a forum needs ?thread_id= in the address"},
        {"stopped", ": the webhook is gone; make a new one, and set the channel again"},
        {"blocked", ": ask whoever runs the server to add its host to HAP_DISCORD_HOSTS"},
    };
    for (size_t i = 0; i < sizeof ADVICE / sizeof *ADVICE; i++)
        if (strcmp(state, ADVICE[i][0]) == 0) return ADVICE[i][1];
    return "";
}

static status_t print_channels(command_run_t *run) {
    const Hap__V1__ListChannelsResponse *reply = run->reply;
    if (reply->n_channels == 0) puts("No channel that you may know of is set.");
    for (size_t i = 0; i < reply->n_channels; i++) {
        const Hap__V1__Channel *channel = reply->channels[i];
        print_line(STYLE_PLAIN, "%s%s channel is %s%s.", channel->player,
                   *channel->player ? "'s private" : "The public", channel->state,
                   explain(channel->state));
    }
    for (size_t i = 0; i < reply->n_mentioned; i++)
        print_line(STYLE_PLAIN, "Reminders mention %s.", reply->mentioned[i]);
    if (!reply->allowed)
        print_line(STYLE_PLAIN, "To set one, ask whoever runs the server to set "
                                "HAP_DISCORD_HOSTS=discord.com and restart it.");
    return STATUS_OK;
}

const cli_command_t discord_commands[] = {
    {"channel", "[PLAYER] URL|off", "Post to a Discord channel", "DiscordService/SetSeatChannel",
     NULL, 1, WORDS_ANY, .fill = fill_channel, .print = print_channel,
     .more = "A player sets their private channel, and the host the public one. A host who sees\n"
             "all may name a player, to set theirs. To get the URL, open the channel's settings\n"
             "in Discord, and choose Integrations, Webhooks, New Webhook and Copy Webhook URL."},
    {"mention", "[PLAYER] ID|off", "Have reminders mention a Discord user",
     "DiscordService/SetMention", "Done.", 1, WORDS_ANY, .fill = fill_mention,
     .more = "The host names a player. To get the ID, turn on Developer Mode in Discord's\n"
             "advanced settings, right-click the user, and choose Copy User ID."},
    {"channels", "", "Say whether posts reach Discord", "DiscordService/ListChannels",
     .needs_no_view = true, .print = print_channels},
    {0},
};
