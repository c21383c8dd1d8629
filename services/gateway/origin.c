#include "services/gateway/origin.h"

#include <arpa/inet.h>
#include <strings.h>

#include "common/base/refusal.h"

enum { IPV4_SIZE = 4, IPV6_NETWORK_SIZE = 8 };

/* The scheme is not compared, as a proxy that ends TLS hides it. */
static bool is_same_origin(const http_request_t *request, const char *origin) {
    const char *scheme_end = strstr(origin, "://");
    const char *host = http_request_header(request, "host");
    const char *site = http_request_header(request, "sec-fetch-site");
    return (scheme_end && host && strcasecmp(scheme_end + strlen("://"), host) == 0) ||
           (site && strcmp(site, "same-origin") == 0);
}

status_t origin_check(const settings_t *settings, const http_request_t *request,
                      const char **foreign, problem_t *problem) {
    *foreign = NULL;
    const char *origin = http_request_header(request, "origin");
    if (!origin || is_same_origin(request, origin)) return STATUS_OK;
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

/* Each proxy adds the address that it saw at the end; anything before those is the client's word.
 */
static bool forwarded_address(const char *list, int64_t proxies, struct in6_addr *address,
                              bool *is_ipv4) {
    const char *start = list + strlen(list);
    for (int64_t left = proxies; start > list; start--) {
        if (start[-1] == ',' && --left == 0) break;
    }
    start += strspn(start, " \t");
    char text[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(start, ", \t");
    if (length < sizeof text) memcpy(text, start, length);
    *is_ipv4 = inet_pton(AF_INET, text, address) == 1;
    return *is_ipv4 || inet_pton(AF_INET6, text, address) == 1;
}

uint64_t origin_address(const access_t *access, const http_connection_t *connection,
                        const http_request_t *request) {
    int64_t proxies = access->settings->trusted_proxies;
    const char *list = proxies ? http_request_last_header(request, "x-forwarded-for") : NULL;
    struct in6_addr address = {0};
    bool is_ipv4 = false;
    struct sockaddr_storage peer;
    if (!(list && forwarded_address(list, proxies, &address, &is_ipv4)) &&
        http_peer_address(connection, &peer)) {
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
