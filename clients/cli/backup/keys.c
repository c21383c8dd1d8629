#include "clients/cli/backup/keys.h"

#include <fnmatch.h>

#include "clients/cli/admin/calls.h"
#include "common/base/memory.h"
#include "common/store/rating_keys.h"
#include "common/store/redis_info.h"

const char *const SHARD_KEYS[] = {
    [SHARD_DUE] = "due",        [SHARD_OUTBOX] = "outbox", [SHARD_OVER] = "over",
    [SHARD_ASIDE] = "aside",    [SHARD_CENSUS] = "census", [SHARD_SHIFTS] = "shifts",
    [SHARD_FAILING] = "failing"};

static const struct {
    const char *pattern;
    stored_kind_t kind;
} KINDS[] = {
    {"hap:{[0-9]*}:log:*", STORED_LOG},   {"hap:{[0-9]*}:progress:*", STORED_OF_MATCH},
    {"hap:{search}:*", STORED_SEARCH},    {"hap:{*}:order", STORED_INDEX},
    {"hap:{*}:items", STORED_INDEX},      {"hap:{ratings:*}:history:*", STORED_HISTORY},
    {"hap:{registry}:*", STORED_RUNNING}, {"hap:{pace}:*", STORED_RUNNING},
};

stored_kind_t stored_kind(const char *key) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (fnmatch(KINDS[i].pattern, key, 0) == 0) return KINDS[i].kind;
    }
    for (size_t i = 0; i < SHARD_KEY_COUNT && fnmatch("hap:{[0-9]*}:*", key, 0) == 0; i++) {
        if (strcmp(strrchr(key, ':') + 1, SHARD_KEYS[i]) == 0) return STORED_OF_MATCH;
    }
    for (size_t i = 0; i < RATING_KEY_COUNT && fnmatch("hap:{ratings:*}:*", key, 0) == 0; i++) {
        if (strcmp(strrchr(key, ':') + 1, RATING_KEYS[i]) == 0) return STORED_RATINGS;
    }
    return STORED_ALONE;
}

/* In CLUSTER NODES, a node's own line is flagged "myself" and ends with its slots, such as
 * "connected 0-5460 [77->-NODE]", where the brackets hold one that is moving. */
static status_t describe_slots(admin_t *admin, uint16_t slot, const char **slots) {
    const redisReply *reply = NULL;
    status_t status = admin_ask_node(admin, &reply, slot, "CLUSTER", "NODES", NULL);
    if (status == STATUS_INTERNAL) return STATUS_OK; /* It is no cluster, or will not say. */
    TRY(status);
    const char *own = strstr(reply->str, " myself,");
    if (!own || !(own = strstr(own, "connected"))) return STATUS_OK;
    *slots = arena_text(&admin->arena, own, strcspn(own, "\n"));
    if (!strchr(*slots, '[')) return STATUS_OK;
    return problem_set(&admin->problem, STATUS_ABORTED,
                       "slots of the cluster are moving; try again when that is over");
}

status_t primaries_describe(admin_t *admin, const char **description) {
    uint16_t slots[REDIS_NODES_MAX];
    size_t count = redis_primary_slots(store_redis(admin->store), slots);
    *description = "";
    for (size_t i = 0; i < count; i++) {
        const redisReply *info = NULL;
        const char *own_slots = "";
        char run_id[REDIS_INFO_VALUE_SIZE] = "";
        status_t status = admin_ask_node(admin, &info, slots[i], "INFO", "server", NULL);
        if (status != STATUS_INTERNAL) TRY(status); /* An ACL may forbid it. */
        if (status == STATUS_OK) redis_info_text(info->str, "run_id", run_id);
        TRY(describe_slots(admin, slots[i], &own_slots));
        *description = arena_printf(&admin->arena, "%s%s %s\n", *description, run_id, own_slots);
    }
    return STATUS_OK;
}

status_t primaries_check_unchanged(admin_t *admin, const char *before) {
    const char *now = NULL;
    TRY(primaries_describe(admin, &now));
    if (strcmp(before, now) == 0) return STATUS_OK;
    return problem_set(&admin->problem, STATUS_ABORTED,
                       "Redis has restarted, failed over or moved slots meanwhile; try again");
}
