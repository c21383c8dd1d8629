/* A match id is a letter and 15 characters of a-z and 2-7, so it is safe in a key, a URL or a log.
 * The letter names the service that plays the match, so a call can be routed without a look-up.
 * Add no letter: released timers drop the ids that they do not know. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/service_kind.h"

enum { MATCH_ID_LENGTH = 16, MATCH_ID_SIZE = MATCH_ID_LENGTH + 1 };

/* The same service, key, creator and request id always give the same id. */
void match_id_derive(char id[MATCH_ID_SIZE], service_kind_t service, const uint8_t key[32],
                     const char *creator, const char *request_id);

bool match_id_is_valid(const char *id);

/* The service that a valid id names: the resolver or scoring. */
service_kind_t match_id_service(const char *id);

/* Turns a valid id into the one that the same creator and request id give for the other service. */
void match_id_switch_service(char id[MATCH_ID_SIZE]);
