/* The real workers of the lobby, the resolver and scoring, linked with fakes of the store, of RPC
 * and of the event loop. Nothing happens until the test makes it happen, so a test can choose any
 * order of events and never sleeps.
 *
 * Requests are the fields of a JSON object, with ' standing for ". The match's id is filled in. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/worker/worker.h"
#include "tests/unit/worker/fake_rpc.h"
#include "tests/unit/worker/fake_runtime.h"
#include "tests/unit/worker/fake_store.h"

/* Who calls: a seat, or one of the others. */
typedef enum { ANN, BOB, HOST, SPECTATOR, PLATFORM } who_t;

/* Every phase of a match that the rig opens lasts this long. */
enum { PHASE_MS = 60000 };

#define TWO_SEATS "'seats':[{'name':'ann'},{'name':'bob'}]"
#define HUNT "'game':'hap-hunt'," TWO_SEATS
#define GYUL "'game':'gyul-hap'," TWO_SEATS
#define STAY "'round':1,'order':{'stay':true}"

typedef struct {
    settings_t settings;
    service_t services[SERVICE_COUNT];
    worker_t *workers[SERVICE_COUNT];
    arena_t arena;
    unsigned created_count;

    /* The match that calls are about. */
    stored_match_t *match;
    size_t records_seen;
} rig_t;

extern rig_t rig;

/* The teardown stops the workers, and fails unless every call has then been answered. */
int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

/* --- Making things happen ------------------------------------------------------------------- */

/* The loop has read its input, so transactions start. */
void rig_flush(void);

/* Lets every call to the store and between the services run, in order, until none is left. */
void rig_settle(void);

/* Moves both clocks on, and rings the alarms that are then due. */
void rig_pass(int64_t duration_ms);

/* Moves them on until the store's clock shows this time. */
void rig_pass_until(int64_t time_ms);

/* Lets time pass, which the store will then report as an outage. */
void rig_pass_in_an_outage(int64_t duration_ms);

/* Stops one service's worker in the order that service_main() follows. Calls in flight fail. */
void rig_stop(service_kind_t kind);

/* --- Calls ---------------------------------------------------------------------------------- */

const rpc_caller_t *rig_caller(who_t who);
ProtobufCMessage *rig_request(const char *method, const char *fields);

/* Each hands a call to a service's worker, and does nothing more. */
call_t *rig_send(service_kind_t to, who_t who, const char *method, const char *fields);
call_t *rig_chat(service_kind_t to, who_t who, const char *text);
call_t *rig_advance(service_kind_t to);

/* Sends a call, settles, and checks that it succeeded. Gives the response. */
void *rig_call(service_kind_t to, who_t who, const char *method, const char *fields);

/* --- Setting the scene. Each of these ends by starting the traces afresh. --------------------- */

/* Creates a match, and makes it the one that calls are about. */
void rig_create(const char *fields);

/* Creates a Hap Hunt, and takes it to its first round. The resolver then has a current copy. */
void rig_open_round(const char *fields);

/* Opens a stream at the service that has the match's watchers. */
call_t *rig_watch(who_t who);

/* --- Writing to the store as another writer would, with no worker told of it ----------------- */

void rig_append(entry_t *entry, uint32_t format);

/* A message from the host. */
entry_t *rig_chat_entry(const char *text);
void rig_append_chat(const char *text);

/* --- Looking -------------------------------------------------------------------------------- */

/* The host's view, as the store has it. It involves no worker. */
Hap__V1__View *rig_view(void);
int64_t rig_deadline_ms(void);

/* The entries of one stored record. A negative index counts from the end. */
entries_t rig_entries(int index);

/* The commands stored since the last look, such as "send_chat+closed send_chat" for two records. */
const char *rig_new_records(void);

void rig_clear_traces(void);

#define assert_records(expected) assert_string_equal(rig_new_records(), expected)
#define assert_store_calls(expected) assert_string_equal(trace_read(&fake_store.trace), expected)
#define assert_rpc_calls(expected) assert_string_equal(trace_read(&fake_rpc.trace), expected)
#define assert_events(watch, expected) assert_string_equal(trace_read(&(watch)->events), expected)
#define assert_logged(part) assert_non_null(strstr(buffer_text(&fake_runtime.log), part))

/* "waiting", "ok", or a code and a key such as "unavailable worker.stopped". */
const char *rig_outcome(const call_t *call);
#define assert_outcome(call, expected) assert_string_equal(rig_outcome(call), expected)
