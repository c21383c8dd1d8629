#include "services/lobby/indexer.h"

#include <inttypes.h>
#include <string.h>

#include "common/auth/user.h"
#include "common/base/refusal.h"
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/seats.h"
#include "common/match/summary.h"
#include "common/match/text.h"
#include "common/match/view.h"
#include "common/record/users.h"
#include "hap/internal/v1/platform.pb-c.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/erasure.h"
#include "services/lobby/index.h"

/* Times are subtracted from this and written as 12 hex digits, so the latest sorts first. */
#define TIME_MAX INT64_C(0xffffffffffff)

/* The order of a user's list. */
enum { CLASS_WAITS_FOR_ME = '0', CLASS_GOES_ON = '1', CLASS_OVER = '2' };

/* Lives in its call's arena, and writes to every index side by side. */
typedef struct {
    const lobby_t *lobby;
    rpc_call_t *call;
    const Hap__Internal__V1__IndexMatchRequest *request;
    Hap__Internal__V1__IndexMatchResponse response;
    int64_t fresh_until_ms;
    int64_t revision;
    size_t writes_left;
    status_t status;
    problem_t problem;
} indexing_t;

typedef struct {
    indexing_t *indexing;
    const char *user_id; /* NULL for the public listing. */
} write_t;

static void write_finish(void *context, status_t status, const problem_t *problem) {
    indexing_t *indexing = context;
    if (status != STATUS_OK) {
        indexing->status = status;
        indexing->problem = *problem;
    }
    if (--indexing->writes_left > 0) return;
    if (indexing->status == STATUS_OK)
        rpc_reply(indexing->call, &indexing->response.base);
    else
        rpc_refuse(indexing->call, indexing->status, &indexing->problem);
}

static void on_written(void *context, const redis_result_t *result) {
    const write_t *write = context;
    indexing_t *indexing = write->indexing;
    /* The user was erased before this match had reached their list. */
    if (script_said(result, "erased"))
        erasure_from_match(indexing->lobby, &indexing->call->arena, write->user_id,
                           indexing->request->match_id, write_finish, indexing);
    else if (script_said(result, "stale"))
        write_finish(indexing, STATUS_ABORTED, PROBLEM(KEY_LISTING_STALE));
    else
        write_finish(indexing, result->status, result->problem);
}

static write_t *write_new(indexing_t *indexing, const char *user_id) {
    arena_t *arena = &indexing->call->arena;
    write_t *write = ARENA_ARRAY(arena, write_t, 1);
    *write = (write_t){indexing, user_id ? arena_string(arena, user_id) : NULL};
    indexing->writes_left++;
    return write;
}

static void drop(indexing_t *indexing, const char *user_id) {
    index_drop(indexing->lobby, &indexing->call->arena, user_id, indexing->request->match_id,
               on_written, write_new(indexing, user_id));
}

/* The members follow. */
static script_t put_begin(const indexing_t *indexing, arena_t *arena, const log_user_t *user,
                          const ProtobufCMessage *shown) {
    script_t script = index_script(arena, user->id);
    script.writes = true;
    script_text(&script, indexing->request->match_id);
    script_number(&script, indexing->revision);
    script_number(&script, indexing->fresh_until_ms);
    script_number(&script, user->since_ms);
    script_message(&script, shown);
    return script;
}

static void add_member(script_t *script, char first, char second, int64_t time, const char *id) {
    script_text(script,
                arena_printf(script->arena, "%c%c%012" PRIx64 "%s", first, second, time, id));
}

static Hap__V1__MatchSummary *summary_of(const match_t *match, arena_t *arena) {
    Hap__V1__MatchSummary *summary = MESSAGE_NEW(arena, hap__v1__match_summary);
    summary->match_id = (char *)match->id;
    summary->game = (char *)match->game->name;
    summary->pace = match_pace(match);
    summary->title = text_or_empty(match->settings.title);
    summary->phase = (char *)match->phase->name;
    summary->round = match->round;
    summary->deadline = timestamp_new(arena, clock_deadline_ms(match, NOBODY));
    summary->free_seats = seats_free(match);
    summary->created = timestamp_new(arena, match->created_ms);
    summary->rated = summary_is_rated(match);
    summary->paused = match->paused_ms != 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].name[0])
            ARENA_PUSH(arena, summary, players, match->seats[seat].name);
    return summary;
}

