#include "common/store/redis.h"

#include <assert.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/store/redis_cluster.h"
#include "common/store/redis_wire.h"

enum {
    COMMAND_WORDS_MAX = 16,
    ATTEMPTS_MAX = 50, /* Counts redirections, and retries while a slot moves. */
    PAUSE_MS = 20,
    SCRATCH_KEPT_MAX = 65536,
};

struct redis {
    redis_cluster_t *cluster; /* NULL once destroyed. */
    int wait_replicas;
    bool has_refused_cross_slot;
    char *key_prefix;
    size_t pending;
    buffer_t scratch;
    list_t refused; /* Calls that failed at once, whose callbacks the alarm will run. */
    list_t paused;  /* Calls to be sent again. */
    alarm_t *alarm;
};

typedef struct {
    link_request_t request;
    replica_waiter_t waiter;
    redis_t *redis;
    redis_node_t *node;
    const redis_library_t *library;
    redis_done_fn *done;
    void *context;
    uint16_t slot;
    uint8_t attempts;
    bool is_durable;
    bool may_write;
    bool has_loaded;
    bool is_over_limit;
    bool is_asking;
    arena_t arena; /* Holds the reply while the replicas catch up. */
    const redisReply *held;
    uint8_t bytes[]; /* The command, then its hash tag. */
} call_t;

static void on_answered(link_request_t *request, const redisReply *reply);

static void finish(call_t *call, const redis_result_t *result) {
    call->redis->pending--;
    if (call->done) call->done(call->context, result);
    arena_fini(&call->arena);
    free(call);
}

static void fail(call_t *call, status_t status, const problem_t *problem) {
    finish(call, &(redis_result_t){.status = status, .problem = problem});
}

static void on_released(replica_waiter_t *waiter, bool is_replicated) {
    call_t *call = CONTAINER_OF(waiter, call_t, waiter);
    if (is_replicated) {
        finish(call, &(redis_result_t){.reply = call->held});
    } else {
        fail(call, STATUS_UNAVAILABLE, PROBLEM(KEY_STORE_REPLICAS_SLOW));
    }
}

/* Takes the command from the scratch buffer. */
static call_t *call_new(redis_t *redis, bytes_t tag) {
    size_t size = redis->scratch.size;
    call_t *call = memory_resize(NULL, sizeof *call + size + tag.size);
    *call = (call_t){
        .request = {.command = {call->bytes, size}, .answered = on_answered},
        .waiter = {.tag = {call->bytes + size, tag.size}, .released = on_released},
        .redis = redis,
    };
    list_init(&call->request.in_list);
    list_init(&call->waiter.in_list);
    memcpy(call->bytes, redis->scratch.data, size);
    if (tag.size > 0) memcpy(call->bytes + size, tag.data, tag.size);
    redis->scratch.size = 0;
    if (redis->scratch.capacity > SCRATCH_KEPT_MAX) buffer_fini(&redis->scratch);
    redis->pending++;
    return call;
}

static void refuse(call_t *call) {
    redis_t *redis = call->redis;
    alarm_set_within(redis->alarm, 1);
    list_append(&redis->refused, &call->request.in_list);
}

static void send_to(call_t *call, redis_node_t *node) {
    call->node = node;
    call->attempts++;
    if (!node || !redis_link_send(node->link, &call->request)) refuse(call);
}

static void route(call_t *call) {
    redis_cluster_t *cluster = call->redis->cluster;
    call->is_asking = false;
    send_to(call, cluster ? redis_cluster_node(cluster, call->slot) : NULL);
}

static call_t *take_first(list_t *calls) {
    call_t *call = CONTAINER_OF(calls->next, call_t, request.in_list);
    list_remove(&call->request.in_list);
    return call;
}

static void on_alarm(void *context) {
    redis_t *redis = context;
    while (!list_is_empty(&redis->paused)) route(take_first(&redis->paused));

    list_t refused;
    list_init(&refused);
    list_splice(&refused, &redis->refused);
    while (!list_is_empty(&refused)) {
        call_t *call = take_first(&refused);
        if (call->is_over_limit) {
            /* This call was not sent, but it may be the resend of a command that is stored. */
            fail(call, STATUS_UNAVAILABLE, PROBLEM(KEY_STORE_OVERLOADED));
        } else {
            fail(call, STATUS_UNAVAILABLE, PROBLEM(KEY_STORE_AWAY));
        }
    }
}

