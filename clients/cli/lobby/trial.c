#include "clients/cli/lobby/trial.h"

#include <time.h>

#include "common/base/message.h"
#include "common/games/games.h"
#include "common/match/commands/admit.h"
#include "common/match/commands/dispatch.h"
#include "common/match/lifetime.h"
#include "common/match/view.h"
#include "common/runtime/zones.h"

static status_t create(match_t *match, const match_call_t *call, Hap__V1__View **view,
                       problem_t *problem) {
    command_t command = {.arena = call->arena};
    TRY(match_admit(match, call, &command.entry, problem));
    TRY(match_check(match, &command, problem));
    match_apply(match, &command, &(effects_t){.arena = call->arena, .zones = call->zones});
    const viewer_t host = {.role = HAP__V1__ROLE__ROLE_HOST};
    /* A view points into its match, which is about to go. */
    *view = message_copy(call->arena, &view_whole(match, &host, NULL, call->arena)->base);
    return STATUS_OK;
}

status_t trial_create(arena_t *arena, const Hap__V1__CreateMatchRequest *request, bool has_api_key,
                      const char *user_name, Hap__V1__View **view, problem_t *problem) {
    static const keys_t keys;
    static const uint8_t entropy[MATCH_ENTROPY_SIZE];
    const game_t *game = NULL;
    TRY(game_parse(all_games, request->game, KEY_CREATE_UNKNOWN_GAME, &game, problem));
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = has_api_key ? HAP__V1__ROLE__ROLE_PLATFORM : HAP__V1__ROLE__ROLE_USER;
    if (!has_api_key) {
        caller.user_id = "u:host";
        caller.name = (char *)user_name;
    }
    char id[MATCH_ID_SIZE];
    match_id_derive(id, game->service, keys.match_id, caller.user_id, request->request_id);
    match_t *match = match_new(id, all_games);
    const match_call_t call = {.caller = &caller,
                               .request = &request->base,
                               .now_ms = (int64_t)time(NULL) * SECOND_MS,
                               .keys = &keys,
                               .arena = arena,
                               .entropy = entropy,
                               .zones = &system_zones};
    status_t status = create(match, &call, view, problem);
    match_destroy(&match);
    return status;
}
