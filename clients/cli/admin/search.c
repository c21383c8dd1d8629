/* The actions that find matches: `search` and `ended`. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "clients/cli/admin/remote.h"
#include "clients/cli/base/duration.h"
#include "clients/cli/games/game.h"
#include "common/base/refusal.h"
#include "common/json/scalars.h"
#include "common/runtime/settings.h"
#include "common/service/paging.h"

static char *players_text(arena_t *arena, const Hap__V1__WebhookData *match) {
    words_t names = {0};
    for (size_t i = 0; i < match->n_standings; i++)
        words_push(
            arena, &names,
            arena_printf(arena, "%u. %s", match->standings[i]->rank, match->standings[i]->name));
    for (size_t i = 0; i < match->n_seats && match->n_standings == 0; i++)
        words_push(arena, &names, match->seats[i]->name);
    return list_text(arena, names.at, names.count, ", ");
}

static char *labels_text(arena_t *arena, const Hap__V1__WebhookData *match) {
    words_t labels = {0};
    for (size_t i = 0; i < match->n_metadata; i++)
        words_push(
            arena, &labels,
            arena_printf(arena, "%s=%s", match->metadata[i]->key, match->metadata[i]->value));
    return words_joined(arena, labels, 0);
}

static void list_match(remote_t *remote, const Hap__V1__WebhookData *match, const char *heading,
                       const Google__Protobuf__Timestamp *time) {
    arena_t *arena = remote->cli->arena;
    const char *phase = match->round && !match->ended
                            ? arena_printf(arena, "%s %u", match->phase, match->round)
                            : match->phase;
    remote_list(remote, &match->base,
                json_pack("{ss ss ss ss ss ss}", "match", match->match_id, "game", match->game,
                          "phase", phase, heading, remote_time(remote, time), "labels",
                          labels_text(arena, match), "players", players_text(arena, match)));
}

/* --- search --------------------------------------------------------------------------------- */

/* A number alone is refused, as it could be a year, or seconds since 1970. */
static status_t read_time(const remote_t *remote, const char *flag, const char *text,
                          Google__Protobuf__Timestamp **result) {
    if (!text) return STATUS_OK;
    arena_t *arena = remote->cli->arena;
    Google__Protobuf__Timestamp *read = *result = MESSAGE_NEW(arena, google__protobuf__timestamp);
    if (scalar_parse_time(text, &read->seconds, &read->nanos) ||
        scalar_parse_time(arena_printf(arena, "%sT00:00:00Z", text), &read->seconds, &read->nanos))
        return STATUS_OK;
    uint32_t seconds;
    if (word_number(text, &seconds) || duration_parse(text, &seconds, NULL) != STATUS_OK) {
        return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                           "--%s takes a day (2026-03-01), a time with its zone "
                           "(2026-03-01T18:00:00+09:00) or how long ago (7d), not \"%s\".",
                           flag, excerpt(text, 40).text);
    }
    read->seconds = time(NULL) - seconds;
    read->nanos = 0;
    return STATUS_OK;
}

static status_t read_conditions(const remote_t *remote, Hap__V1__SearchMatchesRequest *request) {
    arena_t *arena = remote->cli->arena;
    const cli_game_t *game = remote->game ? cli_game_named(arena, remote->game) : NULL;
    message_default_text(&request->base, "game", game ? game->name : remote->game);
    message_default_text(&request->base, "state", remote->state);
    message_default_text(&request->base, "user_id", remote->user);
    request->reported = remote->is_reported;
    for (size_t i = 0; i < remote->words.count; i++) {
        char *word = remote->words.at[i], *sign = strchr(word, '=');
        if (!sign) {
            return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                               "\"%s\" is no label. Write one as KEY=VALUE.",
                               excerpt(word, 40).text);
        }
        Hap__V1__Label *label = MESSAGE_NEW(arena, hap__v1__label);
        label->key = arena_text(arena, word, sign - word);
        label->value = sign + 1;
        ARENA_PUSH(arena, request, metadata, label);
    }
    TRY(read_time(remote, "from", remote->from, &request->created_from));
    return read_time(remote, "before", remote->before, &request->created_before);
}

