/* The actions for webhooks that their receivers have not taken. */
#include "clients/cli/admin/remote.h"
#include "common/service/paging.h"

static status_t deliveries(remote_t *remote) {
    Hap__V1__ListFailedDeliveriesRequest request = HAP__V1__LIST_FAILED_DELIVERIES_REQUEST__INIT;
    request.match_id = words_joined(remote->cli->arena, remote->words, 0);
    request.page_size = PAGE_SIZE_MAX;
    do {
        Hap__V1__ListFailedDeliveriesResponse *page;
        TRY(remote_call(remote, "ListFailedDeliveries", &request, &page));
        for (size_t i = 0; i < page->n_deliveries; i++) {
            const Hap__V1__FailedDelivery *one = page->deliveries[i];
            const char *next =
                one->next_attempt ? remote_time(remote, one->next_attempt) : "given up";
            remote_list(remote, &one->base,
                        json_pack("{ss ss ss sI ss ss ss}", "match", one->match_id, "webhook",
                                  one->webhook, "type", one->type, "tries",
                                  (json_int_t)one->attempts, "last",
                                  remote_time(remote, one->last_attempt), "next", next, "error",
                                  one->error));
        }
        request.page_token = page->next_page_token;
    } while (*request.page_token);
    remote_end_list(remote, "No webhook has failed.");
    return STATUS_OK;
}

static status_t redeliver(remote_t *remote) {
    Hap__V1__RedeliverRequest request = HAP__V1__REDELIVER_REQUEST__INIT;
    Hap__V1__RedeliverResponse *reply;
    request.match_id = words_joined(remote->cli->arena, remote->words, 0);
    TRY(remote_call(remote, "Redeliver", &request, &reply));
    remote_say(remote, &reply->base, "%s will be sent again.",
               count_text(remote->cli->arena, reply->deliveries, "failed webhook"));
    return STATUS_OK;
}

const remote_action_t delivery_actions[] = {
    {"deliveries", "[MATCH]", "The webhooks that are failing, or were given up", deliveries, 0, 1},
    {"redeliver", "[MATCH]", "Send them again now; only with an API key", redeliver, 0, 1},
    {0},
};