static void put_public(indexing_t *indexing, const match_t *match, arena_t *arena) {
    bool is_shown = !match_is_over(match);
    script_t script = put_begin(indexing, arena, &(log_user_t){0},
                                is_shown ? &summary_of(match, arena)->base : NULL);
    if (is_shown) {
        char state = match->phase == &PHASE_OPEN ? INDEX_OPEN : INDEX_RUNNING;
        int64_t age = TIME_MAX - match->created_ms;
        add_member(&script, state, INDEX_ANY_GAME, age, match->id);
        add_member(&script, state, match->game->code, age, match->id);
    }
    index_run(indexing->lobby, &script, "put", on_written, write_new(indexing, NULL));
}

/* NULL for a user who has left. */
static Hap__V1__MyMatch *line_of(const match_t *match, const char *user_id, arena_t *arena) {
    Hap__V1__MyMatch *line = MESSAGE_NEW(arena, hap__v1__my_match);
    line->match = summary_of(match, arena);
    line->host = strcmp(text_or_empty(match->settings.creator), user_id) == 0;
    unsigned seat = access_user_seat(match, user_id);
    if (seat == NOBODY) return line->host ? line : NULL;

    line->name = match->seats[seat].name;
    size_t count = 0;
    Hap__V1__Duty **duties = view_duties(match, seat, arena, &count);
    for (size_t i = 0; i < count; i++) {
        ARENA_PUSH(arena, line, owed, duties[i]->text);
        ARENA_PUSH(arena, line, owed_phrases, view_duty_phrase(duties[i], arena));
    }
    const Hap__V1__Standing *standing = summary_standing_of(match, seat, arena);
    if (standing) line->rank = standing->rank;
    return line;
}

static void put_user(indexing_t *indexing, const match_t *match, const log_user_t *user,
                     arena_t *arena) {
    const Hap__V1__MyMatch *line = line_of(match, user->id, arena);
    script_t script = put_begin(indexing, arena, user, line ? &line->base : NULL);
    if (line && match_is_over(match)) {
        add_member(&script, INDEX_MINE, CLASS_OVER, TIME_MAX - match->opened_ms, match->id);
    } else if (line) {
        int64_t deadline_ms = clock_deadline_ms(match, access_user_seat(match, user->id));
        bool waits = line->n_owed > 0 && deadline_ms;
        add_member(&script, INDEX_MINE, waits ? CLASS_WAITS_FOR_ME : CLASS_GOES_ON,
                   waits ? deadline_ms : TIME_MAX - match->created_ms, match->id);
        if (line->host) script_text(&script, arena_printf(arena, "%c%s", INDEX_HOSTED, match->id));
    }
    index_run(indexing->lobby, &script, "put", on_written, write_new(indexing, user->id));
}

static void index_match(indexing_t *indexing, const worker_result_t *seen) {
    const match_t *match = seen->match;
    log_users_t found = log_users(seen->entries, seen->arena);
    bool expired = indexing->request->expired;
    indexing->response.has_webhook = *text_or_empty(match->settings.webhook_url) != '\0';
    indexing->response.has_result = summary_has_result(match);
    indexing->revision = found.revision;
    if (match->settings.listed && expired) drop(indexing, NULL);
    if (match->settings.listed && !expired) put_public(indexing, match, seen->arena);
    for (size_t i = 0; i < found.n_users; i++) {
        if (expired)
            drop(indexing, found.users[i].id);
        else
            put_user(indexing, match, &found.users[i], seen->arena);
    }
}

static void on_seen(void *context, const worker_result_t *seen) {
    indexing_t *indexing = context;
    bool is_lost = seen->status == STATUS_NOT_FOUND || seen->status == STATUS_DATA_LOSS;
    if (seen->status == STATUS_OK) index_match(indexing, seen);
    if (is_lost) drop(indexing, NULL);
    write_finish(indexing, is_lost ? STATUS_OK : seen->status, seen->problem);
}

void indexer_handle(rpc_call_t *call, void *context) {
    const lobby_t *lobby = context;
    indexing_t *indexing = ARENA_ARRAY(&call->arena, indexing_t, 1);
    *indexing = (indexing_t){
        .lobby = lobby,
        .call = call,
        .request = call->request,
        .response = HAP__INTERNAL__V1__INDEX_MATCH_RESPONSE__INIT,
        .fresh_until_ms = store_now_ms(lobby->service->store) + DERIVED_FRESH_MS,
        .writes_left = 1, /* For the read. */
    };
    worker_inspect(lobby->worker, indexing->request->match_id, true, on_seen, indexing);
}
