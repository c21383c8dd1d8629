#include "services/lobby/search.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/match/limits.h"
#include "common/service/paging.h"
#include "common/service/refuse.h"
#include "common/worker/search_terms.h"
#include "hap/v1/admin.pb-c.h"
#include "services/lobby/search_page.h"

/* --- SearchMatches. A page token is a place in the index. ----------------------------------- */

typedef struct {
    search_page_t page;
    char **places; /* One for each id. */
    size_t n_places;
    char *next_token; /* If every id gets its turn. */
} search_t;

static void reply_to_search(search_page_t *page) {
    const search_t *search = CONTAINER_OF(page, search_t, page);
    Hap__V1__SearchMatchesResponse response = HAP__V1__SEARCH_MATCHES_RESPONSE__INIT;
    response.matches = page->matches;
    response.n_matches = page->n_matches;
    bool is_cut_short = page->read_count < page->n_ids;
    response.next_page_token =
        is_cut_short ? search->places[page->read_count - 1] : search->next_token;
    rpc_reply(page->call, &response.base);
}

static void on_found(void *context, const redis_result_t *result) {
    search_t *search = context;
    if (refuse_failure(search->page.call, result)) return;
    arena_t *arena = &search->page.call->arena;
    search->next_token = arena_string(arena, result->reply->element[0]->str);
    for (size_t i = 1; i < result->reply->elements; i++) {
        char *place = arena_string(arena, result->reply->element[i]->str);
        ARENA_PUSH(arena, search, places, place);
        ARENA_PUSH(arena, &search->page, ids, place + SEARCH_PLACE_LENGTH - MATCH_ID_LENGTH);
    }
    search_page_fill(&search->page);
}

static status_t read_state(const char *text, const char **state, problem_t *problem) {
    static const char *const STATES[] = {"open", "running", "finished", "aborted"};
    if (notation_is_blank(text)) return STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(STATES); i++) {
        *state = STATES[i];
        if (strcmp(notation_word(text).text, *state) == 0) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEARCH_BAD_STATE, .field = "state",
                  .text = excerpt(text, 40).text);
}

static status_t read_terms(const Hap__V1__SearchMatchesRequest *request, arena_t *arena,
                           search_terms_t *terms, problem_t *problem) {
    search_conditions_t conditions = {.labels = request->metadata,
                                      .label_count = request->n_metadata,
                                      .is_reported = request->reported};
    if (*request->user_id) conditions.user_id = user_from_platform_id(request->user_id, arena);
    TRY(read_state(request->state, &conditions.state, problem));
    if (!notation_is_blank(request->game))
        TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &conditions.game, problem));
    if (request->n_metadata > LABELS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_METADATA_TOO_MANY, .field = "metadata",
                      .count = request->n_metadata, .max = LABELS_MAX);
    for (size_t i = 0; i < request->n_metadata; i++)
        if (notation_is_blank(request->metadata[i]->key))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_METADATA_EMPTY_KEY,
                          .field = arena_printf(arena, "metadata[%zu].key", i));
    *terms = search_terms_wanted(&conditions, arena);
    return STATUS_OK;
}

static bool is_place(const char *text) {
    size_t digits = SEARCH_PLACE_LENGTH - MATCH_ID_LENGTH;
    return strspn(text, "0123456789abcdef") >= digits && match_id_is_valid(text + digits);
}

static status_t begin_search(lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    const Hap__V1__SearchMatchesRequest *request = call->request;
    search_query_t query = {
        .created_from_ms = timestamp_ms(request->created_from),
        .created_before_ms =
            request->created_before ? timestamp_ms(request->created_before) : INT64_MAX,
        .after = request->page_token,
        .count = request->page_size,
    };
    TRY(read_terms(request, &call->arena, &query.terms, problem));
    TRY(paging_size(&query.count, problem));
    if (*query.after && !is_place(query.after)) return paging_bad_token(problem);
    search_t *search = ARENA_ARRAY(&call->arena, search_t, 1);
    *search = (search_t){{lobby, call, .terms = query.terms, .reply = reply_to_search}};
    search_index_find(lobby->service->store, &query, on_found, search);
    return STATUS_OK;
}

void search_matches(rpc_call_t *call, void *context) {
    problem_t problem;
    status_t status = begin_search(context, call, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

/* --- ListEndedMatches. A cursor is the epoch and the position, each in hex. ------------------ */

enum { CURSOR_DIGITS = 14 };

typedef struct {
    search_page_t page;
    uint32_t size;
    ended_cursor_t asked;
    int64_t epoch;
    int64_t *positions; /* The one that the page begins after, and then one for each id. */
    size_t n_positions;
    bool has_more_ids;
} ended_t;

static void reply_to_ended(search_page_t *page) {
    const ended_t *ended = CONTAINER_OF(page, ended_t, page);
    Hap__V1__ListEndedMatchesResponse response = HAP__V1__LIST_ENDED_MATCHES_RESPONSE__INIT;
    response.matches = page->matches;
    response.n_matches = page->n_matches;
    response.cursor = arena_printf(&page->call->arena, "%0*" PRIx64 "-%0*" PRIx64, CURSOR_DIGITS,
                                   ended->epoch, CURSOR_DIGITS, ended->positions[page->read_count]);
    response.more = ended->has_more_ids || page->read_count < page->n_ids;
    response.started_over = ended->asked.epoch && ended->asked.epoch != ended->epoch;
    rpc_reply(page->call, &response.base);
}

static void on_ended_found(void *context, const redis_result_t *result) {
    ended_t *ended = context;
    if (refuse_failure(ended->page.call, result)) return;
    arena_t *arena = &ended->page.call->arena;
    redisReply *const *values = result->reply->element;
    size_t found = result->reply->elements / 2 - 1;
    ended->epoch = values[0]->integer;
    ended->has_more_ids = found > ended->size;
    ARENA_PUSH(arena, ended, positions, values[1]->integer);
    for (size_t i = 1; i <= found && i <= ended->size; i++) {
        ARENA_PUSH(arena, &ended->page, ids, arena_string(arena, values[2 * i]->str));
        ARENA_PUSH(arena, ended, positions, values[2 * i + 1]->integer);
    }
    search_page_fill(&ended->page);
}

static bool is_hex_until(const char *text, char end) {
    return strspn(text, "0123456789abcdef") == CURSOR_DIGITS && text[CURSOR_DIGITS] == end;
}

static status_t read_cursor(const char *text, ended_cursor_t *cursor, problem_t *problem) {
    if (!*text) return STATUS_OK;
    if (!is_hex_until(text, '-') || !is_hex_until(text + CURSOR_DIGITS + 1, '\0'))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEARCH_BAD_CURSOR, .field = "cursor");
    *cursor =
        (ended_cursor_t){strtoll(text, NULL, 16), strtoll(text + CURSOR_DIGITS + 1, NULL, 16)};
    return STATUS_OK;
}

static status_t begin_ended(lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    const Hap__V1__ListEndedMatchesRequest *request = call->request;
    ended_t *ended = ARENA_ARRAY(&call->arena, ended_t, 1);
    *ended = (ended_t){{lobby, call, .wants_ended = true, .reply = reply_to_ended},
                       .size = request->page_size};
    TRY(paging_size(&ended->size, problem));
    TRY(read_cursor(request->cursor, &ended->asked, problem));
    search_index_ended(lobby->service->store, ended->asked, ended->size + 1, on_ended_found, ended);
    return STATUS_OK;
}

void search_ended(rpc_call_t *call, void *context) {
    problem_t problem;
    status_t status = begin_ended(context, call, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}
