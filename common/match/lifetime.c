#include "common/match/lifetime.h"

#include <assert.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/channels.h"
#include "common/match/clock_rules.h"
#include "common/match/cohosts.h"
#include "common/match/undo.h"

match_t *match_new(const char *id, const game_t *const *games) {
    assert(match_id_is_valid(id));
    match_t *match = memory_new(sizeof *match);
    memcpy(match->id, id, MATCH_ID_SIZE);
    match->games = games;
    return match;
}

void match_destroy(match_t **match) {
    match_t *self = *match;
    if (!self) return;
    undo_destroy(self);
    for (unsigned seat = 0; seat < self->seat_count; seat++) {
        free(self->seats[seat].user_id);
        free(self->seats[seat].claimant);
    }
    free(self->seats);
    for (size_t i = 0; i < self->former_count; i++) free(self->formers[i].user_id);
    free(self->formers);
    free(self->mutes);
    channels_free(self);
    free(self->cohosts);
    free(self->banned_tokens);
    buffer_fini(&self->chat.messages);
    for (size_t i = 0; i < self->chat.report_count; i++) free(self->chat.reports[i].reason);
    free(self->chat.reports);
    free(self->clock_rules);
    free(self->settings.seed);
    free(self->settings.title);
    free(self->settings.creator);
    free(self->settings.webhook_url);
    for (uint32_t i = 0; i < self->settings.label_count; i++) {
        free(self->settings.labels[i].key);
        free(self->settings.labels[i].value);
    }
    free(self->settings.labels);
    if (self->game) self->game->state_free(self->state);
    free(self);
    *match = NULL;
}

static size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

size_t match_size(const match_t *match) {
    const match_settings_t *settings = &match->settings;
    size_t size = sizeof *match + match->slot_count * sizeof *match->seats + undo_size(match);
    size += text_size(settings->seed) + text_size(settings->title) + text_size(settings->creator) +
            text_size(settings->webhook_url);
    for (uint32_t i = 0; i < settings->label_count; i++)
        size += sizeof *settings->labels + text_size(settings->labels[i].key) +
                text_size(settings->labels[i].value);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        size += text_size(match->seats[seat].user_id) + text_size(match->seats[seat].claimant);
    size += channels_size(match) + cohosts_size(match);
    if (match->clock_rules) size += sizeof *match->clock_rules + match->clock_rules->schedule_size;
    size += match->banned_token_count * sizeof *match->banned_tokens;
    for (size_t i = 0; i < match->former_count; i++)
        size += sizeof *match->formers + text_size(match->formers[i].user_id);
    size += match->mute_count * sizeof *match->mutes + match->chat.messages.capacity;
    for (size_t i = 0; i < match->chat.report_count; i++)
        size += sizeof *match->chat.reports + text_size(match->chat.reports[i].reason);
    return size + (match->game ? match->game->state_size(match->state) : 0);
}
