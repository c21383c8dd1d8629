#include "common/store/registry.h"

#include <stdlib.h>

#include "common/base/format.h"
#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/service_kind.h"
#include "common/runtime/log.h"
#include "common/store/schema.h"
#include "common/store/script.h"

enum {
    /* The polling interval after a failure, and at start-up until every service is listed. */
    FAST_POLL_MS = 50,
    START_UP_MS = 5000,
    TICK_DRIFT_MS = 5, /* Setting the tick clock splits one wake-up, so this much is let be. */
    FRESH_MS = 2 * REGISTRY_BEAT_MS - 100,
};

struct registry {
    loop_t *loop;
    store_t *store;
    registry_changed_fn *changed;
    void *context;
    buffer_t entry; /* This copy's fields, joined by tabs; empty if it is not a member. */
    registry_member_t self;
    bool has_joined;
    int64_t joined_ms;
    bool has_logged_rival;
    int64_t first_refused_ms; /* By Redis's clock, when another secret first kept it out. */
    registry_rival_fn *on_rival;
    void *rival_context;
    problem_t refusal; /* Its text is empty unless Redis refused the last heartbeat. */
    alarm_t *alarm;
    int64_t started_ms;
    int64_t asked_ms;
    bool is_asking;
    int64_t fast_until_ms;   /* Until then it polls every FAST_POLL_MS. */
    int64_t read_ms;         /* When the list was last read; 0 before that. */
    int64_t grace_until_ms;  /* Until then nobody is dropped from the list. */
    int64_t clock_offset_ms; /* Redis's clock minus the monotonic one, at the last reading. */
    registry_member_t *members;
    size_t count;
};

static int compare_members(const void *left, const void *right) {
    const registry_member_t *a = left, *b = right;
    int order = strcmp(a->service, b->service);
    if (order == 0) order = strcmp(a->id, b->id);
    return order != 0 ? order : strcmp(a->rpc_address, b->rpc_address);
}

static bool read_field(const char **text, char *field, size_t size) {
    const char *end = strchr(*text, '\t');
    if (!end || (size_t)(end - *text) >= size) return false;
    memcpy(field, *text, end - *text);
    *text = end + 1;
    return true;
}

static bool read_number(const char **text, uint32_t *number) {
    char digits[sizeof "4294967295"] = "";
    if (!read_field(text, digits, sizeof digits)) return false;
    *number = (uint32_t)strtoul(digits, NULL, 10);
    return true;
}

bool registry_read_entry(const char *text, registry_member_t *member) {
    *member = (registry_member_t){0};
    bool is_whole = text && read_field(&text, member->service, sizeof member->service) &&
                    read_field(&text, member->id, sizeof member->id) &&
                    read_field(&text, member->rpc_address, sizeof member->rpc_address) &&
                    read_field(&text, member->admin_address, sizeof member->admin_address);
    /* The first release's entries end here, and it ignores whatever follows in others'. */
    member->format = RECORD_FORMAT_1;
    if (is_whole && read_number(&text, &member->format) &&
        read_field(&text, member->fingerprint, sizeof member->fingerprint)) {
        read_number(&text, &member->wait_replicas);
    }
    return is_whole;
}

static bool is_rival(const registry_t *registry, const registry_member_t *member) {
    return *registry->self.fingerprint && *member->fingerprint &&
           strcmp(member->fingerprint, registry->self.fingerprint) != 0;
}

/* When Redis has been away, every entry has expired, and a copy with another secret can join before
 * those that were there first are back. So a copy that has only just joined still gives way. */
static bool must_give_way(const registry_t *registry) {
    return !registry->has_joined || registry->first_refused_ms ||
           store_monotonic_ms() - registry->joined_ms < REGISTRY_EXPIRY_MS;
}

/* A rival is known to be live once it has had a heartbeat since this copy was first kept out. */
static bool is_kept_out(registry_t *registry, const redisReply *reply) {
    bool has_rival = false;
    for (size_t i = 1; i + 1 < reply->elements; i += 2) {
        registry_member_t member;
        if (!registry_read_entry(reply->element[i]->str, &member) || !is_rival(registry, &member))
            continue;
        if (!must_give_way(registry)) {
            if (!registry->has_logged_rival)
                log_error("%s %s (%s) uses this Redis with another HAP_SECRET; stop it, unless it "
                          "stops by itself",
                          member.service, member.id, member.admin_address);
            registry->has_logged_rival = true;
            return false;
        }
        has_rival = true;
        if (!registry->first_refused_ms) registry->first_refused_ms = reply->element[0]->integer;
        if (reply->element[i + 1]->integer > registry->first_refused_ms && registry->on_rival) {
            registry->on_rival(registry->rival_context, &member);
            break;
        }
    }
    if (!has_rival) registry->first_refused_ms = 0;
    return has_rival;
}

