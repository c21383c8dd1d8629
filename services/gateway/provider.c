#include "services/gateway/provider.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/http/client.h"
#include "common/runtime/log.h"
#include "common/runtime/metrics.h"
#include "services/gateway/rate.h"

enum {
    FETCH_TIMEOUT_MS = 4000,
    RETRY_MS = 5000,
    /* Anybody can send a token with an unknown key, so such tokens cause only so many readings. */
    ASKED_EVERY_SECONDS = 5,
    ASKED_AT_ONCE = 3,
    WAITERS_MAX = 2048,
    WAITING_SIZE_MAX = 16 << 20,
};

struct provider {
    loop_t *loop;
    const settings_t *settings;
    jwt_rules_t *rules;
    http_client_t *client;
    alarm_t *alarm;
    uint64_t readings; /* That have begun. */
    bool is_reading;
    int64_t asked_until_ns;
    problem_t failure; /* Of the last reading. Its text is empty if that went well. */
    bool is_misplaced; /* That failure lasts until the operator gives another address. */
    list_t waiters;
    list_t resuming; /* Those that the last reading has yet to resume. */
    size_t waiter_count;
    size_t waiting_size;
    metric_t *key_count, *failing, *successes, *failures;
};

static void remove_waiter(provider_t *provider, waiter_t *waiter) {
    list_remove(&waiter->link);
    provider->waiter_count--;
    provider->waiting_size -= waiter->size;
}

static const char *source(const provider_t *provider) {
    return *provider->settings->jwks_url ? "HAP_JWKS_URL" : "HAP_JWKS_FILE";
}

/* A failure that lasts is logged once. */
static void end_reading(provider_t *provider, status_t status, jwks_t *keys,
                        const problem_t *failure) {
    provider->is_misplaced = status == STATUS_FAILED_PRECONDITION;
    int64_t next_ms = provider->settings->jwks_refresh_seconds * 1000;
    jwks_t **known = &provider->rules->provider_keys;
    if (keys) {
        if (provider->failure.text[0] || jwks_count(keys) != jwks_count(*known)) {
            log_info("%s: keys in use: %zu", source(provider), jwks_count(keys));
        }
        jwks_destroy(known);
        *known = keys;
        provider->failure.text[0] = '\0';
    } else {
        if (strcmp(provider->failure.text, failure->text) != 0) {
            log_warn("%s cannot be read: %s; keys still in use: %zu", source(provider),
                     failure->text, jwks_count(*known));
        }
        provider->failure = *failure;
        if (next_ms > RETRY_MS) next_ms = RETRY_MS;
    }
    metric_add(keys ? provider->successes : provider->failures, 1);
    metric_set(provider->key_count, (double)jwks_count(*known));
    metric_set(provider->failing, keys ? 0 : 1);
    provider->is_reading = false;
    alarm_set(provider->alarm, next_ms);
    list_splice(&provider->resuming, &provider->waiters);
    while (!list_is_empty(&provider->resuming)) {
        waiter_t *waiter = CONTAINER_OF(provider->resuming.next, waiter_t, link);
        remove_waiter(provider, waiter);
        if (!keys) waiter->reading = provider->readings;
        waiter->resume(waiter);
    }
}

static status_t read_answer(const http_answer_t *answer, jwks_t **keys, problem_t *problem) {
    if (answer->http_status && answer->http_status != 200) {
        return problem_set(problem, STATUS_UNAVAILABLE, "HTTP %ld", answer->http_status);
    }
    if (answer->problem) return problem_set(problem, STATUS_UNAVAILABLE, "%s", answer->problem);
    return jwks_parse(answer->body, keys, problem);
}

static void on_answer(void *provider, const http_answer_t *answer) {
    jwks_t *keys = NULL;
    problem_t problem;
    status_t status = read_answer(answer, &keys, &problem);
    end_reading(provider, status, keys, &problem);
}

static status_t read_file(const char *path, jwks_t **keys, problem_t *problem) {
    FILE *file = fopen(path, "re");
    if (!file) return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s", strerror(errno));
    uint8_t *text = memory_new(JWKS_SIZE_MAX + 1);
    size_t size = fread(text, 1, JWKS_SIZE_MAX + 1, file);
    fclose(file);
    status_t status = size <= JWKS_SIZE_MAX
                          ? jwks_parse((bytes_t){text, size}, keys, problem)
                          : problem_set(problem, STATUS_INVALID_ARGUMENT,
                                        "it has more than %d bytes", JWKS_SIZE_MAX);
    free(text);
    return status;
}

static void begin_reading(void *context) {
    provider_t *provider = context;
    const settings_t *settings = provider->settings;
    provider->readings++;
    provider->is_reading = true;
    if (*settings->jwks_url) {
        static const char *const HEADERS[] = {"accept: application/jwk-set+json, application/json",
                                              NULL};
        http_client_request_t request = {settings->jwks_url, HEADERS, NULL, FETCH_TIMEOUT_MS,
                                         JWKS_SIZE_MAX};
        http_client_send(provider->client, &request, on_answer, provider);
        return;
    }
    jwks_t *keys = NULL;
    problem_t problem;
    status_t status = read_file(settings->jwks_file, &keys, &problem);
    end_reading(provider, status, keys, &problem);
}

