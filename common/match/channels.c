#include "common/match/channels.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/discord_url.h"
#include "common/match/text.h"
#include "common/match/webhook_url.h"

typedef struct {
    char *url;
    char *mention;
    webhook_number_t webhook;
    unsigned changes;
    bool is_suspended;
} stored_channel_t;

struct channels {
    webhook_number_t next_webhook;
    stored_channel_t slots[]; /* One for each slot, and then the public channel. */
};

static size_t channels_bytes(const match_t *match) {
    return sizeof *match->channels + (match->slot_count + 1U) * sizeof(stored_channel_t);
}

/* NULL while the match has set nothing. */
static stored_channel_t *find(const match_t *match, unsigned seat) {
    if (!match->channels) return NULL;
    return &match->channels->slots[seat == NOBODY ? match->slot_count : match->seats[seat].slot];
}

static stored_channel_t *find_or_add(match_t *match, unsigned seat) {
    if (!match->channels) {
        match->channels = memory_new(channels_bytes(match));
        match->channels->next_webhook = WEBHOOK_OF_CHANNEL;
    }
    return find(match, seat);
}

static void replace_text(char **kept, const char *text) {
    free(*kept);
    *kept = text[0] ? string_dup(text) : NULL;
}

channel_t channel_of(const match_t *match, unsigned seat) {
    const stored_channel_t *stored = find(match, seat);
    if (stored && stored->is_suspended) return (channel_t){.seat = seat};
    if (stored && stored->changes) return (channel_t){stored->url, stored->webhook, seat};
    bool is_from_creation = seat == NOBODY && match->settings.webhook_is_discord;
    return (channel_t){is_from_creation ? match->settings.webhook_url : NULL, WEBHOOK_OF_MATCH,
                       seat};
}

channel_t channel_find(const match_t *match, webhook_number_t webhook) {
    for (unsigned seat = 0; seat <= match->seat_count; seat++) {
        channel_t channel = channel_of(match, seat < match->seat_count ? seat : NOBODY);
        if (channel.url && channel.webhook == webhook) return channel;
    }
    return (channel_t){.seat = NOBODY};
}

channel_t channel_sharing(const match_t *match, unsigned seat, const char *url) {
    for (unsigned i = 0; i <= match->seat_count; i++) {
        channel_t other = channel_of(match, i < match->seat_count ? i : NOBODY);
        if (other.seat != seat && other.url && discord_url_is_same_place(url, other.url))
            return other;
    }
    return (channel_t){0};
}

const char *channels_mention(const match_t *match, unsigned seat) {
    const stored_channel_t *stored = find(match, seat);
    return stored && !stored->is_suspended ? stored->mention : NULL;
}

status_t webhook_check_host(const match_t *match, webhook_number_t webhook,
                            const text_list_t *webhook_hosts, const text_list_t *discord_hosts,
                            problem_t *problem) {
    const char *channel = channel_find(match, webhook).url;
    status_t status = channel ? discord_url_check("url", channel, discord_hosts, problem)
                              : STATUS_PERMISSION_DENIED;
    if (status == STATUS_OK ||
        (channel && (webhook != WEBHOOK_OF_MATCH || match->settings.webhook_is_users)))
        return status;
    return webhook_url_check(text_or_empty(match->settings.webhook_url), webhook_hosts, problem);
}

void channels_set(match_t *match, unsigned seat, const char *url) {
    stored_channel_t *stored = find_or_add(match, seat);
    replace_text(&stored->url, url);
    /* A removal takes a number too, so that none changes when an erasure empties an address. */
    stored->webhook = match->channels->next_webhook++;
    stored->changes++;
}

void channels_set_mention(match_t *match, unsigned seat, const char *discord_id) {
    replace_text(&find_or_add(match, seat)->mention, discord_id);
}

unsigned channels_changes(const match_t *match, unsigned seat) {
    return match->channels ? find(match, seat)->changes : 0;
}

static void clear(stored_channel_t *stored) {
    free(stored->url);
    free(stored->mention);
    *stored = (stored_channel_t){0};
}

void channels_clear_seat(match_t *match, unsigned seat) {
    if (match->channels) clear(find(match, seat));
}

void channels_suspend_seat(match_t *match, unsigned seat) {
    if (match->channels) find(match, seat)->is_suspended = true;
}

void channels_resume_seat(match_t *match, unsigned seat) {
    stored_channel_t *stored = find(match, seat);
    if (!stored) return;
    if (stored->url && channel_sharing(match, seat, stored->url).url)
        replace_text(&stored->url, "");
    stored->is_suspended = false;
    if (stored->changes) stored->webhook = match->channels->next_webhook++;
}

void channels_free(match_t *match) {
    for (unsigned slot = 0; match->channels && slot <= match->slot_count; slot++)
        clear(&match->channels->slots[slot]);
    free(match->channels);
}

size_t channels_size(const match_t *match) {
    if (!match->channels) return 0;
    size_t size = channels_bytes(match);
    for (unsigned slot = 0; slot <= match->slot_count; slot++) {
        const stored_channel_t *stored = &match->channels->slots[slot];
        if (stored->url) size += strlen(stored->url) + 1;
        if (stored->mention) size += strlen(stored->mention) + 1;
    }
    return size;
}
