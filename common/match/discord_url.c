#include "common/match/discord_url.h"

#include <string.h>

#include "common/match/webhook_url.h"

#define DIGITS "0123456789"
#define TOKEN_CHARACTERS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"

/* An id is a 64-bit number that begins with a time, so even the oldest is long. */
enum { ID_DIGITS_MIN = 17, ID_DIGITS_MAX = 20 };

typedef struct {
    char webhook[ID_DIGITS_MAX + 1];
    char thread[ID_DIGITS_MAX + 1]; /* Empty if it names none. */
} place_t;

static bool skip(const char **text, const char *start) {
    if (strncmp(*text, start, strlen(start)) != 0) return false;
    *text += strlen(start);
    return true;
}

static bool skip_some(const char **text, const char *characters) {
    size_t length = strspn(*text, characters);
    *text += length;
    return length > 0;
}

static bool take_id(const char **text, char id[ID_DIGITS_MAX + 1]) {
    size_t length = strspn(*text, DIGITS);
    if (length < ID_DIGITS_MIN || length > ID_DIGITS_MAX || **text == '0') return false;
    if (length == ID_DIGITS_MAX && strncmp(*text, "18446744073709551615", length) > 0) return false;
    memcpy(id, *text, length);
    id[length] = '\0';
    *text += length;
    return true;
}

static bool parse(const char *url, place_t *place) {
    *place = (place_t){0};
    if (!skip(&url, "https://") && !skip(&url, "http://")) return false;
    url += strcspn(url, "/?");
    if (!skip(&url, "/api")) return false;
    if (skip(&url, "/v") && !skip_some(&url, DIGITS)) return false;
    if (!skip(&url, "/webhooks/") || !take_id(&url, place->webhook)) return false;
    if (!skip(&url, "/") || !skip_some(&url, TOKEN_CHARACTERS)) return false;
    if (skip(&url, "?thread_id=") && !take_id(&url, place->thread)) return false;
    return *url == '\0';
}

bool discord_id_is_valid(const char *text) {
    char id[ID_DIGITS_MAX + 1];
    return take_id(&text, id) && *text == '\0';
}

status_t discord_url_check(const char *field, const char *url, const text_list_t *hosts,
                           problem_t *problem) {
    if (hosts->count == 0) return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_DISCORD_OFF);
    status_t status =
        parse(url, &(place_t){0}) ? webhook_url_check(url, hosts, NULL) : STATUS_INVALID_ARGUMENT;
    if (status == STATUS_OK) return STATUS_OK;
    if (status == STATUS_INVALID_ARGUMENT)
        return REFUSE(problem, status, KEY_DISCORD_BAD_URL, .field = (char *)field);
    const char *host = strstr(url, "://") + strlen("://");
    return REFUSE(problem, status, KEY_DISCORD_HOST_NOT_LISTED, .field = (char *)field,
                  .text = excerpt(host, strcspn(host, "/")).text);
}

bool discord_url_is_same_place(const char *url, const char *other) {
    place_t one, two;
    if (!parse(url, &one) || !parse(other, &two)) return strcmp(url, other) == 0;
    return strcmp(one.thread, two.thread) == 0 &&
           (one.thread[0] || strcmp(one.webhook, two.webhook) == 0);
}
