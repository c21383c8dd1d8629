/* A token is valid only under the secret that signed it. So when the matches are in an outside
 * Redis, the secret is kept there too, and any data folder can serve them. */
#include <string.h>
#include <unistd.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/up/up.h"
#include "common/runtime/log.h"

typedef struct {
    admin_t admin;
    arena_t *arena;
    const char *secret; /* The one offered, and then the one that Redis holds. */
} exchange_t;

static void on_offered(void *context, const redis_result_t *result) {
    exchange_t *exchange = context;
    if (result->status == STATUS_OK && result->reply->type == REDIS_REPLY_STRING) {
        exchange->secret = arena_string(exchange->arena, result->reply->str);
    }
    admin_finish(&exchange->admin, result->status, result->problem);
}

static status_t offer(exchange_t *exchange) {
    admin_t *admin = &exchange->admin;
    TRY(admin_connect(admin));
    redis_command(store_redis(admin->store), on_offered, exchange, "SET", "hap:up:secret",
                  exchange->secret, "NX", "GET", NULL);
    return admin_wait(admin);
}

status_t up_secret_share(data_folder_t *folder, const settings_t *settings, problem_t *problem) {
    const char *path = data_folder_path(folder, "secret");
    bool had_secret = access(path, F_OK) == 0;
    char *own = NULL;
    TRY(data_folder_secret(folder, "secret", &own, problem));

    exchange_t exchange = {.admin.settings = *settings, .arena = folder->arena, .secret = own};
    loop_init(&exchange.admin.loop);
    status_t status = offer(&exchange);
    store_destroy(&exchange.admin.store);
    loop_fini(&exchange.admin.loop);
    arena_fini(&exchange.admin.arena);

    if (status != STATUS_OK) {
        log_warn("the secret in %s is not shared through Redis: %s", path,
                 exchange.admin.problem.text);
    } else if (strcmp(exchange.secret, own) != 0) {
        if (!had_secret) return write_private_file(path, exchange.secret, problem);
        log_warn("another `hap up` uses this Redis with another secret, so its tokens fail here; "
                 "remove %s to take that one",
                 path);
    }
    return STATUS_OK;
}