static status_t search(remote_t *remote) {
    Hap__V1__SearchMatchesRequest request = HAP__V1__SEARCH_MATCHES_REQUEST__INIT;
    TRY(read_conditions(remote, &request));
    size_t left = remote->limit ? remote->limit : SIZE_MAX;
    do {
        Hap__V1__SearchMatchesResponse *page;
        request.page_size = left < PAGE_SIZE_MAX ? left : PAGE_SIZE_MAX;
        TRY(remote_call(remote, "SearchMatches", &request, &page));
        for (size_t i = 0; i < page->n_matches && left > 0; i++, left--)
            list_match(remote, page->matches[i], "made", page->matches[i]->created);
        request.page_token = page->next_page_token;
    } while (*request.page_token && left > 0);
    remote_end_list(remote, "No stored match fits.");
    fflush(stdout);
    if (*request.page_token) fputs("There may be more; `--limit 0` lists them all.\n", stderr);
    return STATUS_OK;
}

/* --- ended ---------------------------------------------------------------------------------- */

static status_t load_cursor(const remote_t *remote, char **cursor) {
    const char *path = remote->cursor_file;
    struct stat file;
    if (!path || (stat(path, &file) == 0 ? file.st_size == 0 : errno == ENOENT)) return STATUS_OK;
    return settings_read_file(remote->cli->arena, path, cursor, remote->cli->problem);
}

/* The cursor moves only once all before it has been written out, and then in one step. */
static status_t save_cursor(const remote_t *remote, const char *cursor) {
    problem_t *problem = remote->cli->problem;
    if (fflush(stdout) != 0 || ferror(stdout))
        return problem_set(problem, STATUS_INTERNAL, "The list could not be written out.");
    if (!remote->cursor_file) return STATUS_OK;
    const char *draft = arena_printf(remote->cli->arena, "%s.tmp", remote->cursor_file);
    FILE *file = fopen(draft, "we");
    bool is_written = file && fprintf(file, "%s\n", cursor) > 0;
    if (file && fclose(file) == 0 && is_written && rename(draft, remote->cursor_file) == 0)
        return STATUS_OK;
    return problem_set(problem, STATUS_INTERNAL, "The cursor could not be saved in %s: %s.",
                       remote->cursor_file, strerror(errno));
}

static status_t ended(remote_t *remote) {
    Hap__V1__ListEndedMatchesRequest request = HAP__V1__LIST_ENDED_MATCHES_REQUEST__INIT;
    Hap__V1__ListEndedMatchesResponse *page;
    request.page_size = PAGE_SIZE_MAX;
    TRY(load_cursor(remote, &request.cursor));
    do {
        status_t status = remote_call(remote, "ListEndedMatches", &request, &page);
        if (status == STATUS_INVALID_ARGUMENT && remote->cursor_file)
            problem_prefix(remote->cli->problem, status, "%s", remote->cursor_file);
        TRY(status);
        if (page->started_over)
            fputs("The server has made its list anew, as after a restore, so this one begins with "
                  "the oldest stored match again.\n",
                  stderr);
        for (size_t i = 0; i < page->n_matches; i++)
            list_match(remote, page->matches[i], "ended", page->matches[i]->ended);
        request.cursor = page->cursor;
    } while (page->more);
    remote_end_list(remote, remote->cursor_file ? "No further match has ended."
                                                : "No stored match has ended.");
    return save_cursor(remote, request.cursor);
}

const remote_action_t search_actions[] = {
    {"search", "[KEY=VALUE...]", "Find matches by labels, state, user and time", search, 0,
     WORDS_ANY, "state game user from before reported limit ",
     "The newest come first. A TIME is a day in UTC (2026-03-01), a time with its zone\n"
     "(2026-03-01T18:00:00+09:00), or how long ago (7d).\n\n"
     "  hap admin search cup=winter --state running"},
    {"ended", "", "The matches that have ended, each once", ended, .flags = "cursor-file ",
     .more =
         "The file need not exist at first. It is written once the whole list has been printed.\n\n"
         "  hap admin ended --json --cursor-file cursor >> results.jsonl"},
    {0},
};
