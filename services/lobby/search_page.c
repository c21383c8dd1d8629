#include "services/lobby/search_page.h"

#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/match/describe.h"
#include "common/worker/search_terms.h"

static void on_read(void *context, const worker_result_t *seen);

static void take_turns(lobby_t *lobby) {
    while (lobby->search.read_count < SEARCH_READS_MAX && !list_is_empty(&lobby->search.waiting)) {
        search_page_t *page = CONTAINER_OF(lobby->search.waiting.next, search_page_t, link);
        list_remove(&page->link);
        lobby->search.read_count++;
        worker_inspect(lobby->worker, page->ids[page->read_count], false, on_read, page);
    }
}

static void add_match(search_page_t *page, const match_t *match, arena_t *scratch) {
    if (page->wants_ended && !match_is_over(match)) return;
    if (!search_terms_fit(page->terms, match, scratch)) return;
    const Hap__V1__WebhookData *data =
        describe_match(match, worker_keys(page->lobby->worker), scratch);
    page->size += protobuf_c_message_get_packed_size(&data->base);
    ARENA_PUSH(&page->call->arena, page, matches, message_copy(&page->call->arena, &data->base));
}

static bool is_complete(const search_page_t *page) {
    return page->read_count == page->n_ids || page->size >= SEARCH_PAGE_BYTES ||
           loop_now_ms(page->lobby->service->loop) >= page->until_ms;
}

/* A match that has expired or is damaged is passed over. Any other failure ends the page before
 * that match, so that the next page tries it again. */
static void on_read(void *context, const worker_result_t *seen) {
    search_page_t *page = context;
    lobby_t *lobby = page->lobby;
    bool has_failed = seen->status != STATUS_OK && seen->status != STATUS_NOT_FOUND &&
                      seen->status != STATUS_DATA_LOSS;
    if (seen->status == STATUS_OK) add_match(page, seen->match, seen->arena);
    page->read_count += !has_failed;
    if (has_failed || is_complete(page)) {
        lobby->search.page_count--;
        if (page->read_count == 0)
            rpc_refuse(page->call, seen->status, seen->problem);
        else
            page->reply(page);
    } else {
        list_append(&lobby->search.waiting, &page->link);
    }
    lobby->search.read_count--;
    take_turns(lobby);
}

void search_page_fill(search_page_t *page) {
    lobby_t *lobby = page->lobby;
    if (page->n_ids == 0) {
        page->reply(page);
    } else if (lobby->search.page_count == SEARCH_PAGES_MAX) {
        rpc_refuse(page->call, STATUS_RESOURCE_EXHAUSTED,
                   PROBLEM(KEY_SEARCH_TOO_MANY, .max = SEARCH_PAGES_MAX));
    } else {
        page->until_ms = loop_now_ms(lobby->service->loop) + SEARCH_PAGE_MS;
        lobby->search.page_count++;
        list_init(&page->link);
        list_append(&lobby->search.waiting, &page->link);
        take_turns(lobby);
    }
}
