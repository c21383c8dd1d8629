/* The parts of `hap up`: its ports, its own Redis, and its secret. */
#pragma once

#include <sys/socket.h>

#include "clients/cli/base/data_folder.h"
#include "common/runtime/settings.h"

typedef struct {
    const char *url; /* May hold a password. */
    char **arguments;
    const char *dir;
    struct sockaddr_storage address;
    long log_start; /* How long its log was before this run. */
} private_redis_t;

/* Writes redis.conf. Redis listens on a Unix socket in the folder or, if that is impossible, on
 * loopback with a password. `sync` is the index of HAP_REDIS_SYNC's value among its choices. */
MUST_CHECK status_t private_redis_prepare(private_redis_t *redis, data_folder_t *folder,
                                          int64_t sync, problem_t *problem);

/* Readies the files of a private_redis_t for a start: see aof.h. */
void private_redis_trim(void *context);

bool private_redis_is_listening(const private_redis_t *redis);

/* After it has failed to start: shows the end of its log on standard error, and says what to do. */
status_t private_redis_explain_failure(const private_redis_t *redis, data_folder_t *folder,
                                       problem_t *problem);

/* Fails if anything listens on the port, even with SO_REUSEPORT; 0 takes a free one. The port stays
 * bound until this process ends, so that nothing else is given it while a child restarts.
 * `bound` may be NULL. */
MUST_CHECK status_t port_reserve(const char *host, uint32_t *port, struct sockaddr_storage *bound,
                                 problem_t *problem);

/* If the folder holds a backup that has not been run yet, fails unless that is whole, and readies
 * it for the private Redis. */
MUST_CHECK status_t up_backup_adopt(data_folder_t *folder, const settings_t *settings,
                                    bool has_own_redis, problem_t *problem);

/* For a Redis that the operator runs. Makes the folder's `secret` if it is missing, and stores a
 * copy in Redis unless one is there. A folder that had no secret takes the one from Redis. If Redis
 * cannot be reached, the folder's own secret is used, and `is_shared` is false. `is_new` is cleared
 * if the one from Redis was taken. */
MUST_CHECK status_t up_secret_share(data_folder_t *folder, const settings_t *settings, bool *is_new,
                                    bool *is_shared, problem_t *problem);

/* For a secret that was made just now: warns if Redis has matches, whose tokens need the old one.
 * Returns false, to be called again, while Redis does not answer or is loading its data. */
bool up_secret_warn_if_lost(data_folder_t *folder, const settings_t *settings);
