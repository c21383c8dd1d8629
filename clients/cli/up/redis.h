/* The Redis that `hap up` runs for itself. */
#pragma once

#include <sys/socket.h>

#include "clients/cli/base/data_folder.h"
#include "clients/cli/up/supervisor.h"

typedef struct {
    const char *url; /* May hold a password. */
    char **arguments;
    struct sockaddr_storage address;
} private_redis_t;

/* Writes its settings into the folder, in whose arena the result lives. It listens on a Unix socket
 * there or, where that cannot be, on loopback with a password. `sync` is HAP_REDIS_SYNC's place. */
MUST_CHECK status_t private_redis_prepare(private_redis_t *redis, data_folder_t *folder,
                                          int64_t sync, problem_t *problem);

bool private_redis_is_listening(const private_redis_t *redis);

/* Shows the end of its log on standard error. */
void private_redis_show_log(data_folder_t *folder);
