#include "common/match/match.h"

#include "common/auth/user.h"
#include "common/base/message.h"

_Static_assert(MATCH_SEATS_MAX <= 62, "an audience has a bit for each seat, and two more");

status_t match_check_exists(const match_t *match, problem_t *problem) {
    if (match_exists(match)) return STATUS_OK;
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_MATCH_NOT_FOUND, .value = match->id);
}

bool match_has_host(const match_t *match) {
    return !match->settings.creator || user_is_person(match->settings.creator);
}

service_kind_t match_owner(const match_t *match) {
    return !match->game || match->phase->is_in_lobby ? SERVICE_LOBBY : match->game->service;
}

entry_t *match_new_entry(const match_t *match, int64_t now_ms, arena_t *arena) {
    entry_t *entry = MESSAGE_NEW(arena, hap__v1__entry);
    entry->at_ms = now_ms > match->now_ms ? now_ms : match->now_ms;
    return entry;
}
