/* The doctor's checks of the running services. */
#include "clients/cli/client/readiness.h"
#include "clients/cli/doctor/doctor.h"
#include "common/base/service_kind.h"

enum { READY_MS = 1000 };

/* Returns whether each service has a copy. */
static bool check_services(admin_t *admin, const copies_t *copies) {
    buffer_t missing = {0};
    for (service_kind_t kind = 0; kind < SERVICE_COUNT; kind++) {
        bool is_live = false;
        for (size_t i = 0; i < copies->n_items; i++) {
            is_live |= strcmp(copies->items[i].service, service_kind_name(kind)) == 0;
        }
        if (!is_live)
            buffer_printf(&missing, "%s%s", missing.size ? ", " : "", service_kind_name(kind));
    }
    bool is_complete = missing.size == 0;
    if (!is_complete) {
        doctor_report(admin, FINDING_PROBLEM, "services",
                      "Start them. If they are running, read their logs, and check that they have "
                      "this command's HAP_REDIS_URL and HAP_NAMESPACE.",
                      "These services have no live copy, so nobody can play: %s.",
                      buffer_text(&missing));
    }
    buffer_fini(&missing);
    return is_complete;
}

/* Copies of the first release do not show which secret they have. */
static void check_secrets(admin_t *admin, const copies_t *copies) {
    const registry_member_t *first = NULL;
    for (const registry_member_t *copy = copies->items; copy < copies->items + copies->n_items;
         copy++) {
        if (!*copy->fingerprint) continue;
        if (!first) first = copy;
        if (strcmp(first->fingerprint, copy->fingerprint) == 0) continue;
        doctor_report(
            admin, FINDING_PROBLEM, "secrets",
            "Give every copy the same secret, or each deployment a HAP_NAMESPACE of its own.",
            "The copies %s %s and %s %s have different values of HAP_SECRET, so each "
            "refuses the other's tokens.",
            first->service, first->id, copy->service, copy->id);
        return;
    }
    const char *given = admin->settings.secret;
    if (!first || !given || !*given) return;
    char own[FINGERPRINT_SIZE];
    keys_fingerprint(given, own);
    if (strcmp(own, first->fingerprint) == 0) return;
    doctor_report(
        admin, FINDING_PROBLEM, "secrets",
        "Use the live copies' secret here. To change it, stop every copy first.",
        "This command's HAP_SECRET is not the live copies', so a copy with these settings "
        "would refuse to start.");
}

/* An admin port that does not answer proves nothing, since it may be private to its machine. */
static void check_readiness(admin_t *admin, const copies_t *copies) {
    for (const registry_member_t *copy = copies->items; copy < copies->items + copies->n_items;
         copy++) {
        problem_t problem;
        if (readiness_check_at(copy->admin_address, READY_MS, &problem) !=
            STATUS_FAILED_PRECONDITION) {
            continue;
        }
        doctor_report(
            admin, FINDING_PROBLEM, "readiness",
            "Read its log. Every copy must reach Redis, and the RPC address of each other.",
            "The %s %s at %s", copy->service, copy->id, problem.text);
    }
}

/* A gateway without a provider has neither metric. */
static void check_provider(admin_t *admin, const registry_member_t *gateway, const char *text) {
    static const char FIX[] = "Its log says why, in a line about HAP_JWKS_URL or HAP_JWKS_FILE.";
    if (strstr(text, "\nhap_gateway_jwks_keys 0\n")) {
        doctor_report(admin, FINDING_PROBLEM, "provider", FIX,
                      "The gateway %s has no key of the identity provider, so it takes none of its "
                      "users' tokens.",
                      gateway->id);
    } else if (strstr(text, "\nhap_gateway_jwks_failing 1\n")) {
        doctor_report(admin, FINDING_WARNING, "provider", FIX,
                      "The gateway %s cannot refresh the identity provider's keys. Those that it "
                      "knows still work, but it misses new and withdrawn ones.",
                      gateway->id);
    }
}

static void check_pictures(admin_t *admin, const registry_member_t *copy, const char *metrics) {
    if (!strstr(metrics, "\nhap_png_installed 0\n")) return;
    doctor_report(admin, FINDING_WARNING, "pictures",
                  "On its machine, install librsvg2-bin, fonts-dejavu-core, fonts-symbola and "
                  "fonts-wqy-microhei. It needs no restart.",
                  "The %s %s does not find rsvg-convert, so it cannot draw PNGs.", copy->service,
                  copy->id);
}

static void check_metrics(admin_t *admin, const registry_member_t *copy) {
    if (strcmp(copy->service, service_kind_name(SERVICE_GATEWAY)) != 0 &&
        strcmp(copy->service, service_kind_name(SERVICE_TIMER)) != 0)
        return;
    buffer_t metrics = {0};
    if (readiness_read_metrics(copy->admin_address, READY_MS, &metrics)) {
        check_provider(admin, copy, buffer_text(&metrics));
        check_pictures(admin, copy, buffer_text(&metrics));
    }
    buffer_fini(&metrics);
}

static void check_restore(admin_t *admin) {
    const redisReply *reply = NULL;
    if (admin_ask_key(admin, &reply, "EXISTS", REGISTRY_RESTORING_KEY, NULL, NULL) != STATUS_OK) {
        doctor_report_unchecked(admin, "for an unfinished restore");
    } else if (reply->integer) {
        doctor_report(admin, FINDING_PROBLEM, "restore",
                      "If `hap admin restore` has stopped, run it again.",
                      "A restore is unfinished, so no service can start.");
    }
}

void doctor_check_copies(admin_t *admin, const copies_t *copies) {
    check_restore(admin);
    check_secrets(admin, copies);
    if (check_services(admin, copies)) check_readiness(admin, copies);
    for (size_t i = 0; i < copies->n_items; i++) check_metrics(admin, &copies->items[i]);
}
