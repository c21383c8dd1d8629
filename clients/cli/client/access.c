#include "clients/cli/client/access.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/runtime/settings.h"

static const char DEFAULT_URL[] = "http://127.0.0.1:8080";

const flag_t *access_flags(access_t *access, arena_t *arena) {
    const flag_t flags[] = {
        {"token", "TOKEN", "A token, a link or an API key (HAP_TOKEN, HAP_API_KEY)",
         .text = &access->token},
        {"url", "URL", "The server, unless a link names it (HAP_URL)", .text = &access->url},
        {"match", "ID", "The match, if the token is an API key (HAP_MATCH)",
         .text = &access->match_id},
        {"data", "DIR", "Where `hap up` keeps its address and key (./data)", .text = &access->data},
        {0},
    };
    return arena_copy(arena, flags, sizeof flags);
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *data_file(const access_t *access, arena_t *arena, const char *name) {
    char *value = NULL;
    const char *path = arena_printf(arena, "%s/%s", access->data ? access->data : "data", name);
    return settings_read_file(arena, path, &value, NULL) == STATUS_OK && *value ? value : NULL;
}

static char *trim(arena_t *arena, const char *text, const char *leading, const char *trailing) {
    size_t start = strspn(text, leading), end = strlen(text);
    while (end > start && strchr(trailing, text[end - 1])) end--;
    return arena_text(arena, text + start, end - start);
}

/* A pasted address may have spaces around it, and chat programs add angle brackets. */
static char *trim_url(arena_t *arena, const char *text) {
    return trim(arena, text, " \t\r\n<", " \t\r\n>/");
}

bool access_is_link(const char *word) {
    return strstr(word, "/#/") != NULL;
}

static status_t read_link(access_t *access, arena_t *arena, problem_t *problem) {
    static const struct {
        const char *page;
        access_kind_t kind;
    } pages[] = {{"play", ACCESS_TOKEN},
                 {"host", ACCESS_TOKEN},
                 {"watch", ACCESS_TOKEN},
                 {"claim", ACCESS_CLAIM},
                 {"join", ACCESS_JOIN}};
    char *link = trim_url(arena, access->token);
    char *fragment = strstr(link, "/#/");
    char *rest = fragment ? fragment + 3 : NULL;
    const char *page = strsep(&rest, "/");
    const char *match_id = strsep(&rest, "/");
    for (size_t i = 0; rest && match_id_is_valid(match_id) && i < COUNT_OF(pages); i++) {
        if (strcmp(page, pages[i].page) != 0) continue;
        *fragment = '\0';
        if (*link && !access->url) access->url = link;
        access->kind = pages[i].kind;
        access->match_id = match_id;
        access->token = rest;
        return STATUS_OK;
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "That link is not whole. One looks like %s/#/claim/MATCH/CODE, with `play`, "
                       "`host`, `watch` or `join` for `claim`.",
                       DEFAULT_URL);
}

/* During a rotation the variable or its file lists several keys. The first one is used. */
static const char *key_in(const char *name, arena_t *arena) {
    char *keys = (char *)variable(name);
    const char *file = variable(arena_printf(arena, "%s_FILE", name));
    if (!keys && file && settings_read_file(arena, file, &keys, NULL) != STATUS_OK) keys = NULL;
    return keys ? arena_text(arena, keys, strcspn(keys, ",\r\n")) : NULL;
}

/* The key in ./data is sent only to that folder's own server, so that no other learns it. */
static const char *find_api_key(const access_t *access, arena_t *arena) {
    const char *key = key_in("HAP_API_KEY", arena);
    if (!key && access->takes_moderator_key) key = key_in("HAP_MODERATOR_KEY", arena);
    if (key) return key;
    const char *url = access->url ? access->url : variable("HAP_URL");
    const char *own_url = data_file(access, arena, "url");
    bool is_own = access->data || !url || (own_url && strcmp(trim_url(arena, url), own_url) == 0);
    return is_own ? data_file(access, arena, "api-key") : NULL;
}

static void read_token(access_t *access, arena_t *arena) {
    claims_t claims;
    access->kind = ACCESS_API_KEY;
    if (!token_peek(access->token, &claims)) {
        /* This is a platform's JWT or a damaged token. The server will tell which. */
        if (token_has_prefix(access->token) || strncmp(access->token, "eyJ", 3) == 0) {
            access->kind = ACCESS_TOKEN;
        }
        return;
    }
    access->kind = claims.role == HAP__V1__ROLE__ROLE_CLAIM ? ACCESS_CLAIM : ACCESS_TOKEN;
    if (*claims.match_id && !access->match_id) {
        access->match_id = arena_string(arena, claims.match_id);
    }
}

static status_t resolve_token(access_t *access, arena_t *arena, bool for_match,
                              problem_t *problem) {
    if (!access->token && for_match) access->token = variable("HAP_TOKEN");
    if (access->token && access_is_link(access->token)) {
        TRY(read_link(access, arena, problem));
    } else {
        if (!access->token) access->token = find_api_key(access, arena);
        if (!access->token) return STATUS_OK;
        access->token = trim(arena, access->token, " ", " \t\r\n\v\f");
        read_token(access, arena);
    }
    for (const char *at = access->token; *at; at++) {
        if (*at >= ' ' && *at <= '~') continue;
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "The token holds a character that no token has. Copy it again.");
    }
    return STATUS_OK;
}

status_t access_resolve(access_t *access, arena_t *arena, bool for_match, problem_t *problem) {
    TRY(resolve_token(access, arena, for_match, problem));
    if (!access->match_id) access->match_id = variable("HAP_MATCH");
    if (!access->url) access->url = variable("HAP_URL");
    if (!access->url) access->url = data_file(access, arena, "url");
    access->url = trim_url(arena, access->url ? access->url : DEFAULT_URL);
    if (strncasecmp(access->url, "http://", 7) != 0 &&
        strncasecmp(access->url, "https://", 8) != 0) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "The server's address must begin with http:// or https://, as %s does.",
                           DEFAULT_URL);
    }
    return STATUS_OK;
}

status_t access_require_match(const access_t *access, problem_t *problem) {
    if (access->kind == ACCESS_CLAIM || access->kind == ACCESS_JOIN) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "That link offers a seat. Take it with `hap claim LINK`, and use the "
                           "link which that prints.");
    }
    if (access->token && access->match_id) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "Which match? Give your link or token as --token or HAP_TOKEN, or an API "
                       "key and --match ID.");
}
