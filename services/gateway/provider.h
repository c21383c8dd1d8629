/* Keeps an identity provider's keys up to date. They are read at the start, at intervals, and when
 * a token names one that is not known. If reading fails, the last good ones stay in use. */
#pragma once

#include "common/auth/jwt.h"
#include "common/runtime/loop.h"
#include "common/runtime/settings.h"

typedef struct provider provider_t;

/* Gives NULL if the settings name no provider, and every function below takes that. The issuer
 * and the keys are kept in `rules`. */
MUST_CHECK status_t provider_new(loop_t *loop, const settings_t *settings, jwt_rules_t *rules,
                                 provider_t **provider, problem_t *problem);
void provider_destroy(provider_t **provider);

/* Turns the refusal of an unknown key into UNAVAILABLE if the keys may be out of date. */
MUST_CHECK status_t provider_explain(const provider_t *provider, status_t status,
                                     problem_t *problem);

/* What waits for fresh keys. It starts a block from memory_new(), which ends with what its owner
 * needs for trying again. */
typedef struct waiter waiter_t;
struct waiter {
    list_t link;
    void *owner;
    size_t size; /* Of the whole block. */
    /* Tries again. It may call provider_wait() with the same waiter, and must otherwise free it. */
    void (*resume)(waiter_t *waiter);
    uint64_t reading; /* The number of the last reading that it will wait for; 0 at first. */
};

/* Whether this is a refusal that fresh keys might put right. */
bool provider_may_help(const provider_t *provider, status_t status, const problem_t *problem);

/* Has the keys read, and resumes the waiter afterwards, never from within this call. Returns false
 * if fresh keys cannot help, if it has waited already or if a limit is reached. The status then
 * stands, though a refusal may be reworded. */
bool provider_wait(provider_t *provider, waiter_t *waiter, status_t *status, problem_t *problem);

/* The owner's waiter, or NULL. */
waiter_t *provider_find(const provider_t *provider, const void *owner);

/* Frees the owner's waiter, if it has one. */
void provider_cancel(provider_t *provider, const void *owner);
