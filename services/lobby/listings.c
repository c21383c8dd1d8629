#include "services/lobby/listings.h"

#include <string.h>

#include "common/auth/user.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/games/games.h"
#include "common/service/paging.h"
#include "common/service/refuse.h"
#include "hap/v1/directory.pb-c.h"
#include "services/lobby/index.h"
#include "services/lobby/list_check.h"

/* A page token is the last member shown, without the prefix that the whole list shares. */
enum { TOKEN_LENGTH = 12 + MATCH_ID_LENGTH };

/* Lives in its call's arena. */
typedef struct {
    rpc_call_t *call;
    const char *user_id; /* NULL for the public listing. */
    const char *prefix;
    uint32_t size;
    const char *token;

    script_t read;
    list_check_t check;
    bytes_t reply; /* The page as it was last read. */
} page_t;

/* A line that release 0.1.0 stored says what is owed only in English, until its match changes. */
static Hap__V1__MyMatch *with_phrases(Hap__V1__MyMatch *line, arena_t *arena) {
    for (size_t i = line->n_owed_phrases; i < line->n_owed; i++)
        ARENA_PUSH(arena, line, owed_phrases,
                   PHRASE_NEW(arena, KEY_UNTRANSLATED, .text = line->owed[i]));
    return line;
}

static bytes_t encode_page(const page_t *page, const redisReply *reply, size_t count,
                           arena_t *arena) {
    Hap__V1__ListMatchesResponse listed = HAP__V1__LIST_MATCHES_RESPONSE__INIT;
    Hap__V1__ListMyMatchesResponse mine = HAP__V1__LIST_MY_MATCHES_RESPONSE__INIT;
    for (size_t i = 0; i < count; i++) {
        bytes_t shown = redis_reply_bytes(reply->element[i * INDEX_PAGE_STRIDE + INDEX_PAGE_SHOWN]);
        void *line = page->user_id ? MESSAGE_UNPACK(arena, hap__v1__my_match, shown)
                                   : MESSAGE_UNPACK(arena, hap__v1__match_summary, shown);
        if (line && page->user_id) ARENA_PUSH(arena, &mine, matches, with_phrases(line, arena));
        if (line && !page->user_id) ARENA_PUSH(arena, &listed, matches, line);
    }
    if (reply->elements > count * INDEX_PAGE_STRIDE) {
        char *last = reply->element[(count - 1) * INDEX_PAGE_STRIDE + INDEX_PAGE_MEMBER]->str;
        listed.next_page_token = mine.next_page_token = last + strlen(page->prefix);
    }
    return message_encode(arena, page->user_id ? &mine.base : &listed.base);
}

static void answer(page_t *page) {
    list_check_t check = page->check; /* The answer frees the page. */
    rpc_reply_bytes(page->call, page->reply);
    list_check_fini(&check);
}

static void on_page(void *context, const redis_result_t *result);

static void on_checked(void *context, bool has_changed) {
    page_t *page = context;
    if (has_changed)
        index_run(page->check.lobby, &page->read, "page", on_page, page);
    else
        answer(page);
}

static void on_page(void *context, const redis_result_t *result) {
    page_t *page = context;
    if (result->status != STATUS_OK) list_check_fini(&page->check);
    if (refuse_failure(page->call, result)) return;
    size_t count = result->reply->elements / INDEX_PAGE_STRIDE;
    if (count > page->size) count = page->size;
    arena_reset(&page->check.arena);
    page->reply = encode_page(page, result->reply, count, &page->check.arena);
    if (page->user_id)
        list_check_page(&page->check, result->reply, count, on_checked, page);
    else
        answer(page);
}

static status_t page_fetch(const lobby_t *lobby, page_t wanted, problem_t *problem) {
    TRY(paging_size(&wanted.size, problem));
    size_t length = strspn(wanted.token, "0123456789abcdefghijklmnopqrstuvwxyz");
    size_t expected = TOKEN_LENGTH + (wanted.user_id != NULL);
    if (*wanted.token && (wanted.token[length] || length != expected))
        return paging_bad_token(problem);

    arena_t *arena = &wanted.call->arena;
    script_t script = index_script(arena, wanted.user_id);
    script_text(&script, arena_printf(arena, "(%s%s", wanted.prefix, wanted.token));
    script_text(&script, arena_printf(arena, "(%s~", wanted.prefix));
    script_number(&script, wanted.size + 1);
    wanted.read = script;
    wanted.check.lobby = lobby;
    index_run(lobby, &script, "page", on_page, arena_copy(arena, &wanted, sizeof wanted));
    return STATUS_OK;
}

static status_t fetch_public(const lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    const Hap__V1__ListMatchesRequest *request = call->request;
    char letter = INDEX_ANY_GAME;
    if (!notation_is_blank(request->game)) {
        const game_t *game;
        TRY(game_parse(all_games, request->game, KEY_GAME_UNKNOWN, &game, problem));
        letter = game->code;
    }
    word_t state = notation_word(request->state);
    bool is_running = strcmp(state.text, "running") == 0;
    if (*state.text && !is_running && strcmp(state.text, "open") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_LISTING_BAD_STATE, .field = "state",
                      .text = excerpt(request->state, 40).text);
    const char *prefix =
        arena_printf(&call->arena, "%c%c", is_running ? INDEX_RUNNING : INDEX_OPEN, letter);
    return page_fetch(lobby, (page_t){call, NULL, prefix, request->page_size, request->page_token},
                      problem);
}

static status_t fetch_mine(const lobby_t *lobby, rpc_call_t *call, problem_t *problem) {
    static const char PREFIX[] = {INDEX_MINE, 0};
    const Hap__V1__ListMyMatchesRequest *request = call->request;
    page_t page = {call, NULL, PREFIX, request->page_size, request->page_token};
    TRY(user_of_call(call->caller, request->user_id, &call->arena, &page.user_id, problem));
    return page_fetch(lobby, page, problem);
}

void listings_public(rpc_call_t *call, void *context) {
    problem_t problem;
    status_t status = fetch_public(context, call, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

void listings_mine(rpc_call_t *call, void *context) {
    problem_t problem;
    status_t status = fetch_mine(context, call, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}
