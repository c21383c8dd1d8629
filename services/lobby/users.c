#include "services/lobby/users.h"

#include <sodium.h>

#include "common/auth/user.h"
#include "common/base/names.h"
#include "common/base/refusal.h"
#include "common/match/talk.h"
#include "hap/v1/user.pb-c.h"
#include "services/lobby/policy.h"

enum { GUEST_ID_BYTES = 12 };
_Static_assert((int)NAME_BYTES_MAX < (int)USER_NAME_SIZE, "a token holds any name");

static status_t guest_claims(const lobby_t *lobby, const Hap__V1__SignInGuestRequest *request,
                             claims_t *claims, problem_t *problem) {
    if (!lobby->service->settings->guests)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_GUEST_NOT_ADMITTED);
    int64_t now_ms = store_now_ms(lobby->service->store);
    if (*request->token) {
        TRY(token_read(worker_keys(lobby->worker), request->token, now_ms, claims, problem));
        if (!user_is_guest(claims->user_id))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GUEST_BAD_TOKEN, .field = "token");
    } else {
        uint8_t id[GUEST_ID_BYTES];
        randombytes_buf(id, sizeof id);
        *claims = (claims_t){.role = HAP__V1__ROLE__ROLE_USER, .user_id = "g:"};
        sodium_bin2hex(claims->user_id + 2, sizeof claims->user_id - 2, id, sizeof id);
    }
    claims->expires_ms = now_ms + GUEST_TOKEN_LIFETIME_MS;
    return name_parse(request->name, claims->name, problem);
}

void users_sign_in_guest(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    claims_t claims;
    problem_t problem;
    status_t status = guest_claims(lobby, call->request, &claims, &problem);
    if (status != STATUS_OK) {
        rpc_refuse(call, status, &problem);
        return;
    }
    const keys_t *keys = worker_keys(lobby->worker);
    Hap__V1__SignInGuestResponse response = HAP__V1__SIGN_IN_GUEST_RESPONSE__INIT;
    response.token = token_mint(&call->arena, keys, &claims);
    response.name = claims.name;
    response.player_id = player_id_of(keys, player_key(claims.user_id).text, &call->arena);
    rpc_reply(call, &response.base);
}

static void add_limits(const settings_t *settings, const char *user_id,
                       Hap__V1__WhoAmIResponse *response, arena_t *arena) {
    if (policy_matches_max(settings, user_id) == 0)
        ARENA_PUSH(arena, response, disallowed, "CreateMatch");
    if (!policy_offers(settings, settings->quick_match))
        ARENA_PUSH(arena, response, disallowed, "QuickMatch");
    if (!policy_offers(settings, settings->rematch))
        ARENA_PUSH(arena, response, disallowed, "Rematch");
    response->name_is_fixed = settings->fixed_names && user_is_platforms(user_id);
}

void users_who_am_i(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    const rpc_caller_t *caller = call->caller;
    Hap__V1__WhoAmIResponse response = HAP__V1__WHO_AM_IRESPONSE__INIT;
    response.role = caller->role;
    response.version = HAP_VERSION;
    response.chat = talk_level_name((chat_level_t)lobby->service->settings->chat);
    response.guests_allowed = lobby->service->settings->guests;
    add_limits(lobby->service->settings, caller->user_id, &response, &call->arena);
    if (user_is_person(caller->user_id)) {
        response.name = caller->name;
        response.guest = user_is_guest(caller->user_id);
        response.player_id = player_id_of(worker_keys(lobby->worker),
                                          player_key(caller->user_id).text, &call->arena);
    }
    rpc_reply(call, &response.base);
}
