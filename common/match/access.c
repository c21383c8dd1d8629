#include "common/match/access.h"

#include <sodium.h>

#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/bans.h"
#include "common/match/cohosts.h"
#include "common/match/people.h"
#include "common/match/text.h"

status_t access_check_role(unsigned roles, Hap__V1__Role role, problem_t *problem) {
    if (roles & sender_of(role)) return STATUS_OK;
    arena_t arena = {0};
    params_t *needed = PARAMS();
    needed->parts = sender_phrases(roles, &arena, &needed->n_parts);
    problem_refuse(problem, STATUS_PERMISSION_DENIED, KEY_CALL_NEEDS_TOKEN, needed);
    arena_fini(&arena);
    return STATUS_PERMISSION_DENIED;
}

unsigned access_slot_seat(const match_t *match, uint32_t slot) {
    if (slot < match->seat_count && match->seats[slot].slot == slot) return slot;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].slot == slot) return seat;
    return NOBODY;
}

static phrase_key_t revocation_key(const match_t *match, uint32_t slot, uint32_t generation) {
    const former_t *holder = people_token_holder(match, slot, generation);
    if (holder && holder->reason == EXIT_ABSENT && !match_is_version_1(match))
        return KEY_TOKEN_REVOKED_ABSENT;
    if (holder && holder->reason == EXIT_LEFT && !match_is_version_1(match))
        return KEY_TOKEN_REVOKED_LEFT;
    return holder && holder->reason == EXIT_REMOVED ? KEY_TOKEN_REVOKED_REMOVED : KEY_TOKEN_REVOKED;
}

status_t access_find_seat(const match_t *match, uint32_t slot, uint32_t generation, uint32_t *seat,
                          problem_t *problem) {
    unsigned found = access_slot_seat(match, slot);
    if (found == NOBODY || match->seats[found].generation != generation ||
        match->seats[found].is_bot || !match->seats[found].name[0]) {
        TRY(bans_check_token(match, slot, generation, problem));
        return REFUSE(problem, STATUS_UNAUTHENTICATED, revocation_key(match, slot, generation));
    }
    *seat = found;
    return STATUS_OK;
}

unsigned access_viewer_seat(const match_t *match, const viewer_t *viewer) {
    if (viewer->role != HAP__V1__ROLE__ROLE_SEAT) return NOBODY;
    unsigned seat = access_slot_seat(match, viewer->slot);
    return seat != NOBODY && match->seats[seat].generation == viewer->generation ? seat : NOBODY;
}

audience_t access_audience_of(const match_t *match, const viewer_t *viewer) {
    unsigned seat = access_viewer_seat(match, viewer);
    return seat != NOBODY ? seat_bit(seat) : access_is_host(viewer) ? THE_HOST : SPECTATORS;
}

unsigned access_visible_seat(const match_t *match, const viewer_t *viewer) {
    if (match->settings.host_sees_all && access_is_host(viewer)) return EVERY_SEAT;
    return access_viewer_seat(match, viewer);
}

status_t access_check_may_sit(const match_t *match, const char *user_id, problem_t *problem) {
    const char *creator = match->settings.creator;
    if (!match->settings.host_sees_all || !creator || !user_id || strcmp(creator, user_id) != 0)
        return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_OVERSIGHT_HOST_MAY_NOT_SIT);
}

unsigned access_user_seat(const match_t *match, const char *user_id) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].user_id && strcmp(match->seats[seat].user_id, user_id) == 0)
            return seat;
    return NOBODY;
}

/* The generation of the host's or the spectators' valid token. */
static uint32_t onlooker_generation(const match_t *match, Hap__V1__Role role) {
    return role == HAP__V1__ROLE__ROLE_HOST ? match->links.host_generation
                                            : match->links.spectator_generation;
}

