/* The actions that list running copies of the services, overdue work and damaged matches. */
#include "clients/cli/admin/admin.h"
#include "common/store/registry.h"
#include "common/store/scan.h"

enum { REGISTRY_WAIT_MS = 5000 };

static void add_copies(void *context, const registry_member_t *members, size_t count) {
    admin_t *admin = context;
    for (const registry_member_t *copy = members; copy < members + count; copy++) {
        json_array_append_new(
            admin->rows,
            json_pack("{ss ss ss ss sI sI}", "service", copy->service, "copy", copy->id, "rpc",
                      copy->rpc_address, "admin", copy->admin_address, "heartbeatAgeMs",
                      (json_int_t)copy->silent_ms, "format", (json_int_t)copy->format));
    }
    admin_finish(admin, STATUS_OK, NULL);
}

static void give_up(void *admin) {
    admin_finish(admin, STATUS_UNAVAILABLE, &(problem_t){"Redis did not give the list of copies"});
}

status_t admin_copies(admin_t *admin) {
    alarm_t *limit = alarm_new(&admin->loop, give_up, admin);
    alarm_set(limit, REGISTRY_WAIT_MS);
    registry_t *registry = registry_new(&admin->loop, admin->store, NULL, add_copies, admin);
    status_t status = admin_wait(admin);
    alarm_destroy(&limit);
    store_destroy(&admin->store);
    registry_destroy(&registry);
    return admin_print_rows(admin, status, "No copy of any service is running.");
}

static void add_overdue(void *context, const store_scan_item_t *item) {
    json_array_append_new(((admin_t *)context)->rows,
                          json_pack("{ss sI ss}", "match", item->id, "lateMs",
                                    (json_int_t)item->overdue_ms, "state",
                                    item->overdue_ms ? "waiting for a timer" : "a timer is on it"));
}

static void add_damaged(void *context, const store_scan_item_t *item) {
    json_array_append_new(((admin_t *)context)->rows,
                          json_pack("{ss ss}", "match", item->id, "reason", item->reason));
}

status_t admin_overdue(admin_t *admin) {
    store_scan(admin->store, STORE_SCAN_OVERDUE, add_overdue, admin_finish, admin);
    return admin_print_rows(admin, admin_wait(admin), "No deadline is overdue.");
}

status_t admin_damaged(admin_t *admin) {
    store_scan(admin->store, STORE_SCAN_SET_ASIDE, add_damaged, admin_finish, admin);
    return admin_print_rows(admin, admin_wait(admin), "No match has been set aside.");
}