/* A copy that starts again under its old id replaces the entry that it left behind. */
static size_t add_member(registry_member_t *members, size_t count,
                         const registry_member_t *member) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(members[i].id, member->id) != 0 ||
            strcmp(members[i].service, member->service) != 0) {
            continue;
        }
        if (member->silent_ms < members[i].silent_ms) members[i] = *member;
        return count;
    }
    members[count] = *member;
    return count + 1;
}

static void read_members(registry_t *registry, const redisReply *reply) {
    int64_t monotonic_ms = store_monotonic_ms(), redis_ms = reply->element[0]->integer;
    store_observe_clock(registry->store, CLOCK_OF_REGISTRY, registry->asked_ms, redis_ms);
    registry_member_t *members = memory_new(sizeof *members * (reply->elements + registry->count));
    size_t count = 0;
    for (size_t i = 1; i + 1 < reply->elements; i += 2) {
        registry_member_t member;
        if (!registry_read_entry(reply->element[i]->str, &member) || is_rival(registry, &member))
            continue;
        member.silent_ms = redis_ms - reply->element[i + 1]->integer;
        count = add_member(members, count, &member);
    }
    /* After Redis was unreachable, or its clock has stepped, every entry may have expired. The old
     * members are kept for a while, or the first copy to beat again would find itself alone. */
    int64_t offset_ms = store_now_ms(registry->store) - monotonic_ms;
    bool has_stepped = llabs(offset_ms - registry->clock_offset_ms) > STORE_STEP_MS;
    registry->clock_offset_ms = offset_ms;
    if (monotonic_ms - registry->read_ms > FRESH_MS || has_stepped)
        registry->grace_until_ms = monotonic_ms + FRESH_MS;
    for (size_t i = 0; i < registry->count && monotonic_ms < registry->grace_until_ms; i++) {
        registry_member_t member = registry->members[i];
        member.silent_ms += monotonic_ms - registry->read_ms;
        count = add_member(members, count, &member);
    }
    if (registry->read_ms == 0) registry->grace_until_ms = 0;
    qsort(members, count, sizeof *members, compare_members);

    bool has_changed = registry->read_ms == 0 || count != registry->count;
    for (size_t i = 0; i < count && !has_changed; i++) {
        has_changed = compare_members(&members[i], &registry->members[i]) != 0;
    }
    uint32_t format_before = registry->read_ms ? registry_oldest_format(registry) : 0;
    free(registry->members);
    registry->members = members;
    registry->count = count;
    registry->read_ms = monotonic_ms;
    uint32_t format = registry_oldest_format(registry);
    if (format_before && format != format_before)
        log_info("new matches are now made in format %u, the newest that every live copy reads",
                 format);
    if (has_changed && registry->changed) registry->changed(registry->context, members, count);
}

static void on_read(void *context, const redis_result_t *result) {
    registry_t *registry = context;
    registry->is_asking = false;
    *registry->refusal.text = '\0';
    if (result->status == STATUS_INTERNAL) {
        registry->refusal = *result->problem;
    } else if (script_said(result, "restoring")) {
        problem_set(&registry->refusal, STATUS_UNAVAILABLE,
                    "a restore is unfinished; if `hap admin restore` has stopped, run it again");
    } else if (result->reply && result->reply->elements > 0 &&
               !is_kept_out(registry, result->reply)) {
        if (!registry->has_joined) registry->joined_ms = store_monotonic_ms();
        registry->has_joined = true;
        read_members(registry, result->reply);
    }
    int64_t monotonic_ms = store_monotonic_ms();
    bool is_starting = monotonic_ms - registry->started_ms < START_UP_MS;
    bool is_fast = result->status == STATUS_UNAVAILABLE || monotonic_ms < registry->fast_until_ms ||
                   ((is_starting || monotonic_ms < registry->grace_until_ms) &&
                    !registry_is_complete(registry));
    /* All copies beat at the same moment, so that Redis wakes and syncs its disk once for them. */
    loop_t *loop = registry->loop;
    int64_t offset_ms = store_now_ms(registry->store) - monotonic_ms;
    if (llabs(offset_ms - loop->tick_offset_ms) > TICK_DRIFT_MS) loop->tick_offset_ms = offset_ms;
    int64_t delay_ms = loop_until_tick_ms(loop, REGISTRY_BEAT_MS);
    if (delay_ms <= FAST_POLL_MS) delay_ms += REGISTRY_BEAT_MS;
    alarm_set(registry->alarm, is_fast ? FAST_POLL_MS : delay_ms);
}

