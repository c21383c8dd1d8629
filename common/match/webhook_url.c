#include "common/match/webhook_url.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/base/refusal.h"

#define DIGITS "0123456789"

enum { HOST_LENGTH_MAX = 253, PORT_MAX = 65535 };

typedef struct {
    const char *host; /* Not ended by a NUL. */
    size_t host_length;
    int port; /* 0 if none is written. */
    const char *rest;
} authority_t;

static bool authority_parse(const char *text, authority_t *authority) {
    size_t length = 0;
    if (*text == '[') {
        length = 1 + strspn(text + 1, DIGITS "abcdefABCDEF:.");
        if (text[length++] != ']') return false;
    } else {
        length = strspn(text, DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-_");
    }
    *authority = (authority_t){.host = text, .host_length = length, .rest = text + length};
    if (*authority->rest == ':') {
        for (authority->rest++; *authority->rest >= '0' && *authority->rest <= '9';) {
            authority->port = authority->port * 10 + (*authority->rest++ - '0');
            if (authority->port > PORT_MAX) return false;
        }
        if (authority->port == 0) return false;
    }
    return length > 0 && length <= HOST_LENGTH_MAX;
}

static bool path_is_plain(const char *path) {
    if (*path && *path != '/' && *path != '?') return false;
    for (; *path; path++) {
        if (*path <= ' ' || *path > '~' || *path == '\\') return false;
    }
    return true;
}

static bool is_allowed_by(const authority_t *target, const char *entry) {
    bool is_wildcard = strncmp(entry, "*.", 2) == 0;
    authority_t allowed;
    if (!authority_parse(entry + is_wildcard, &allowed) || *allowed.rest) return false;
    if (allowed.port && allowed.port != target->port) return false;
    if (is_wildcard ? target->host_length <= allowed.host_length
                    : target->host_length != allowed.host_length)
        return false;
    const char *tail = target->host + target->host_length - allowed.host_length;
    return strncasecmp(tail, allowed.host, allowed.host_length) == 0;
}

status_t webhook_url_check(const char *url, const text_list_t *hosts, problem_t *problem) {
    bool is_secure = strncasecmp(url, "https://", strlen("https://")) == 0;
    const char *scheme = is_secure ? "https://" : "http://";
    authority_t target;
    if (strlen(url) > WEBHOOK_URL_LENGTH_MAX || strncasecmp(url, scheme, strlen(scheme)) != 0 ||
        !authority_parse(url + strlen(scheme), &target) || !path_is_plain(target.rest))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WEBHOOK_BAD_URL, .field = "webhook.url",
                      .max = WEBHOOK_URL_LENGTH_MAX);
    if (!target.port) target.port = is_secure ? 443 : 80;
    for (size_t i = 0; i < hosts->count; i++) {
        if (is_allowed_by(&target, hosts->items[i])) return STATUS_OK;
    }
    char address[HOST_LENGTH_MAX + sizeof ":65535"];
    snprintf(address, sizeof address, "%.*s:%d", (int)target.host_length, target.host, target.port);
    return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_WEBHOOK_HOST_NOT_LISTED,
                  .field = "webhook.url", .text = address);
}
