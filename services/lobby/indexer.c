#include "services/lobby/indexer.h"

#include <inttypes.h>
#include <string.h>

#include "common/auth/user.h"
#include "common/base/refusal.h"
#include "common/match/access.h"
#include "common/match/channels.h"
#include "common/match/clock.h"
#include "common/match/people.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/seats.h"
#include "common/match/text.h"
#include "common/match/view.h"
#include "common/record/users.h"
#include "common/worker/search_terms.h"
#include "hap/internal/v1/platform.pb-c.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/enforce.h"
#include "services/lobby/erasure.h"
#include "services/lobby/gather.h"
#include "services/lobby/index.h"
#include "services/lobby/moderation.h"
#include "services/lobby/queue_exit.h"
#include "services/lobby/rematch.h"

/* Times are subtracted from this and written as 12 hex digits, so the latest sorts first. */
#define TIME_MAX INT64_C(0xffffffffffff)

typedef struct {
    script_t script;
    const char *user_id;
} user_put_t;

/* Lives in its arena, and writes to every index side by side. */
typedef struct {
    const lobby_t *lobby;
    arena_t *arena;
    const char *match_id;
    bool expired;
    Hap__Internal__V1__IndexMatchResponse *response; /* May be NULL. */
    lobby_done_fn *done;
    void *context;
    bool is_for_users_only;

    bool spares_outbox; /* Once this has succeeded, a timer would find nothing left to do. */
    int64_t fresh_until_ms;
    int64_t revision;
    store_version_t version;
    uint64_t resting; /* A bit for each seat in play whose user is listed as owing nothing. */
    user_put_t *user_puts;
    size_t n_user_puts;
    gather_t writes;
} indexing_t;

typedef struct {
    indexing_t *indexing;
    const char *user_id; /* NULL for the public listing and the search index. */
} write_t;

static void on_written(void *context, const redis_result_t *result) {
    const write_t *write = context;
    indexing_t *indexing = write->indexing;
    /* The user was erased before this match had reached their list. */
    if (script_said(result, "erased"))
        erasure_from_match(indexing->lobby, indexing->arena, write->user_id, indexing->match_id,
                           gather_finish, &indexing->writes);
    else if (script_said(result, "enforce"))
        enforce_user(indexing->lobby, indexing->arena, player_key(write->user_id).text, NULL,
                     indexing->match_id, gather_finish, &indexing->writes);
    else if (script_said(result, "stale"))
        gather_finish(&indexing->writes, STATUS_ABORTED, PROBLEM(KEY_LISTING_STALE));
    else
        gather_finish(&indexing->writes, result->status, result->problem);
}

static write_t *write_new(indexing_t *indexing, const char *user_id) {
    arena_t *arena = indexing->arena;
    write_t *write = ARENA_ARRAY(arena, write_t, 1);
    *write = (write_t){indexing, user_id ? arena_string(arena, user_id) : NULL};
    gather_add(&indexing->writes);
    return write;
}

static void drop(indexing_t *indexing, const char *user_id) {
    index_drop(indexing->lobby, indexing->arena, user_id, indexing->match_id, on_written,
               write_new(indexing, user_id));
}

/* The members follow. */
static script_t put_begin(const indexing_t *indexing, arena_t *arena, const log_user_t *user,
                          const ProtobufCMessage *shown) {
    script_t script = index_script(arena, user->id);
    script.writes = true;
    script_text(&script, indexing->match_id);
    script_number(&script, indexing->revision);
    script_number(&script, indexing->fresh_until_ms);
    script_number(&script, user->since_ms);
    script_message(&script, shown);
    script_text(&script, arena_printf(arena, "%" PRIx64, indexing->version.tag));
    return script;
}

static void add_member(script_t *script, char first, char second, int64_t time, const char *id) {
    script_text(script,
                arena_printf(script->arena, "%c%c%012" PRIx64 "%s", first, second, time, id));
}

static void put_public(indexing_t *indexing, const match_t *match, arena_t *arena) {
    bool is_open = match->phase == &PHASE_OPEN;
    bool is_deserted = !match_has_host(match) && seats_free(match) == match->seat_count;
    /* A full match that waits for its start time has nothing to join, and nothing yet to watch. */
    bool is_waiting = is_open && seats_free(match) == 0;
    bool is_shown = !match_is_over(match) && !is_deserted && !is_waiting;
    script_t script = put_begin(indexing, arena, &(log_user_t){0},
                                is_shown ? &view_summary(match, arena)->base : NULL);
    if (is_shown) {
        char state = is_open ? INDEX_OPEN : INDEX_RUNNING;
        int64_t age = TIME_MAX - match->created_ms;
        add_member(&script, state, INDEX_ANY_GAME, age, match->id);
        add_member(&script, state, match->game->code, age, match->id);
    }
    index_run(indexing->lobby, &script, "put", on_written, write_new(indexing, NULL));
}

