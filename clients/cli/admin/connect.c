/* Connects to the deployment's Redis, and waits for one call at a time. */
#include <stdlib.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/base/data_folder.h"
#include "common/service/connect.h"

enum { CONNECT_MS = 3000, CONNECT_POLL_MS = 10 };

status_t admin_wait(admin_t *admin) {
    admin->is_waiting = true;
    while (admin->is_waiting) uv_run(&admin->loop.uv, UV_RUN_DEFAULT);
    return admin->status;
}

void admin_finish(void *context, status_t status, const problem_t *problem) {
    admin_t *admin = context;
    admin->is_waiting = false;
    admin->status = status;
    if (status != STATUS_OK) admin->problem = *problem;
    uv_stop(&admin->loop.uv);
}

static status_t find_redis(admin_t *admin) {
    const char *url = getenv("HAP_REDIS_URL"), *file = getenv("HAP_REDIS_URL_FILE");
    bool is_named = (url && *url) || (file && *file);
    if (is_named && !admin->data) return STATUS_OK;
    if (!admin->data) admin->data = DEFAULT_DATA;
    char *kept = NULL;
    const char *path = arena_printf(&admin->arena, "%s/redis-url", admin->data);
    status_t status = settings_read_file(&admin->arena, path, &kept, &admin->problem);
    if (status == STATUS_OK) admin->settings.redis_url = kept;
    if (status != STATUS_NOT_FOUND) return status;
    if (is_named) return STATUS_OK;
    return problem_set(&admin->problem, status,
                       "no `hap up` with a Redis of its own has run in %s; give its folder as "
                       "--data, or set HAP_REDIS_URL",
                       admin->data);
}

static void on_pong(void *admin, const redis_result_t *result) {
    admin_finish(admin, result->status, result->problem);
}

static void on_pause_over(void *admin) {
    admin_finish(admin, STATUS_OK, NULL);
}

status_t admin_connect(admin_t *admin) {
    TRY(find_redis(admin));
    TRY(connect_store(&admin->loop, &admin->settings, &admin->store, &admin->problem));
    redis_t *redis = store_redis(admin->store);
    alarm_t *pause = alarm_new(&admin->loop, on_pause_over, admin);
    for (int waited_ms = 0; !redis_is_ready(redis) && waited_ms < CONNECT_MS;
         waited_ms += CONNECT_POLL_MS) {
        alarm_set(pause, CONNECT_POLL_MS);
        if (admin_wait(admin) != STATUS_OK) break;
    }
    alarm_destroy(&pause);
    redis_command(redis, on_pong, admin, "PING", NULL);
    status_t status = admin_wait(admin);
    if (status == STATUS_OK || !admin->data) return status;
    return problem_set(&admin->problem, status,
                       "the Redis of %s does not answer; is `hap up` running there?", admin->data);
}