status_t access_check_viewer(const match_t *match, const viewer_t *viewer, problem_t *problem) {
    if (viewer->role == HAP__V1__ROLE__ROLE_SEAT)
        return access_find_seat(match, viewer->slot, viewer->generation, &(uint32_t){0}, problem);
    if (access_cohost(viewer)) {
        const cohost_t *cohost = cohosts_find(match, viewer->slot);
        if (cohost && viewer->generation == cohosts_generation(match, cohost)) return STATUS_OK;
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_REVOKED_COHOST);
    }
    /* A later generation is one whose reissue was lost in a restore. Its holder stays in. */
    if (viewer->generation >= onlooker_generation(match, viewer->role)) return STATUS_OK;
    bool is_host = viewer->role == HAP__V1__ROLE__ROLE_HOST;
    if (is_host) TRY(bans_check_token(match, HOST_SLOT, viewer->generation, problem));
    return REFUSE(problem, STATUS_UNAUTHENTICATED,
                  is_host ? KEY_TOKEN_REVOKED_HOST : KEY_TOKEN_REVOKED_SPECTATOR);
}

status_t access_find_viewer(const match_t *match, const Hap__Internal__V1__Caller *caller,
                            viewer_t *viewer, problem_t *problem) {
    TRY(access_check_role(BY_VIEWER, caller->role, problem));
    TRY(match_check_exists(match, problem));
    *viewer = (viewer_t){caller->role, caller->seat, caller->generation};
    if (caller->role == HAP__V1__ROLE__ROLE_PLATFORM)
        *viewer = (viewer_t){HAP__V1__ROLE__ROLE_HOST, .generation = API_KEY_GENERATION};
    if (caller->role == HAP__V1__ROLE__ROLE_MODERATOR)
        *viewer = (viewer_t){HAP__V1__ROLE__ROLE_SPECTATOR, .generation = API_KEY_GENERATION};
    return access_check_viewer(match, viewer, problem);
}

char *access_secret_digest(const match_t *match, const char *secret, const keys_t *keys,
                           arena_t *arena) {
    const bytes_t parts[] = {text_bytes(match->id), text_bytes(secret)};
    uint8_t digest[REQUEST_DIGEST_SIZE];
    keys_digest(keys, parts, COUNT_OF(parts), digest);
    return text_hex(digest, sizeof digest, arena);
}

bool access_is_reissuer(const match_t *match, const match_call_t *call, const char *secret) {
    const links_t *links = &match->links;
    if (call->caller->role != HAP__V1__ROLE__ROLE_HOST || call->caller->seat != 0 ||
        call->caller->generation + 1 != links->host_generation)
        return false;
    const char *digest = access_secret_digest(match, secret, call->keys, call->arena);
    return sodium_memcmp(digest, links->secret_digest, sizeof links->secret_digest) == 0;
}

char *access_token(const match_t *match, Hap__V1__Role role, unsigned seat, const keys_t *keys,
                   arena_t *arena) {
    if (!keys) return "";
    uint32_t slot = seat == NOBODY ? 0 : match->seats[seat].slot;
    uint32_t generation =
        seat == NOBODY ? onlooker_generation(match, role) : match->seats[seat].generation;
    return token_for_match(arena, keys, role, match->id, slot, generation, match->created_ms);
}

char *access_invitation(const match_t *match, const keys_t *keys, arena_t *arena) {
    if (!keys || match->phase != &PHASE_OPEN) return "";
    char *invitation = arena_alloc(arena, INVITATION_SIZE);
    keys_invitation(keys, match->id, invitation);
    return invitation;
}

Hap__V1__SeatAccess *access_to_seat(const match_t *match, unsigned seat, bool gives_token,
                                    const keys_t *keys, arena_t *arena) {
    const seat_t *held = &match->seats[seat];
    Hap__V1__SeatAccess *access = MESSAGE_NEW(arena, hap__v1__seat_access);
    access->name = arena_string(arena, held->name);
    if (!keys || !held->name[0] || held->is_bot) return access;
    if (held->unclaimed) {
        access->claim_code = access_token(match, HAP__V1__ROLE__ROLE_CLAIM, seat, keys, arena);
        access->link = arena_printf(arena, "/#/claim/%s/%s", match->id, access->claim_code);
    } else if (gives_token) {
        access->token = access_token(match, HAP__V1__ROLE__ROLE_SEAT, seat, keys, arena);
    }
    return access;
}