static void put_search(indexing_t *indexing, const worker_result_t *seen) {
    search_entry_t entry = search_entry_of(seen->match, seen->arena);
    entry.version = seen->version;
    entry.revision = indexing->revision;
    entry.fresh_until_ms = indexing->fresh_until_ms;
    search_index_put(indexing->lobby->service->store, &entry, on_written,
                     write_new(indexing, NULL));
}

static void drop_search(indexing_t *indexing) {
    search_index_drop(indexing->lobby->service->store, indexing->match_id, on_written,
                      write_new(indexing, NULL));
}

static void add_notice(Hap__V1__MyMatch *line, exit_reason_t reason, arena_t *arena) {
    static const phrase_key_t notices[EXIT_REMOVED + 1] = {
        [EXIT_RESIGNED] = KEY_NOTICE_RESIGNED,
        [EXIT_CONCEDED] = KEY_NOTICE_CONCEDED,
        [EXIT_ABSENT] = KEY_NOTICE_ABSENT,
        [EXIT_REPLACED] = KEY_NOTICE_REPLACED,
        [EXIT_SUBSTITUTED] = KEY_NOTICE_SUBSTITUTED,
        [EXIT_HOST_CONTROL] = KEY_NOTICE_HOST_CONTROL,
        [EXIT_FROZEN] = KEY_NOTICE_FROZEN};
    if (!notices[reason]) return;
    line->forfeit = result_reason_name(reason);
    line->notice_phrase = PHRASE_NEW(arena, notices[reason]);
    line->notice = phrase_text(arena, notices[reason], NULL);
}

/* For a user who has lost their seat in play. They still have a result if they forfeited, or if a
 * rival who hosts threw them out. */
static void add_former(Hap__V1__MyMatch *line, const match_t *match, const former_t *former,
                       arena_t *arena) {
    line->name = (char *)former->name;
    unsigned seat = access_slot_seat(match, former->slot);
    exit_reason_t forfeit = match->seats[seat].forfeit;
    bool is_starter = former == people_starter(match, seat);
    add_notice(line, is_starter && forfeit == EXIT_HOST_CONTROL ? forfeit : former->reason, arena);
    const Hap__V1__Standing *standing = result_standing_of(match, seat, arena);
    if (standing && match->is_spoiled_by_host && is_starter)
        line->rank = rating_players(match, arena)[seat].rank;
    else if (standing && forfeit && former->has_forfeited)
        line->rank = standing->rank;
    if (former->reason == EXIT_REPLACED && !former->has_forfeited)
        line->forfeit = result_reason_name(EXIT_SUBSTITUTED);
}

/* NULL for a user who left before the match began. */
static Hap__V1__MyMatch *line_of(const match_t *match, const char *user_id, arena_t *arena) {
    Hap__V1__MyMatch *line = MESSAGE_NEW(arena, hap__v1__my_match);
    line->match = view_summary(match, arena);
    line->host = strcmp(text_or_empty(match->settings.creator), user_id) == 0;
    unsigned seat = access_user_seat(match, user_id);
    if (seat == NOBODY) {
        const former_t *former = people_last_exit(match, user_id);
        if (former && former->has_played) add_former(line, match, former, arena);
        return line->host || line->name[0] ? line : NULL;
    }
    const seat_t *held = &match->seats[seat];
    line->name = (char *)held->name;
    if (held->forfeited_by == held->person) add_notice(line, held->forfeit, arena);
    size_t count = 0;
    Hap__V1__Duty **duties = view_duties(match, seat, arena, &count);
    for (size_t i = 0; i < count; i++) {
        ARENA_PUSH(arena, line, owed, duties[i]->text);
        ARENA_PUSH(arena, line, owed_phrases, view_duty_phrase(duties[i], arena));
    }
    const Hap__V1__Standing *standing = result_standing_of(match, seat, arena);
    if (standing) line->rank = standing->rank;
    return line;
}

