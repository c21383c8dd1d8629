#include "common/service/moderation_log.h"

#include <stdio.h>

#include "common/runtime/log.h"
#include "hap/v1/admin.pb-c.h"

enum { ACT_SIZE = 120 };

#define IS(request, name) ((request)->descriptor == &hap__v1__##name##_request__descriptor)

/* Leaves `act` as it is for a call that only lists or searches. */
static void describe(const void *request, const void *response, char act[ACT_SIZE]) {
    const ProtobufCMessage *message = request;
    if (IS(message, read_report)) {
        const Hap__V1__ReadReportRequest *read = request;
        snprintf(act, ACT_SIZE, "read the messages around report %u", read->report_id);
    } else if (IS(message, close_report)) {
        const Hap__V1__CloseReportRequest *close = request;
        snprintf(act, ACT_SIZE, "closed report %u", close->report_id);
    } else if (IS(message, delete_message)) {
        const Hap__V1__DeleteMessageRequest *deletion = request;
        snprintf(act, ACT_SIZE, "deleted message %s", deletion->message_id);
    } else if (IS(message, silence_seat)) {
        const Hap__V1__SilenceSeatRequest *silence = request;
        snprintf(act, ACT_SIZE, "%s %s", silence->undo ? "lifted the silence of" : "silenced",
                 silence->host ? "the host" : "a player");
    } else if (IS(message, ban_user)) {
        const Hap__V1__BanUserResponse *ban = response;
        snprintf(act, ACT_SIZE, "banned player %s for %u seconds", ban->player_id,
                 ((const Hap__V1__BanUserRequest *)request)->seconds);
    } else if (IS(message, unban_user)) {
        const Hap__V1__UnbanUserResponse *unban = response;
        snprintf(act, ACT_SIZE, "unbanned player %s%s", unban->player_id,
                 unban->was_banned ? "" : ", who was not banned");
    } else if (IS(message, redeliver)) {
        const Hap__V1__RedeliverResponse *redelivery = response;
        snprintf(act, ACT_SIZE, "had failed webhooks sent again, %u in all",
                 redelivery->deliveries);
    }
}

void moderation_log_call(const rpc_call_t *call, const ProtobufCMessage *response) {
    /* A forwarded call is logged by the service that it came to first. */
    if (call->method.service != &hap__v1__admin_service__descriptor || call->caller->forwarded)
        return;
    char act[ACT_SIZE] = "";
    describe(call->request, response, act);
    if (!*act) return;
    bool is_moderator = call->caller->role == HAP__V1__ROLE__ROLE_MODERATOR;
    log_traced(LOG_LEVEL_INFO, call->match_id, call->request_id, call->traceparent,
               "moderation: %s %s", is_moderator ? "a moderator's key" : "an API key", act);
}
