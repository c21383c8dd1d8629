#include "services/gateway/origin.h"

#include <arpa/inet.h>
#include <strings.h>

#include "common/base/refusal.h"

enum { IPV4_SIZE = 4, IPV6_NETWORK_SIZE = 8, ASKED_HEADERS_SIZE_MAX = 2048 };

const char origin_exposed_headers[] =
    "Access-Control-Expose-Headers: Content-Encoding, Connect-Content-Encoding, Grpc-Status, "
    "Grpc-Message, Grpc-Status-Details-Bin, WWW-Authenticate\r\n";

/* The scheme is not compared, as a proxy that ends TLS hides it. */
static bool is_same_origin(const http_request_t *request, const char *origin) {
    const char *scheme_end = strstr(origin, "://");
    const char *host = http_request_header(request, "host");
    const char *site = http_request_header(request, "sec-fetch-site");
    return (scheme_end && host && strcasecmp(scheme_end + strlen("://"), host) == 0) ||
           (site && strcmp(site, "same-origin") == 0);
}

/* The public address is our own site even behind a proxy that rewrites the Host header. */
static bool is_public_origin(const char *public_url, const char *origin) {
    const char *scheme_end = strstr(public_url, "://");
    if (!scheme_end) return false;
    const char *host = scheme_end + strlen("://");
    size_t length = (size_t)(host - public_url) + strcspn(host, "/");
    return strlen(origin) == length && strncasecmp(origin, public_url, length) == 0;
}

status_t origin_check(const settings_t *settings, const http_request_t *request,
                      const char **foreign, problem_t *problem) {
    *foreign = NULL;
    const char *origin = http_request_header(request, "origin");
    if (!origin || is_same_origin(request, origin) ||
        is_public_origin(settings->public_url, origin))
        return STATUS_OK;
    for (size_t i = 0; i < settings->allowed_origins.count; i++) {
        const char *allowed = settings->allowed_origins.items[i];
        if (strcmp(allowed, "*") == 0 || strcmp(allowed, origin) == 0) {
            *foreign = allowed;
            return STATUS_OK;
        }
    }
    return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_HTTP_FOREIGN_ORIGIN,
                  .text = excerpt(origin, 100).text);
}

status_t origin_answer_preflight(const http_request_t *request, buffer_t *headers,
                                 problem_t *problem) {
    static const char usual[] = "Authorization, Content-Type, Connect-Protocol-Version, "
                                "Connect-Timeout-Ms, X-User-Agent, Traceparent, Tracestate";
    /* What HTTP allows in the name of a header, and between the items of a list. */
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789!#$%&'*+-.^_`|~, \t";
    const char *asked = http_request_header(request, "access-control-request-headers");
    if (!asked) asked = usual;
    size_t size = strspn(asked, allowed);
    if (asked[size] || size > ASKED_HEADERS_SIZE_MAX) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_BAD_PREFLIGHT,
                      .max = ASKED_HEADERS_SIZE_MAX);
    }
    buffer_printf(headers,
                  "Allow: POST\r\nAccess-Control-Allow-Methods: POST\r\n"
                  "Access-Control-Allow-Headers: %s\r\nAccess-Control-Max-Age: 7200\r\n"
                  "Vary: Access-Control-Request-Headers\r\n",
                  asked);
    return STATUS_OK;
}

/* Each proxy adds the address that it saw at the end, to the same line or on a new one. Anything
 * before those is the client's word. */
static const char *forwarded_item(const http_request_t *request, int64_t proxies) {
    static const char name[] = "x-forwarded-for";
    const char *item = http_request_next_item(request, name, NULL);
    for (const char *ahead = item;
         ahead && (ahead = http_request_next_item(request, name, ahead));) {
        if (--proxies <= 0) item = http_request_next_item(request, name, item);
    }
    return item;
}

/* Some proxies add the client's port, as in 192.0.2.1:4711 or [2001:db8::1]:4711. */
static bool parse_address(const char *item, struct in6_addr *address, bool *is_ipv4) {
    *is_ipv4 = item[strspn(item, "0123456789")] == '.';
    item += *item == '[';
    char text[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(item, *is_ipv4 ? ":, \t" : "], \t");
    if (length < sizeof text) memcpy(text, item, length);
    return inet_pton(*is_ipv4 ? AF_INET : AF_INET6, text, address) == 1;
}

uint64_t origin_address(const access_t *access, const http_exchange_t *exchange,
                        const http_request_t *request) {
    int64_t proxies = access->settings->trusted_proxies;
    const char *item = proxies ? forwarded_item(request, proxies) : NULL;
    struct in6_addr address = {0};
    bool is_ipv4 = false;
    struct sockaddr_storage peer;
    if (!(item && parse_address(item, &address, &is_ipv4)) && http_peer_address(exchange, &peer)) {
        is_ipv4 = peer.ss_family == AF_INET;
        if (is_ipv4) memcpy(&address, &((struct sockaddr_in *)&peer)->sin_addr, IPV4_SIZE);
        if (!is_ipv4) address = ((struct sockaddr_in6 *)&peer)->sin6_addr;
    }
    bytes_t network = {address.s6_addr, is_ipv4 ? IPV4_SIZE : IPV6_NETWORK_SIZE};
    if (!is_ipv4 && IN6_IS_ADDR_V4MAPPED(&address)) {
        network = (bytes_t){address.s6_addr + sizeof address - IPV4_SIZE, IPV4_SIZE};
    }
    return access_hash(access, network);
}
