/* The addresses that a service listens on and gives to others. All are IPv4 or IPv6, as text. */
#pragma once

#include <arpa/inet.h>
#include <stdbool.h>

bool address_is_loopback(const char *host);

/* Whether it stands for every address of the machine. */
bool address_is_any(const char *host);

/* Writes "SCHEME://HOST:PORT". */
void address_format(char *url, size_t size, const char *scheme, const char *host, int port);

/* The address at which others reach a listener on `host`. A loopback host is given as it is.
 * Otherwise `advertised` is used unless it is empty; failing that, `host`, or for 0.0.0.0 and ::
 * the machine's first address beyond loopback. */
void address_for_others(const char *host, const char *advertised, char out[INET6_ADDRSTRLEN]);
