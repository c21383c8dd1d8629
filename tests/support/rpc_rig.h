/* Real RPC servers and a client on one loop, for tests and benchmarks. A server obeys the text in
 * an AdvanceRequest's match_id: "who" answers with the copy's id, "hold" never answers, "fail"
 * refuses, "full" has no room, "stream" becomes a stream whose first message is the copy's id, and
 * any other text is sent back as it came. */
#pragma once

#include <sys/types.h>

#include "common/rpc/client.h"
#include "common/rpc/server.h"
#include "hap/internal/v1/worker.pb-c.h"

enum { RIG_COPIES_MAX = 4 };

#define RIG_SECRET "the secret that services share"
#define RIG_METHOD RPC_METHOD(hap__internal__v1__worker_service, "Advance")

typedef struct {
    char id[8];
    char address[48];
    rpc_server_t *server; /* NULL if it runs in a child process. */
    pid_t pid;
    rpc_call_t *held;     /* The latest. */
    rpc_stream_t *stream; /* The latest. */
    int calls;
    int cancels;
} rig_copy_t;

typedef struct {
    loop_t loop;
    alarm_t *turn;
    rpc_client_t *client;
    rig_copy_t copies[RIG_COPIES_MAX];
    size_t count;
} rig_t;

/* What a call or a stream has given so far. */
typedef struct {
    int messages;
    int ends;
    int failures;
    status_t status;
    char error[PROBLEM_SIZE];
    char body[64];
    bool was_unpacked;
} rig_outcome_t;

/* The first `forked` copies run in child processes, to be killed or frozen. */
void rig_init(rig_t *rig, size_t forked);
void rig_fini(rig_t *rig);

/* A copy in this process. `secret` may be NULL, and `port` 0. */
rig_copy_t *rig_add_copy(rig_t *rig, const char *secret, int port);

/* Tells a client of the copies, as the registry would. */
void rig_list_copies(rig_t *rig, rpc_client_t *client);

/* The same for the rig's client, and waits until all of them answer. */
void rig_connect(rig_t *rig);

/* rig_init(), one copy in this process, and rig_connect(). `secret` may be NULL. */
void rig_init_connected(rig_t *rig, const char *secret);

rpc_id_t rig_call(rig_t *rig, const char *key, const char *text, rig_outcome_t *outcome);
rpc_id_t rig_open(rig_t *rig, const char *key, rig_outcome_t *outcome);

/* An rpc_result_fn whose context is a rig_outcome_t. */
void rig_record(const rpc_result_t *result, void *context);

/* One turn of the loop. SIGALRM ends a program whose rig has run for a minute. */
void rig_turn(rig_t *rig);

#define RIG_UNTIL(rig, condition)                                                                  \
    while (!(condition)) rig_turn(rig)
