/* Stands in for common/rpc's client and server, with one copy of each service. A call that a worker
 * makes waits in a queue until the test delivers it, or answers it in the other service's place. */
#pragma once

#include "common/rpc/client.h"
#include "common/rpc/server.h"
#include "hap/v1/match.pb-c.h"

/* A call, and what has come of it. It lasts until fake_rpc_fini(). */
typedef struct {
    list_t link;
    rpc_request_t request; /* Its message is encoded in `body`. */
    bool wants_message;
    rpc_result_fn *done;
    void *context;
    bool is_delivered;

    bool has_ended;
    status_t status;
    problem_t problem;
    bytes_t reply;

    /* For a Watch. Its events are checked to be numbered without a gap. */
    rpc_stream_t *stream;
    buffer_t events; /* A trace of their kinds. A chat message gives its text instead. */
    uint32_t seq;
    size_t message_count;
    const Hap__V1__View *view;       /* The latest. */
    const char *cursor;              /* Likewise. */
    const Hap__V1__ViewPatch *patch; /* NULL unless the latest message had one. */
    bool is_paused;
    size_t pauses_after; /* So many messages; 0 for never. */
} call_t;

typedef struct {
    bool is_down[SERVICE_COUNT];
    bool is_crowded; /* Only the first priority has room. */
    list_t turns;    /* Those that found no room, or were paused. */
    buffer_t trace;  /* A word such as `resolver.SendChat` for each call that a worker makes. */
    list_t queue;    /* The workers' calls whose callbacks have not run. */
    call_t **calls;  /* Every call, the test's too. */
    size_t n_calls;
    arena_t arena;
} fake_rpc_t;

extern fake_rpc_t fake_rpc;

void fake_rpc_init(void);
void fake_rpc_fini(void);

rpc_server_t *fake_rpc_server(service_kind_t kind);

/* A call from outside, which reaches its handler at once. */
call_t *fake_rpc_send(const rpc_request_t *request);

/* The oldest call in the queue, of which there must be one. */
call_t *fake_rpc_oldest(void);

/* Hands a call in the queue to its handler. */
void fake_rpc_deliver(call_t *call);

/* Gives a call's outcome to the worker that made it. */
void fake_rpc_return(call_t *call);

/* The same with an outcome of the test's choosing. */
void fake_rpc_answer(call_t *call, const ProtobufCMessage *response);
void fake_rpc_fail(call_t *call, status_t status);

/* Has every turn that waits ask again. */
void fake_rpc_run_turns(void);

/* The client of an open stream goes away. */
void fake_rpc_cancel(call_t *call);
