/* The lobby's calls that are more than one command to one match. */
#pragma once

#include "common/base/list.h"
#include "common/worker/worker.h"

typedef struct {
    service_t *service;
    worker_t *worker;
    struct {
        list_t waiting; /* The pages that wait for their turn: see search_page.h. */
        size_t page_count;
        size_t read_count;
    } search;
} lobby_t;

/* Call it after worker_new(), as it replaces some of the worker's handlers. `lobby` must last
 * until the service stops. */
void lobby_serve(lobby_t *lobby);

typedef void lobby_done_fn(void *context, status_t status, const problem_t *problem);

/* Whether a command that the lobby sent by itself needs no second try: it was stored, or the match
 * has no use for it. */
bool lobby_is_settled(status_t status);

/* The caller of such a command. The id may be a person's, or a stand-in that starts with "s:". */
rpc_caller_t lobby_user_caller(const char *user_id);

/* Sends LeaveMatch on behalf of a seat's player. */
void lobby_leave(const lobby_t *lobby, const match_t *table, unsigned seat, worker_done_fn *done,
                 void *context);

/* UNAVAILABLE while a copy of the first release is live, which would ignore a ban or a block. */
MUST_CHECK status_t lobby_check_upgraded(const lobby_t *lobby, problem_t *problem);
