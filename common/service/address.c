#include "common/service/address.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

bool address_is_loopback(const char *host) {
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, host, &six) == 1 && IN6_IS_ADDR_LOOPBACK(&six);
}

bool address_is_any(const char *host) {
    struct in6_addr six;
    return strcmp(host, "0.0.0.0") == 0 ||
           (inet_pton(AF_INET6, host, &six) == 1 && IN6_IS_ADDR_UNSPECIFIED(&six));
}

void address_format(char *url, size_t size, const char *scheme, const char *host, int port) {
    snprintf(url, size, strchr(host, ':') ? "%s://[%s]:%d" : "%s://%s:%d", scheme, host, port);
}

static bool find_own(const struct ifaddrs *list, int family, char out[INET6_ADDRSTRLEN]) {
    for (const struct ifaddrs *each = list; each; each = each->ifa_next) {
        if (!each->ifa_addr || each->ifa_addr->sa_family != family) continue;
        if ((each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP) continue;
        const struct sockaddr_in6 *six = (const void *)each->ifa_addr;
        if (family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&six->sin6_addr)) continue;
        return uv_ip_name(each->ifa_addr, out, INET6_ADDRSTRLEN) == 0;
    }
    return false;
}

void address_for_others(const char *host, const char *advertised, char out[INET6_ADDRSTRLEN]) {
    if (*advertised && !address_is_loopback(host)) host = advertised;
    snprintf(out, INET6_ADDRSTRLEN, "%s", host);
    if (!address_is_any(host)) return;
    struct ifaddrs *list = NULL;
    bool is_found =
        getifaddrs(&list) == 0 &&
        (find_own(list, AF_INET, out) || (strchr(host, ':') && find_own(list, AF_INET6, out)));
    if (!is_found) snprintf(out, INET6_ADDRSTRLEN, "127.0.0.1");
    freeifaddrs(list);
}
