/* The web client's files, /site.json and the API's schema. The files are read once, so no request
 * ever names a path on the disk. */
#pragma once

#include "common/base/hash_map.h"
#include "common/http/server.h"
#include "common/runtime/settings.h"

/* A zeroed site is empty. */
typedef struct {
    arena_t arena;
    hash_map_t files; /* By name. */
} site_t;

/* Reads the files directly in the folder. It may be missing, unless HAP_WEB_DIR names it. */
MUST_CHECK status_t site_load(site_t *site, const settings_t *settings, problem_t *problem);
void site_fini(site_t *site);

/* Answers a GET or a HEAD. */
void site_serve(const site_t *site, http_exchange_t *exchange, const http_request_t *request);