static void ask(call_t *call, redis_node_t *node) {
    redis_encode(&call->redis->scratch, &(redis_call_t){.name = "ASKING"});
    send_to(call_new(call->redis, (bytes_t){0}), node);
    call->is_asking = true;
    send_to(call, node);
}

static void on_loaded(void *context, const redis_result_t *result) {
    call_t *call = context;
    if (result->status != STATUS_OK) {
        finish(call, result);
    } else if (call->is_asking) {
        ask(call, call->node);
    } else {
        route(call);
    }
}

static void load_library(call_t *call) {
    redis_encode_load(&call->redis->scratch, call->library);
    call_t *load = call_new(call->redis, (bytes_t){0});
    load->done = on_loaded;
    load->context = call;
    call->has_loaded = true;
    send_to(load, call->node);
}

/* Returns whether the call goes out again. Each of these errors means that nothing ran. */
static bool retry(call_t *call, const redisReply *error) {
    redis_t *redis = call->redis;
    if (call->attempts >= ATTEMPTS_MAX) return false;
    if (redis_error_is(error, "MOVED ")) {
        call->is_asking = false;
        send_to(call, redis_cluster_follow(redis->cluster, call->node, error));
    } else if (redis_error_is(error, "ASK ")) {
        ask(call, redis_cluster_follow(redis->cluster, call->node, error));
    } else if (redis_error_is(error, "TRYAGAIN")) {
        alarm_set_within(redis->alarm, PAUSE_MS);
        list_append(&redis->paused, &call->request.in_list);
    } else if (call->library && !call->has_loaded &&
               redis_error_is(error, "ERR Function not found")) {
        load_library(call);
    } else {
        return false;
    }
    return true;
}

static void on_error(call_t *call, const redisReply *error) {
    if (retry(call, error)) return;
    if (redis_error_is(error, "CLUSTERDOWN") || redis_error_is(error, "READONLY")) {
        redis_cluster_refresh_soon(call->redis->cluster);
    }
    if (redis_error_is(error, "CROSSSLOT")) call->redis->has_refused_cross_slot = true;
    redis_health_observe(&call->node->health, error);
    problem_t problem;
    status_t status = redis_error_status(error, call->may_write, &problem);
    fail(call, status, &problem);
}

static void on_answered(link_request_t *request, const redisReply *reply) {
    call_t *call = CONTAINER_OF(request, call_t, request);
    if (!reply) {
        fail(call, STATUS_UNAVAILABLE, PROBLEM(KEY_STORE_AWAY));
    } else if (reply->type == REDIS_REPLY_ERROR) {
        on_error(call, reply);
    } else if (call->is_durable) {
        call->held = redis_reply_copy(&call->arena, reply);
        replica_gate_hold(&call->node->gate, &call->waiter);
    } else {
        finish(call, &(redis_result_t){.reply = reply});
    }
}

/* The same call, with its keys as they are stored. A word that does not begin as our keys do is
 * left alone, as redis_command() takes the first word of any command for a key. */
static redis_call_t in_namespace(const redis_t *redis, const redis_call_t *call, arena_t *arena) {
    redis_call_t stored = *call;
    size_t prefix_size = strlen(redis->key_prefix);
    if (prefix_size == 0 || call->key_count == 0) return stored;
    bytes_t *words = arena_copy(arena, call->arguments, call->count * sizeof *words);
    for (bytes_t *key = words; key < words + call->key_count; key++) {
        if (key->size < strlen("hap:") || memcmp(key->data, "hap:", strlen("hap:")) != 0) continue;
        uint8_t *joined = arena_alloc(arena, prefix_size + key->size);
        memcpy(mempcpy(joined, redis->key_prefix, prefix_size), key->data, key->size);
        *key = (bytes_t){joined, prefix_size + key->size};
    }
    stored.arguments = words;
    return stored;
}

