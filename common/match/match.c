#include "common/match/match.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"

_Static_assert((int)MATCH_SEATS_MAX == (int)GYUL_PLAYERS_MAX && MATCH_SEATS_MAX < 63,
               "an audience has a bit for each seat, and one more");

match_t *match_new(const char *id) {
    assert(match_id_is_valid(id));
    match_t *match = memory_new(sizeof *match);
    memcpy(match->id, id, MATCH_ID_SIZE);
    match->game = match_id_game(id);
    return match;
}

void match_destroy(match_t **match) {
    match_t *self = *match;
    if (!self) return;
    for (unsigned seat = 0; seat < self->seat_count; seat++) free(self->seats[seat].user_id);
    free(self->seats);
    free(self->settings.seed);
    free(self->settings.title);
    free(self->settings.creator);
    free(self->settings.webhook_url);
    buffer_fini(&self->layout);
    hunt_table_destroy(&self->hunt);
    gyul_table_destroy(&self->gyul);
    free(self);
    *match = NULL;
}

bool match_exists(const match_t *match) {
    return match->phase != PHASE_NONE;
}

bool match_is_over(const match_t *match) {
    return match->phase >= PHASE_FINISHED;
}

static size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

size_t match_size(const match_t *match) {
    const match_settings_t *settings = &match->settings;
    size_t size = sizeof *match + match->slot_count * sizeof *match->seats + match->layout.capacity;
    size += text_size(settings->seed) + text_size(settings->title) + text_size(settings->creator) +
            text_size(settings->webhook_url);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        size += text_size(match->seats[seat].user_id);
    if (match->hunt) size += hunt_table_size(match->hunt);
    if (match->gyul) size += gyul_table_size(match->gyul);
    return size;
}

match_owner_t match_owner(const match_t *match) {
    if (match->phase <= PHASE_DRAFT) return OWNER_LOBBY;
    return match->game == GAME_HUNT ? OWNER_RESOLVER : OWNER_SCORING;
}
