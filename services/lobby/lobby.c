#include "services/lobby/lobby.h"

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/store/registry.h"
#include "hap/internal/v1/platform.pb-c.h"
#include "hap/v1/admin.pb-c.h"
#include "hap/v1/directory.pb-c.h"
#include "hap/v1/user.pb-c.h"
#include "services/lobby/bans.h"
#include "services/lobby/blocks.h"
#include "services/lobby/channels.h"
#include "services/lobby/creation.h"
#include "services/lobby/deliveries.h"
#include "services/lobby/erasure.h"
#include "services/lobby/gate.h"
#include "services/lobby/indexer.h"
#include "services/lobby/joining.h"
#include "services/lobby/listings.h"
#include "services/lobby/moderation.h"
#include "services/lobby/quick_match.h"
#include "services/lobby/rematch.h"
#include "services/lobby/search.h"
#include "services/lobby/users.h"

bool lobby_is_settled(status_t status) {
    return status == STATUS_OK || status == STATUS_NOT_FOUND || status == STATUS_DATA_LOSS ||
           status == STATUS_FAILED_PRECONDITION || status == STATUS_UNAUTHENTICATED;
}

rpc_caller_t lobby_user_caller(const char *user_id) {
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_USER;
    caller.user_id = (char *)user_id;
    return caller;
}

void lobby_leave(const lobby_t *lobby, const match_t *table, unsigned seat, worker_done_fn *done,
                 void *context) {
    rpc_caller_t caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_SEAT;
    caller.seat = table->seats[seat].slot;
    caller.generation = table->seats[seat].generation;
    Hap__V1__LeaveMatchRequest request = HAP__V1__LEAVE_MATCH_REQUEST__INIT;
    request.match_id = (char *)table->id;
    worker_call(lobby->worker, &caller, &request.base, done, context);
}

status_t lobby_check_upgraded(const lobby_t *lobby, problem_t *problem) {
    if (registry_oldest_format(lobby->service->registry) > RECORD_FORMAT_1) return STATUS_OK;
    return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_UPGRADE_UNDER_WAY);
}

static void read_match(rpc_call_t *call, void *lobby) {
    worker_take_call(((lobby_t *)lobby)->worker, call);
}

static const struct {
    const ProtobufCServiceDescriptor *service;
    const char *method;
    rpc_handler_fn *handler;
    gate_t gate; /* For a call that lets a user into a match. */
} HANDLERS[] = {
    {&hap__v1__lobby_service__descriptor, "CreateMatch", creation_handle, GATE_IN_ADMISSION},
    {&hap__v1__lobby_service__descriptor, "EnterMatch", gate_enter_match},
    {&hap__v1__lobby_service__descriptor, "PreviewLink", read_match, GATE_IN_ADMISSION},
    {&hap__v1__lobby_service__descriptor, "JoinMatch", joining_handle, GATE_IN_ADMISSION},
    {&hap__v1__lobby_service__descriptor, "ClaimSeat", indexer_take_call, GATE_IN_ADMISSION},
    {&hap__v1__lobby_service__descriptor, "LeaveMatch", indexer_take_call},
    {&hap__v1__lobby_service__descriptor, "StartMatch", indexer_take_call},
    {&hap__v1__host_service__descriptor, "RemovePlayer", indexer_take_call},
    {&hap__v1__host_service__descriptor, "ReplacePlayer", indexer_take_call, GATE_IN_ADMISSION},
    {&hap__v1__discord_service__descriptor, "ListChannels", channels_list},
    {&hap__v1__directory_service__descriptor, "ListMatches", listings_public},
    {&hap__v1__directory_service__descriptor, "ListMyMatches", listings_mine},
    {&hap__v1__admin_service__descriptor, "SearchMatches", search_matches},
    {&hap__v1__admin_service__descriptor, "ListEndedMatches", search_ended},
    {&hap__v1__directory_service__descriptor, "QuickMatch", quick_match_handle, GATE_FIRST},
    {&hap__v1__directory_service__descriptor, "Rematch", rematch_handle},
    {&hap__v1__user_service__descriptor, "SignInGuest", users_sign_in_guest},
    {&hap__v1__user_service__descriptor, "WhoAmI", users_who_am_i},
    {&hap__v1__user_service__descriptor, "EraseUser", erasure_handle},
    {&hap__v1__user_service__descriptor, "BlockUser", blocks_block},
    {&hap__v1__user_service__descriptor, "UnblockUser", blocks_unblock},
    {&hap__v1__user_service__descriptor, "ListBlocks", blocks_list},
    {&hap__v1__admin_service__descriptor, "BanUser", bans_ban},
    {&hap__v1__admin_service__descriptor, "UnbanUser", bans_unban},
    {&hap__v1__admin_service__descriptor, "ListBans", bans_list},
    {&hap__v1__admin_service__descriptor, "ListReports", read_match},
    {&hap__v1__admin_service__descriptor, "ReadReport", read_match},
    {&hap__v1__admin_service__descriptor, "DeleteMessage", moderation_delete},
    {&hap__v1__admin_service__descriptor, "ListFailedDeliveries", deliveries_list},
    {&hap__v1__admin_service__descriptor, "Redeliver", deliveries_redeliver},
    {&hap__internal__v1__index_service__descriptor, "IndexMatch", indexer_handle},
};

static void handle_behind_gate(rpc_call_t *call, void *lobby) {
    size_t i = 0;
    while (rpc_method(HANDLERS[i].service, HANDLERS[i].method).descriptor !=
           call->method.descriptor)
        i++;
    gate_pass(lobby, call, HANDLERS[i].gate, HANDLERS[i].handler);
}

void lobby_serve(lobby_t *lobby) {
    list_init(&lobby->search.waiting);
    for (size_t i = 0; i < COUNT_OF(HANDLERS); i++) {
        rpc_server_handle(lobby->service->server,
                          rpc_method(HANDLERS[i].service, HANDLERS[i].method),
                          HANDLERS[i].gate ? handle_behind_gate : HANDLERS[i].handler, lobby);
    }
}
