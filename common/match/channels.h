/* The Discord channels that a match posts to, and the Discord users whom its posts mention.
 *
 * Each time that a channel is set, it gets the next number of the match's webhooks. Progress is
 * kept by that number, so a new address starts afresh from the entry that set it, and whatever was
 * waiting for the old one is never sent. */
#pragma once

#include "common/match/match.h"

/* The numbers of a match's webhooks. */
enum {
    WEBHOOK_OF_MATCH, /* The one in CreateMatch. In Discord's format, it is the public channel. */
    WEBHOOK_OF_DEPLOYMENT,
    WEBHOOK_OF_CHANNEL, /* The first that a command has set. */
};
typedef unsigned webhook_number_t;

enum { CHANNELS_MAX = MATCH_SEATS_MAX + 1 };

typedef struct {
    const char *url; /* A secret. NULL if there is no such channel. */
    webhook_number_t webhook;
    unsigned seat; /* Whose private channel it is, or NOBODY for the public one. */
} channel_t;

/* Whether that webhook is, or ever was, a Discord channel. */
static inline bool webhook_is_channel(const match_t *match, webhook_number_t webhook) {
    return webhook >= WEBHOOK_OF_CHANNEL ||
           (webhook == WEBHOOK_OF_MATCH && match->settings.webhook_is_discord);
}

/* A seat's channel, or the public one for NOBODY. */
channel_t channel_of(const match_t *match, unsigned seat);

/* The channel with that number, if it is set now. */
channel_t channel_find(const match_t *match, webhook_number_t webhook);

/* The channel, other than that of `seat`, that posts to the same place as `url`, if one does. */
channel_t channel_sharing(const match_t *match, unsigned seat, const char *url);

/* The Discord user's id that stands for a seat, or NULL. */
const char *channels_mention(const match_t *match, unsigned seat);

/* Whether the match's own webhook, or a channel that is set, may be posted to. Any channel may go
 * to HAP_DISCORD_HOSTS, and only what an API key gave in CreateMatch to HAP_WEBHOOK_HOSTS. */
MUST_CHECK status_t webhook_check_host(const match_t *match, webhook_number_t webhook,
                                       const text_list_t *webhook_hosts,
                                       const text_list_t *discord_hosts, problem_t *problem);

/* Both copy the text, and take an empty one for none. */
void channels_set(match_t *match, unsigned seat, const char *url);
void channels_set_mention(match_t *match, unsigned seat, const char *discord_id);

/* How often that channel has been set or removed, since its seat last changed hands. */
unsigned channels_changes(const match_t *match, unsigned seat);

/* Ends the channel and the mention of a seat that changes hands, or whose player is banned. */
void channels_clear_seat(match_t *match, unsigned seat);

/* The same for a player who is replaced for absence, which reopening the round can undo. The
 * channel then starts afresh, unless its address has become another's channel meanwhile. */
void channels_suspend_seat(match_t *match, unsigned seat);
void channels_resume_seat(match_t *match, unsigned seat);

void channels_free(match_t *match);
size_t channels_size(const match_t *match);
