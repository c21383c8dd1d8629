/* The doctor's checks of the stored matches. */
#include "clients/cli/doctor/doctor.h"
#include "common/base/hash_map.h"
#include "common/store/progress.h"
#include "common/store/scan.h"

/* Timers are normally a fraction of a second late. */
enum { OVERDUE_MS = 5000, IDS_SHOWN = 3 };

typedef struct {
    admin_t *admin;
    hash_map_t ids;
    buffer_t shown; /* The first few ids. */
    int64_t latest_ms;
} found_t;

static void add_match(void *context, const char *id) {
    found_t *found = context;
    if (hash_map_get(&found->ids, text_bytes(id))) return;
    size_t before = found->ids.count;
    hash_map_put(&found->ids, text_bytes(id), found);
    if (before < IDS_SHOWN) buffer_printf(&found->shown, "%s%s", before ? ", " : "", id);
    if (before == IDS_SHOWN) buffer_append_text(&found->shown, " and more");
}

static void add_item(void *context, const store_scan_item_t *item) {
    found_t *found = context;
    if (!item->reason && item->overdue_ms < OVERDUE_MS) return;
    if (item->overdue_ms > found->latest_ms) found->latest_ms = item->overdue_ms;
    add_match(found, item->id);
}

static void end_scan(void *found, status_t status, const problem_t *problem) {
    admin_finish(((found_t *)found)->admin, status, problem);
}

static status_t scan(found_t *found, store_scan_kind_t kind) {
    store_scan(found->admin->store, kind, add_item, end_scan, found);
    return admin_wait(found->admin);
}

static void found_fini(found_t *found) {
    hash_map_fini(&found->ids);
    buffer_fini(&found->shown);
}

static void check_overdue(admin_t *admin) {
    found_t found = {admin};
    if (scan(&found, STORE_SCAN_OVERDUE) != STATUS_OK) doctor_report_unchecked(admin, "deadlines");
    if (found.ids.count > 0) {
        doctor_report(
            admin, FINDING_PROBLEM, "overdue",
            "Timers fire deadlines only while every service is live. If all are, read the "
            "timers' logs, or start more of them. `hap admin overdue` lists the matches.",
            "Matches are overdue by up to %.0f s, %zu in all: %s.", (double)found.latest_ms / 1000,
            found.ids.count, buffer_text(&found.shown));
    }
    found_fini(&found);
}

/* A service sets a damaged match aside when it reads it, which may not have happened yet. */
static void check_damaged(admin_t *admin) {
    found_t found = {admin};
    status_t status = scan(&found, STORE_SCAN_SET_ASIDE);
    if (status == STATUS_OK && !admin->is_quick) {
        status = admin_find_damaged(admin, add_match, &found);
    }
    if (status != STATUS_OK) doctor_report_unchecked(admin, "the stored matches");
    if (found.ids.count > 0) {
        doctor_report(
            admin, FINDING_PROBLEM, "damaged",
            "`hap admin match ID` says what is wrong with one. Repair its log or restore a "
            "backup, then run `hap admin put-back ID` if it was set aside.",
            "Matches are damaged or set aside, %zu in all: %s.", found.ids.count,
            buffer_text(&found.shown));
    }
    found_fini(&found);
}

static void on_failing_listed(void *context, const redis_result_t *result) {
    found_t *found = context;
    for (size_t i = 0; result->status == STATUS_OK && i < result->reply->elements; i++)
        add_match(found, result->reply->element[i]->str);
    admin_finish(found->admin, result->status, result->problem);
}

static void check_webhooks(admin_t *admin) {
    found_t found = {admin};
    status_t status = STATUS_OK;
    for (unsigned shard = 0; shard < STORE_SHARDS && status == STATUS_OK; shard++) {
        progress_list_failing(admin->store, shard, "", IDS_SHOWN + 1, on_failing_listed, &found);
        status = admin_wait(admin);
    }
    if (status != STATUS_OK) doctor_report_unchecked(admin, "the webhooks");
    if (found.ids.count > 0) {
        doctor_report(
            admin, FINDING_WARNING, "webhooks",
            "`hap admin deliveries` says why. Mend the receiver, then run `hap admin redeliver`.",
            "Webhooks are failing or were given up, in these matches: %s.",
            buffer_text(&found.shown));
    }
    found_fini(&found);
}

void doctor_check_matches(admin_t *admin) {
    check_overdue(admin);
    check_damaged(admin);
    check_webhooks(admin);
}
