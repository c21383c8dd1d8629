/* Where a request comes from: the page that made it, and the client's address. */
#pragma once

#include "common/http/server.h"
#include "services/gateway/access.h"

/* PERMISSION_DENIED if a page of a site that is not allowed made the request. `foreign` is the
 * origin that CORS headers must name, which lives as long as the settings, or NULL for none. */
MUST_CHECK status_t origin_check(const settings_t *settings, const http_request_t *request,
                                 const char **foreign, problem_t *problem);

/* Appends the header lines that allow a page to call, with whichever headers it has asked to send.
 * That gives nothing away, as no call is authorised by a cookie. */
MUST_CHECK status_t origin_answer_preflight(const http_request_t *request, buffer_t *headers,
                                            problem_t *problem);

/* The header line that lets a page of another site read what Connect's clients look for. */
extern const char origin_exposed_headers[];

/* A hash of the client's IPv4 address or IPv6 /64, as the outermost trusted proxy saw it. */
uint64_t origin_address(const access_t *access, const http_exchange_t *exchange,
                        const http_request_t *request);
