/* One run of an action of `hap admin` that talks to the deployment's Redis directly, one call at a
 * time, and so works while no service is running. remote.h has the other actions. */
#pragma once

#include <jansson.h>

#include "common/runtime/settings.h"
#include "common/store/store.h"

typedef struct {
    arena_t arena;
    settings_t settings;
    const char *data;     /* The folder of `hap up`, or NULL if HAP_REDIS_URL names the Redis. */
    const char *argument; /* What followed the action. */
    bool is_json;
    bool replaces; /* A restore may delete what is there. */
    bool is_quick; /* The doctor replays no log. */
    loop_t loop;
    store_t *store;
    json_t *rows; /* The action's results: an array of objects that have the same keys. */

    /* The call under way. */
    bool is_waiting;
    status_t status;
    problem_t problem;
} admin_t;

/* Finds the Redis by --data, else by HAP_REDIS_URL, else in ./data, and waits until it answers. */
MUST_CHECK status_t admin_connect(admin_t *admin);

/* Runs the loop until a callback has called admin_finish(), and returns that status. */
MUST_CHECK status_t admin_wait(admin_t *admin);
void admin_finish(void *context, status_t status, const problem_t *problem);

/* Lets the loop run for a while. */
void admin_pause(admin_t *admin, int64_t duration_ms);

/* Prints the value on one line, and releases it. */
void admin_print_json(json_t *value);

/* Replays every log, and calls `found` for each match that is damaged. */
MUST_CHECK status_t admin_find_damaged(admin_t *admin, void (*found)(void *context, const char *id),
                                       void *context);

/* Prints objects that have the same keys in columns, or `if_empty` if there are none. Their values
 * must be strings or integers. */
void admin_print_table(json_t *rows, const char *if_empty);

/* Prints `rows` as a table or as JSON if `status` is STATUS_OK, and returns `status`. */
status_t admin_print_rows(admin_t *admin, status_t status, const char *if_empty);

/* The actions. Each prints its result, or sets `problem`. */
typedef status_t admin_action_fn(admin_t *admin);
admin_action_fn admin_copies, admin_overdue, admin_damaged, admin_matches, admin_running,
    admin_match, admin_put_back, admin_backup, admin_restore, admin_doctor;

/* Reads a file of the folder of `hap up`. It leaves `text` as it is if there is no such file. */
MUST_CHECK status_t admin_read_kept(admin_t *admin, const char *name, const char **text);