static void add_user_put(indexing_t *indexing, const match_t *match, const log_user_t *user,
                         arena_t *scratch) {
    arena_t *arena = indexing->arena;
    const Hap__V1__MyMatch *line = line_of(match, user->id, scratch);
    script_t script = put_begin(indexing, arena, user, line ? &line->base : NULL);
    if (line && match_is_over(match)) {
        add_member(&script, INDEX_MINE, CLASS_OVER, TIME_MAX - match->opened_ms, match->id);
    } else if (line) {
        unsigned seat = access_user_seat(match, user->id);
        int64_t deadline_ms = clock_deadline_ms(match, seat);
        bool waits = line->n_owed > 0 && deadline_ms;
        add_member(&script, INDEX_MINE, waits ? CLASS_WAITS_FOR_ME : CLASS_GOES_ON,
                   waits ? deadline_ms : TIME_MAX - match->created_ms, match->id);
        if (line->host) script_text(&script, arena_printf(arena, "%c%s", INDEX_HOSTED, match->id));
        if (seat != NOBODY && queue_exit_is_queue(match))
            script_text(&script, arena_printf(arena, "%c%s", INDEX_QUEUED, match->id));
        /* The end of a pause or of a freeze marks the outbox by itself. */
        if (!waits && deadline_ms && seat != NOBODY && !match->seats[seat].is_frozen &&
            match_is_in_play(match) && !match_is_version_1(match))
            indexing->resting |= seat_bit(seat);
    }
    ARENA_PUSH(arena, indexing, user_puts, ((user_put_t){script, arena_string(arena, user->id)}));
}

static void send_user_puts(indexing_t *indexing) {
    for (size_t i = 0; i < indexing->n_user_puts; i++) {
        const user_put_t *put = &indexing->user_puts[i];
        index_run(indexing->lobby, &put->script, "put", on_written,
                  write_new(indexing, put->user_id));
    }
}

static void on_resting_noted(void *context, const redis_result_t *result) {
    indexing_t *indexing = context;
    if (result->status == STATUS_OK) send_user_puts(indexing);
    gather_finish_redis(&indexing->writes, result);
}

/* Resting seats are noted first, so that no crash leaves an entry with nothing to move it up. */
static void put_users(indexing_t *indexing, const worker_result_t *seen, log_users_t found) {
    for (size_t i = 0; i < found.n_users; i++)
        add_user_put(indexing, seen->match, &found.users[i], seen->arena);
    if (!indexing->resting) {
        send_user_puts(indexing);
        return;
    }
    gather_add(&indexing->writes);
    store_note_resting(indexing->lobby->service->store, indexing->match_id, seen->version,
                       indexing->resting, on_resting_noted, indexing);
}

static void follow_up(indexing_t *indexing, const match_t *match) {
    const lobby_t *lobby = indexing->lobby;
    for (const seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++) {
        if (!queue_exit_is_due(lobby, match, seat)) continue;
        queue_exit(lobby, indexing->arena, match, seat, gather_finish,
                   gather_add(&indexing->writes));
    }
    if (match->chat.holds_deleted_text) {
        moderation_drop_texts(lobby, indexing->arena, match->id, gather_finish,
                              gather_add(&indexing->writes));
    }
    if (!rematch_has_lapsed(match)) return;
    rematch_note_lapse(lobby, indexing->arena, match, gather_finish, gather_add(&indexing->writes));
}

/* A channel that CreateMatch gave is the match's own webhook, until a command replaces it. */
static void list_webhooks(indexing_t *indexing, const match_t *match) {
    Hap__Internal__V1__IndexMatchResponse *response = indexing->response;
    response->has_webhook =
        *text_or_empty(match->settings.webhook_url) &&
        (!match->settings.webhook_is_discord || channel_find(match, WEBHOOK_OF_MATCH).url);
    for (unsigned i = 0; match->channels && i <= match->seat_count; i++) {
        channel_t channel = channel_of(match, i < match->seat_count ? i : NOBODY);
        if (channel.url && channel.webhook != WEBHOOK_OF_MATCH)
            ARENA_PUSH(indexing->arena, response, channels, channel.webhook);
    }
}

static void drop_match(indexing_t *indexing, const match_t *match, log_users_t found) {
    drop_search(indexing);
    if (match->settings.listed) drop(indexing, NULL);
    for (size_t i = 0; i < found.n_users; i++) drop(indexing, found.users[i].id);
}

static bool has_webhooks(const indexing_t *indexing, const match_t *match) {
    return match->settings.webhook_url || match->channels ||
           indexing->lobby->service->settings->webhook_url[0];
}

