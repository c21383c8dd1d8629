#include "services/lobby/screen.h"

#include "common/auth/user.h"
#include "common/base/message.h"
#include "services/lobby/gather.h"
#include "services/lobby/index.h"

extern const char screen_lua[];
static redis_library_t library = {.source = screen_lua};

screening_t *screen_new(arena_t *arena) {
    return MESSAGE_NEW(arena, hap__internal__v1__screening);
}

void screen_add_key(screening_t *screening, const char *key, arena_t *arena) {
    if (screening_find(screening, key)) return;
    screened_user_t *user = MESSAGE_NEW(arena, hap__internal__v1__screened_user);
    user->key = arena_string(arena, key);
    ARENA_PUSH(arena, screening, users, user);
}

void screen_add_user(screening_t *screening, const char *user_id, arena_t *arena) {
    if (user_id && user_is_person(user_id))
        screen_add_key(screening, player_key(user_id).text, arena);
}

/* Lives in its arena. */
typedef struct {
    const lobby_t *lobby;
    arena_t *arena;
    screening_t *screening;
    const char *match_id; /* NULL once the match has been looked at. */
    screen_done_fn *done;
    void *context;
    gather_t lookups;
} run_t;

typedef struct {
    run_t *run;
    screened_user_t *user;
} lookup_t;

static char **keys_in(const redisReply *reply, size_t *count, arena_t *arena) {
    char **keys = ARENA_ARRAY(arena, char *, reply->elements);
    for (*count = 0; *count < reply->elements; ++*count)
        keys[*count] = arena_string(arena, reply->element[*count]->str);
    return keys;
}

static void on_looked_up(void *context, const redis_result_t *result) {
    const lookup_t *lookup = context;
    if (result->status == STATUS_OK) {
        redisReply *const *found = result->reply->element;
        screened_user_t *user = lookup->user;
        user->ban_from_ms = found[0]->integer;
        user->ban_until_ms = found[1]->integer;
        user->blocked = keys_in(found[2], &user->n_blocked, lookup->run->arena);
        user->blockers = keys_in(found[3], &user->n_blockers, lookup->run->arena);
        user->has_more_blockers = found[4]->integer != 0;
    }
    gather_finish_redis(&lookup->run->lookups, result);
}

static void on_all_looked_up(void *context, status_t status, const problem_t *problem);

static void look_up(run_t *run) {
    const screening_t *screening = run->screening;
    gather_begin(&run->lookups, on_all_looked_up, run);
    for (size_t i = 0; i < screening->n_users; i++) {
        lookup_t lookup = {run, screening->users[i]};
        script_t script = {.arena = run->arena};
        script_key(&script, index_user_key(run->arena, lookup.user->key, "ban"));
        script_key(&script, index_user_key(run->arena, lookup.user->key, "blocks"));
        script_key(&script, index_user_key(run->arena, lookup.user->key, "blockers"));
        for (size_t j = 0; j < screening->n_compared; j++)
            script_text(&script, screening->compared[j]);
        gather_add(&run->lookups);
        script_run(&script, store_redis(run->lobby->service->store), &library, "screen",
                   on_looked_up, arena_copy(run->arena, &lookup, sizeof lookup));
    }
    gather_finish(&run->lookups, STATUS_OK, NULL);
}

static void compare_with(const run_t *run, const char *user_id) {
    if (!user_id) return;
    ARENA_PUSH(run->arena, run->screening, compared,
               arena_string(run->arena, player_key(user_id).text));
}

static void on_match_seen(void *context, const worker_result_t *seen) {
    run_t *run = context;
    if (seen->status != STATUS_OK) {
        run->done(run->context, seen->status, seen->problem, NULL);
        return;
    }
    compare_with(run, seen->match->settings.creator);
    for (unsigned seat = 0; seat < seen->match->seat_count; seat++)
        compare_with(run, screening_seat_holder(&seen->match->seats[seat]));
    run->match_id = NULL;
    look_up(run);
}

/* Any number may block one user. If many have, Redis is asked again, about this match's users. */
static void on_all_looked_up(void *context, status_t status, const problem_t *problem) {
    run_t *run = context;
    bool is_cut = false;
    for (size_t i = 0; i < run->screening->n_users; i++)
        is_cut |= run->screening->users[i]->has_more_blockers;
    if (status == STATUS_OK && is_cut && run->match_id)
        worker_inspect(run->lobby->worker, run->match_id, false, on_match_seen, run);
    else
        run->done(run->context, status, problem, run->screening);
}

void screen_run(const lobby_t *lobby, arena_t *arena, screening_t *screening, const char *match_id,
                screen_done_fn *done, void *context) {
    run_t *run = ARENA_ARRAY(arena, run_t, 1);
    *run = (run_t){lobby, arena, screening, match_id, done, context};
    look_up(run);
}
