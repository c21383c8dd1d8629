#include "services/lobby/creation.h"

#include "common/auth/user.h"
#include "common/games/games.h"
#include "common/match/commands/admit.h"
#include "common/match/commands/dispatch.h"
#include "common/match/discord_url.h"
#include "common/match/lifetime.h"
#include "common/match/webhook_url.h"
#include "common/runtime/zones.h"
#include "common/service/refuse.h"
#include "services/lobby/index.h"
#include "services/lobby/indexer.h"
#include "services/lobby/policy.h"

/* A user's new match counts against their limit for this long, by when it has been added to
 * their list. */
enum { RESERVATION_MS = 60000 };

static void on_created(rpc_call_t *call, bytes_t reply) {
    const Hap__V1__CreateMatchResponse *made =
        MESSAGE_UNPACK(&call->arena, hap__v1__create_match_response, reply);
    indexer_then_reply(call->data, call, made->match_id, reply);
}

/* A match can be searched for, and is in its users' lists, by the time its creator is answered. */
static void hand_to_worker(const lobby_t *lobby, rpc_call_t *call) {
    worker_take_call_then(lobby->worker, call, on_created);
}

static void on_reserved(void *context, const redis_result_t *result) {
    rpc_call_t *call = context;
    const lobby_t *lobby = call->data;
    if (refuse_failure(call, result)) return;
    if (script_said(result, "full")) {
        const char *user_id = call->caller->user_id;
        rpc_refuse(
            call, STATUS_RESOURCE_EXHAUSTED,
            PROBLEM(user_is_guest(user_id) ? KEY_GUEST_TOO_MANY_MATCHES : KEY_USER_TOO_MANY_MATCHES,
                    .max = policy_matches_max(lobby->service->settings, user_id)));
    } else {
        hand_to_worker(lobby, call);
    }
}

static status_t try_out(const lobby_t *lobby, rpc_call_t *call, const char *id,
                        problem_t *problem) {
    static const uint8_t ENTROPY[MATCH_ENTROPY_SIZE];
    const settings_t *settings = lobby->service->settings;
    match_call_t trial = {.caller = call->caller,
                          .request = call->request,
                          .now_ms = store_now_ms(lobby->service->store),
                          .keys = worker_keys(lobby->worker),
                          .arena = &call->arena,
                          .entropy = ENTROPY,
                          .zones = &system_zones,
                          .chat_allowed = (chat_level_t)settings->chat,
                          .fixes_names = settings->fixed_names};
    match_t *match = match_new(id, all_games);
    Hap__V1__Entry *entry = NULL;
    status_t status = match_admit(match, &trial, &entry, problem);
    if (status == STATUS_OK)
        status = match_check(match, &(command_t){entry, &call->arena}, problem);
    match_destroy(&match);
    return status;
}

/* A request that the worker would refuse is refused here, so that it uses none of the places. */
static status_t reserve(const lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    const settings_t *settings = lobby->service->settings;
    if (settings->user_matches == 0)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_USER_MAY_NOT_CREATE);
    char id[MATCH_ID_SIZE];
    TRY(worker_match_id(lobby->worker, call->caller, call->request, id, problem));
    TRY(try_out(lobby, call, id, problem));
    script_t script = index_script(&call->arena, call->caller->user_id);
    script_text(&script, id);
    script_number(&script, policy_matches_max(settings, call->caller->user_id));
    script_number(&script, RESERVATION_MS);
    index_run(lobby, &script, "reserve", on_reserved, call);
    return STATUS_OK;
}

/* A resend must be answered even if the user has no place left, or Redis takes no writes. */
static void on_log_sought(void *context, const redis_result_t *result) {
    rpc_call_t *call = context;
    if (refuse_failure(call, result)) return;
    if (result->reply->integer) {
        hand_to_worker(call->data, call);
    } else {
        problem_t problem;
        status_t status = reserve(call->data, call, &problem);
        if (status != STATUS_OK) rpc_refuse(call, status, &problem);
    }
}

static void seek_log(lobby_t *lobby, rpc_call_t *call, const char *id, redis_done_fn *done) {
    call->data = lobby;
    store_has_log(lobby->service->store, id, done, call);
}

static status_t create(lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    char id[MATCH_ID_SIZE];
    TRY(worker_match_id(lobby->worker, call->caller, call->request, id, problem));
    if (policy_matches_max(lobby->service->settings, call->caller->user_id) >= 0) {
        seek_log(lobby, call, id, on_log_sought);
    } else {
        hand_to_worker(lobby, call);
    }
    return STATUS_OK;
}

static void on_twin_sought(void *context, const redis_result_t *result) {
    rpc_call_t *call = context;
    if (refuse_failure(call, result)) return;
    if (result->reply->integer) {
        rpc_refuse(call, STATUS_INVALID_ARGUMENT,
                   PROBLEM(KEY_REQUEST_ID_OTHER_GAME, .field = "requestId"));
    } else {
        problem_t problem;
        status_t status = create(call->data, call, &problem);
        if (status != STATUS_OK) rpc_refuse(call, status, &problem);
    }
}

/* The match refuses any other format from a user, who so learns nothing of HAP_WEBHOOK_HOSTS. */
static status_t check_webhook(const lobby_t *lobby, const rpc_call_t *call, problem_t *problem) {
    const Hap__V1__Webhook *webhook = ((const Hap__V1__CreateMatchRequest *)call->request)->webhook;
    const settings_t *settings = lobby->service->settings;
    bool is_by_key = call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM;
    status_t status =
        is_by_key ? webhook_url_check(webhook->url, &settings->webhook_hosts, problem) : STATUS_OK;
    bool is_discord = strcmp(notation_word(webhook->format).text, "discord") == 0;
    if (!is_discord || (is_by_key && (status == STATUS_OK || settings->discord_hosts.count == 0)))
        return status;
    TRY(discord_url_check("webhook.url", webhook->url, &settings->discord_hosts, problem));
    /* A timer of the first release does not know this list. */
    return lobby_check_upgraded(lobby, problem);
}

/* A match's id depends on its game's service, so the match's own log cannot tell that the request
 * id was used for a game of the other service. */
static status_t seek_twin(lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = call->request;
    if (request->webhook) TRY(check_webhook(lobby, call, problem));
    char id[MATCH_ID_SIZE];
    TRY(worker_match_id(lobby->worker, call->caller, request, id, problem));
    match_id_switch_service(id);
    seek_log(lobby, call, id, on_twin_sought);
    return STATUS_OK;
}

void creation_handle(rpc_call_t *call, void *context) {
    problem_t problem;
    status_t status = seek_twin(context, call, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}