/* Any other match comes back at its end, or when a user reads their list. */
static bool comes_back_soon(const indexing_t *indexing, const match_t *match) {
    return match_owner(match) == SERVICE_LOBBY || match->settings.listed ||
           has_webhooks(indexing, match) || indexing->resting ||
           (match->has_users && (match_is_version_1(match) || match->paused_ms));
}

static void index_match(indexing_t *indexing, const worker_result_t *seen) {
    const match_t *match = seen->match;
    log_users_t found = log_users(seen->entries, seen->arena);
    indexing->revision = found.revision;
    indexing->version = seen->version;
    if (indexing->response) {
        list_webhooks(indexing, match);
        indexing->response->has_result = rating_has_result(match);
    }
    if (indexing->expired) {
        drop_match(indexing, match, found);
    } else {
        put_users(indexing, seen, found);
        if (indexing->is_for_users_only) return;
        put_search(indexing, seen);
        if (match->settings.listed) put_public(indexing, match, seen->arena);
        follow_up(indexing, match);
        indexing->spares_outbox = !indexing->response && seen->version.count == 1 &&
                                  !match_is_over(match) && !has_webhooks(indexing, match);
    }
    if (!comes_back_soon(indexing, match)) worker_drop_copy(indexing->lobby->worker, match->id);
}

static void on_seen(void *context, const worker_result_t *seen) {
    indexing_t *indexing = context;
    bool is_lost = seen->status == STATUS_NOT_FOUND || seen->status == STATUS_DATA_LOSS;
    if (seen->status == STATUS_OK) index_match(indexing, seen);
    if (is_lost) drop(indexing, NULL);
    if (is_lost) drop_search(indexing);
    gather_finish(&indexing->writes, is_lost ? STATUS_OK : seen->status, seen->problem);
}

static void on_indexed(void *context, status_t status, const problem_t *problem) {
    const indexing_t *indexing = context;
    if (status == STATUS_OK && indexing->spares_outbox)
        store_unmark(indexing->lobby->service->store, indexing->match_id, indexing->version);
    indexing->done(indexing->context, status, problem);
}

static void start(indexing_t wanted) {
    indexing_t *indexing = arena_copy(wanted.arena, &wanted, sizeof wanted);
    indexing->fresh_until_ms = store_now_ms(wanted.lobby->service->store) + DERIVED_FRESH_MS;
    gather_begin(&indexing->writes, on_indexed, indexing);
    worker_expect_change(wanted.lobby->worker, wanted.match_id);
    worker_inspect(wanted.lobby->worker, wanted.match_id, true, on_seen, indexing);
}

void indexer_run(const lobby_t *lobby, arena_t *arena, const char *match_id, lobby_done_fn *done,
                 void *context) {
    start((indexing_t){lobby, arena, match_id, .done = done, .context = context});
}

void indexer_update_users(const lobby_t *lobby, arena_t *arena, const char *match_id,
                          lobby_done_fn *done, void *context) {
    start((indexing_t){lobby, arena, match_id, .done = done, .context = context,
                       .is_for_users_only = true});
}

/* --- For the outbox ------------------------------------------------------------------------- */

static void answer_outbox(void *context, status_t status, const problem_t *problem) {
    rpc_call_t *call = context;
    if (status == STATUS_OK)
        rpc_reply(call, call->data);
    else
        rpc_refuse(call, status, problem);
}

void indexer_handle(rpc_call_t *call, void *context) {
    const Hap__Internal__V1__IndexMatchRequest *request = call->request;
    call->data = MESSAGE_NEW(&call->arena, hap__internal__v1__index_match_response);
    start((indexing_t){context, &call->arena, request->match_id, request->expired, call->data,
                       answer_outbox, call});
}

/* --- For a call that seats or unseats somebody ---------------------------------------------- */

static void answer_caller(void *context, status_t status, const problem_t *problem) {
    (void)status;
    (void)problem;
    rpc_call_t *call = context;
    rpc_reply_bytes(call, *(const bytes_t *)call->data);
}

void indexer_then_reply(const lobby_t *lobby, rpc_call_t *call, const char *match_id,
                        bytes_t reply) {
    call->data = arena_copy(&call->arena, &reply, sizeof reply);
    indexer_run(lobby, &call->arena, match_id, answer_caller, call);
}

static void on_stored(rpc_call_t *call, bytes_t reply) {
    indexer_then_reply(call->data, call, message_string(call->request, "match_id"), reply);
}

void indexer_take_call(rpc_call_t *call, void *context) {
    const lobby_t *lobby = call->data = context;
    worker_take_call_then(lobby->worker, call, on_stored);
}