static void on_beat(void *context) {
    registry_t *registry = context;
    schema_call_t call;
    schema_call_init(&call, registry->entry.size > 0 ? "beat" : "list_copies", 0);
    call.call.key_count = 2;
    schema_add(&call, text_bytes(REGISTRY_KEY));
    schema_add(&call, text_bytes(REGISTRY_RESTORING_KEY));
    schema_add_number(&call, REGISTRY_EXPIRY_MS);
    schema_add(&call, buffer_bytes(&registry->entry));
    if (!registry->has_joined) schema_add(&call, text_bytes(registry->self.fingerprint));
    registry->asked_ms = store_monotonic_ms();
    registry->is_asking = true;
    redis_call(store_redis(registry->store), &call.call, on_read, registry);
}

registry_t *registry_new(loop_t *loop, store_t *store, const registry_member_t *self,
                         registry_changed_fn *changed, void *context) {
    registry_t *registry = memory_new(sizeof *registry);
    *registry = (registry_t){loop, store, changed, context, .started_ms = store_monotonic_ms()};
    if (self) {
        registry->self = *self;
        buffer_printf(&registry->entry, "%s\t%s\t%s\t%s\t%d\t%s\t%u\t", self->service, self->id,
                      self->rpc_address, self->admin_address, RECORD_FORMAT, self->fingerprint,
                      self->wait_replicas);
    }
    registry->alarm = alarm_new(loop, on_beat, registry);
    on_beat(registry);
    return registry;
}

void registry_on_rival(registry_t *registry, registry_rival_fn *on_rival, void *context) {
    registry->on_rival = on_rival;
    registry->rival_context = context;
}

bool registry_has_joined(const registry_t *registry) {
    return registry->has_joined;
}

const char *registry_refusal(const registry_t *registry) {
    return *registry->refusal.text ? registry->refusal.text : NULL;
}

void registry_destroy(registry_t **registry) {
    if (!*registry) return;
    alarm_destroy(&(*registry)->alarm);
    buffer_fini(&(*registry)->entry);
    free((*registry)->members);
    free(*registry);
    *registry = NULL;
}

void registry_leave(registry_t *registry, redis_done_fn *done, void *context) {
    redis_command(store_redis(registry->store), done, context, "ZREM", REGISTRY_KEY,
                  buffer_text(&registry->entry), NULL);
    registry->entry.size = 0;
}

void registry_poll_fast(registry_t *registry) {
    registry->fast_until_ms = store_monotonic_ms() + REGISTRY_BEAT_MS;
    if (!registry->is_asking) alarm_set_within(registry->alarm, FAST_POLL_MS);
}

const registry_member_t *registry_members(const registry_t *registry, size_t *count) {
    *count = registry->count;
    return registry->members;
}

bool registry_is_complete(const registry_t *registry) {
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        bool is_live = false;
        for (size_t i = 0; i < registry->count && !is_live; i++) {
            const registry_member_t *member = &registry->members[i];
            is_live = member->silent_ms < FRESH_MS &&
                      strcmp(member->service, service_kind_name(kind)) == 0;
        }
        if (!is_live) return false;
    }
    return true;
}

uint32_t registry_oldest_format(const registry_t *registry) {
    uint32_t oldest = registry->read_ms ? RECORD_FORMAT : RECORD_FORMAT_1;
    for (size_t i = 0; i < registry->count; i++)
        if (registry->members[i].format < oldest) oldest = registry->members[i].format;
    return oldest > RECORD_FORMAT_1 ? oldest : RECORD_FORMAT_1;
}