static status_t check_settings(const settings_t *settings, problem_t *problem) {
    if (*settings->jwks_url && *settings->jwks_file) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "HAP_JWKS_URL: HAP_JWKS_FILE is set too; keep one of the two");
    }
    if (!*settings->jwt_issuer || settings->jwt_audiences.count == 0) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s is required with a provider's keys, which may also sign tokens "
                           "for other tenants and applications",
                           *settings->jwt_issuer ? "HAP_JWT_AUDIENCE" : "HAP_JWT_ISSUER");
    }
    if (*settings->jwks_ca_file && access(settings->jwks_ca_file, R_OK) != 0) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "HAP_JWKS_CA_FILE: cannot read %s: %s",
                           settings->jwks_ca_file, strerror(errno));
    }
    return STATUS_OK;
}

status_t provider_new(loop_t *loop, const settings_t *settings, jwt_rules_t *rules,
                      provider_t **provider, problem_t *problem) {
    static const char READINGS[] = "hap_gateway_jwks_reads_total";
    static const char HELP[] = "Readings of the identity provider's keys.";
    if (!*settings->jwks_url && !*settings->jwks_file) {
        if (!*settings->jwt_issuer) return STATUS_OK;
        return problem_set(
            problem, STATUS_INVALID_ARGUMENT,
            "HAP_JWT_ISSUER names a provider, so set HAP_JWKS_URL or HAP_JWKS_FILE too");
    }
    TRY(check_settings(settings, problem));
    /* A provider that is down may come back, but a bad file is the operator's to mend. */
    if (*settings->jwks_file &&
        read_file(settings->jwks_file, &rules->provider_keys, problem) != STATUS_OK) {
        return problem_prefix(problem, STATUS_INVALID_ARGUMENT, "HAP_JWKS_FILE: %s",
                              settings->jwks_file);
    }
    rules->issuer = settings->jwt_issuer;
    provider_t *self = *provider = memory_new(sizeof *self);
    *self = (provider_t){
        .loop = loop,
        .settings = settings,
        .rules = rules,
        .client = http_client_new(loop, settings->jwks_ca_file),
        .alarm = alarm_new(loop, begin_reading, self),
        .key_count =
            metric_gauge("hap_gateway_jwks_keys", "The identity provider's keys in use.", NULL),
        .failing = metric_gauge("hap_gateway_jwks_failing",
                                "1 if the last reading of those keys failed.", NULL),
        .successes = metric_counter(READINGS, HELP, "result=\"ok\""),
        .failures = metric_counter(READINGS, HELP, "result=\"failed\""),
    };
    list_init(&self->waiters);
    list_init(&self->resuming);
    begin_reading(self);
    return STATUS_OK;
}

void provider_destroy(provider_t **provider) {
    if (!*provider) return;
    http_client_destroy(&(*provider)->client);
    alarm_destroy(&(*provider)->alarm);
    jwks_destroy(&(*provider)->rules->provider_keys);
    free(*provider);
    *provider = NULL;
}

static status_t refuse_for_now(problem_t *problem, const char *cause) {
    return REFUSE(problem, STATUS_UNAVAILABLE, KEY_JWT_KEYS_UNAVAILABLE, .text = cause);
}

status_t provider_explain(const provider_t *provider, status_t status, problem_t *problem) {
    if (!provider_may_help(provider, status, problem) || !provider->failure.text[0]) return status;
    if (!provider->is_misplaced) return refuse_for_now(problem, provider->failure.text);
    return REFUSE(problem, STATUS_UNAVAILABLE, KEY_JWT_KEYS_MISPLACED,
                  .text = provider->failure.text);
}

bool provider_may_help(const provider_t *provider, status_t status, const problem_t *problem) {
    if (!provider || status == STATUS_OK) return false;
    return problem_is(problem, KEY_JWT_UNKNOWN_KEY) ||
           problem_is(problem, KEY_JWT_KEYS_UNAVAILABLE) ||
           problem_is(problem, KEY_JWT_KEYS_MISPLACED);
}

/* Has a reading begin, unless one is under way or too many have been asked for. */
static bool ask(provider_t *provider) {
    if (provider->is_reading) return true;
    rate_t rate = rate_of(1, ASKED_EVERY_SECONDS, (int64_t)ASKED_EVERY_SECONDS * ASKED_AT_ONCE);
    if (!rate_allows(rate, &provider->asked_until_ns, loop_now_ms(provider->loop))) return false;
    provider->is_reading = true;
    alarm_set(provider->alarm, 0);
    return true;
}

bool provider_wait(provider_t *provider, waiter_t *waiter, status_t *status, problem_t *problem) {
    if (!provider_may_help(provider, *status, problem)) return false;
    /* A reading that is under way may be older than the key, so the one after it counts too. */
    if (!waiter->reading) waiter->reading = provider->readings + 1;
    if (waiter->reading <= provider->readings || !ask(provider)) return false;
    if (provider->waiter_count == WAITERS_MAX ||
        provider->waiting_size + waiter->size > WAITING_SIZE_MAX) {
        *status = refuse_for_now(problem, "too many calls are waiting for them");
        return false;
    }
    provider->waiter_count++;
    provider->waiting_size += waiter->size;
    list_init(&waiter->link);
    list_append(&provider->waiters, &waiter->link);
    return true;
}

static waiter_t *find_in(const list_t *waiters, const void *owner) {
    LIST_EACH(link, waiters) {
        waiter_t *waiter = CONTAINER_OF(link, waiter_t, link);
        if (waiter->owner == owner) return waiter;
    }
    return NULL;
}

waiter_t *provider_find(const provider_t *provider, const void *owner) {
    if (!provider) return NULL;
    waiter_t *waiter = find_in(&provider->waiters, owner);
    return waiter ? waiter : find_in(&provider->resuming, owner);
}

void provider_cancel(provider_t *provider, const void *owner) {
    waiter_t *waiter = provider_find(provider, owner);
    if (waiter) remove_waiter(provider, waiter);
    free(waiter);
}
