#include "common/worker/ending.h"

#include "common/match/rating.h"
#include "common/record/users.h"
#include "common/worker/search_terms.h"

static bool has_other_followers(const worker_t *worker, const match_t *match) {
    return match->has_users || match->settings.listed || match->chat.holds_deleted_text ||
           rating_has_result(match) || worker_has_webhooks(worker, match);
}

void ending_file(const cached_t *cached) {
    if (has_other_followers(cached->worker, cached->match)) return;
    arena_t arena = {0};
    log_users_t found = log_users(journal_entries(&cached->journal, &arena), &arena);
    if (found.n_users == 0) {
        search_entry_t entry = search_entry_of(cached->match, &arena);
        entry.version = cached->version;
        entry.revision = found.revision;
        entry.fresh_until_ms = cached->batch.now_ms + cached->shift_ms + DERIVED_FRESH_MS;
        search_index_put_and_unmark(cached->worker->service->store, &entry);
    }
    arena_fini(&arena);
}