static void start(redis_t *redis, uint16_t slot, const redis_call_t *request, redis_done_fn *done,
                  void *context) {
    assert(slot < REDIS_SLOTS && (request->key_count > 0 || !request->is_durable));
    bool is_durable = request->is_durable && redis->wait_replicas > 0;
    redis_encode(&redis->scratch, request);
    call_t *call =
        call_new(redis, is_durable ? redis_hash_tag(request->arguments[0]) : (bytes_t){0});
    call->library = request->library;
    call->done = done;
    call->context = context;
    call->slot = slot;
    call->is_durable = is_durable;
    call->may_write = request->is_durable;
    call->is_over_limit = redis->pending > REDIS_PENDING_MAX;
    if (call->is_over_limit) {
        refuse(call);
    } else {
        route(call);
    }
}

void redis_call_slot(redis_t *redis, uint16_t slot, const redis_call_t *request,
                     redis_done_fn *done, void *context) {
    arena_t arena = {0};
    redis_call_t stored = in_namespace(redis, request, &arena);
    start(redis, slot, &stored, done, context);
    arena_fini(&arena);
}

void redis_call(redis_t *redis, const redis_call_t *call, redis_done_fn *done, void *context) {
    arena_t arena = {0};
    redis_call_t stored = in_namespace(redis, call, &arena);
    start(redis, stored.key_count > 0 ? redis_slot(stored.arguments[0]) : 0, &stored, done,
          context);
    arena_fini(&arena);
}

void redis_command(redis_t *redis, redis_done_fn *done, void *context, const char *name, ...) {
    bytes_t arguments[COMMAND_WORDS_MAX];
    redis_call_t call = {.name = name, .arguments = arguments};
    va_list words;
    va_start(words, name);
    for (const char *word = va_arg(words, const char *); word; word = va_arg(words, const char *)) {
        assert(call.count < COMMAND_WORDS_MAX);
        arguments[call.count++] = text_bytes(word);
    }
    va_end(words);
    call.key_count = call.count > 0;
    redis_call(redis, &call, done, context);
}

redis_t *redis_new(loop_t *loop, const redis_url_t *url, int wait_replicas) {
    redis_t *redis = memory_new(sizeof *redis);
    redis->cluster = redis_cluster_new(loop, url, wait_replicas);
    redis->wait_replicas = wait_replicas;
    redis->key_prefix = memory_dup(url->key_prefix, sizeof url->key_prefix);
    list_init(&redis->refused);
    list_init(&redis->paused);
    redis->alarm = alarm_new(loop, on_alarm, redis);
    return redis;
}

void redis_destroy(redis_t **redis) {
    redis_t *dying = *redis;
    if (!dying) return;
    redis_cluster_t *cluster = dying->cluster;
    dying->cluster = NULL;
    redis_cluster_destroy(&cluster);
    while (dying->pending > 0) on_alarm(dying);
    alarm_destroy(&dying->alarm);
    buffer_fini(&dying->scratch);
    free(dying->key_prefix);
    free(dying);
    *redis = NULL;
}

size_t redis_primary_slots(const redis_t *redis, uint16_t slots[REDIS_NODES_MAX]) {
    return redis->cluster ? redis_cluster_primary_slots(redis->cluster, slots) : 0;
}

const char *redis_key_prefix(const redis_t *redis) {
    return redis->key_prefix;
}

size_t redis_primaries(const redis_t *redis, redis_primary_t primaries[REDIS_NODES_MAX]) {
    uint16_t slots[REDIS_NODES_MAX];
    size_t count = redis_primary_slots(redis, slots);
    for (size_t i = 0; i < count; i++) {
        const redis_node_t *node = redis_cluster_node(redis->cluster, slots[i]);
        const redis_link_t *link = node->link;
        primaries[i] = (redis_primary_t){.name = redis_link_name(link),
                                         .slot = slots[i],
                                         .is_up = redis_link_is_up(link),
                                         .reason = redis_link_reason(link),
                                         .is_refusing_writes = node->health.is_refusing_writes};
    }
    return count;
}

bool redis_spans_slots(const redis_t *redis) {
    return redis->cluster && redis_cluster_is_standalone(redis->cluster) &&
           !redis->has_refused_cross_slot;
}

bool redis_waits_for_replicas(const redis_t *redis) {
    return redis->wait_replicas > 0;
}

bool redis_is_ready(const redis_t *redis) {
    return redis->cluster && redis_cluster_is_ready(redis->cluster);
}
