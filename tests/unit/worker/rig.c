#include "tests/unit/worker/rig.h"

#include <sodium.h>

#include "common/games/haps/haps.h"
#include "common/games/hunt/score_call.h"
#include "common/json/json.h"
#include "common/match/view.h"
#include "common/record/journal.h"
#include "common/runtime/metrics.h"
#include "hap/internal/v1/stored.pb-c.h"
#include "hap/internal/v1/worker.pb-c.h"

#define START_MS INT64_C(1800000000000)

/* More steps than this mean that the workers would never come to rest. */
enum { SETTLE_STEPS_MAX = 2000 };

static const service_kind_t KINDS[] = {SERVICE_LOBBY, SERVICE_RESOLVER, SERVICE_SCORING};

rig_t rig;

static void score_round(rpc_call_t *call, void *context) {
    (void)context;
    score_response_t *response = NULL;
    assert_int_equal(score_call_answer(call->request, haps_choose, &call->arena, &response, NULL),
                     STATUS_OK);
    rpc_reply(call, &response->base);
}

int rig_setup(void **state) {
    (void)state;
    fake_runtime_init();
    fake_store_init(START_MS);
    fake_rpc_init();
    rig = (rig_t){.settings = {.secret = "the secret of these tests",
                               .cache_megabytes = 128,
                               .webhook_url = ""}};
    assert_true(sodium_init() >= 0);
    for (const service_kind_t *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++) {
        rig.services[*kind] = (service_t){.kind = *kind,
                                          .settings = &rig.settings,
                                          .loop = &fake_runtime.loop,
                                          .store = (store_t *)&fake_store,
                                          .server = fake_rpc_server(*kind)};
        rig.workers[*kind] = worker_new(&rig.services[*kind]);
    }
    rpc_server_handle(fake_rpc_server(SERVICE_SCORING),
                      RPC_METHOD(hap__internal__v1__scoring_service, "ScoreRound"), score_round,
                      NULL);
    return 0;
}

int rig_teardown(void **state) {
    (void)state;
    rig_settle();
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        assert_true(!rig.workers[KINDS[i]] || worker_is_idle(rig.workers[KINDS[i]]));
        rig_stop(KINDS[i]);
    }
    for (size_t i = 0; i < fake_rpc.n_calls; i++) assert_true(fake_rpc.calls[i]->has_ended);
    assert_true(list_is_empty(&fake_runtime.loop.flushes));
    assert_true(metric_value(metric_gauge("hap_watchers", "", NULL)) == 0);
    arena_fini(&rig.arena);
    fake_rpc_fini();
    fake_store_fini();
    fake_runtime_fini();
    return 0;
}

/* --- Making things happen ------------------------------------------------------------------- */

void rig_flush(void) {
    loop_flush(&fake_runtime.loop);
}

static bool move_a_call(void) {
    LIST_EACH(link, &fake_rpc.queue) {
        call_t *call = CONTAINER_OF(link, call_t, link);
        if (call->has_ended)
            fake_rpc_return(call);
        else if (call->is_delivered)
            continue;
        else if (fake_rpc.is_down[call->request.to])
            fake_rpc_fail(call, STATUS_UNAVAILABLE);
        else
            fake_rpc_deliver(call);
        return true;
    }
    return false;
}

void rig_settle(void) {
    for (int step = 0; step < SETTLE_STEPS_MAX; step++) {
        rig_flush();
        if (fake_store_waiting())
            fake_store_answer();
        else if (!move_a_call() && !fake_runtime_iterate())
            return;
    }
    fail_msg("the workers do not come to rest");
}

void rig_pass(int64_t duration_ms) {
    fake_store.now_ms += duration_ms;
    fake_runtime.now_ms += duration_ms;
    fake_runtime_ring();
}

void rig_pass_until(int64_t time_ms) {
    assert_true(time_ms >= fake_store.now_ms);
    rig_pass(time_ms - fake_store.now_ms);
}

void rig_pass_in_an_outage(int64_t duration_ms) {
    fake_store.outage_from_ms = fake_store.now_ms;
    rig_pass(duration_ms);
    fake_store.outage_to_ms = fake_store.now_ms;
}

void rig_stop(service_kind_t kind) {
    rig.services[kind].is_draining = fake_rpc.is_down[kind] = true;
    for (size_t i = 0; i < fake_rpc.n_calls; i++) {
        call_t *call = fake_rpc.calls[i];
        if (call->stream && call->request.to == kind) fake_rpc_cancel(call);
    }
    for (rig_flush(); !list_is_empty(&fake_rpc.queue); rig_flush())
        fake_rpc_fail(fake_rpc_oldest(), STATUS_UNAVAILABLE);
    while (fake_store_waiting()) fake_store_fail(STATUS_UNAVAILABLE);
    rig.services[kind].store = NULL;
    worker_destroy(&rig.workers[kind]);
}

/* --- Calls ---------------------------------------------------------------------------------- */

const rpc_caller_t *rig_caller(who_t who) {
    rpc_caller_t *caller = MESSAGE_NEW(&rig.arena, hap__internal__v1__caller);
    caller->role = who == HOST        ? HAP__V1__ROLE__ROLE_HOST
                   : who == SPECTATOR ? HAP__V1__ROLE__ROLE_SPECTATOR
                   : who == PLATFORM  ? HAP__V1__ROLE__ROLE_PLATFORM
                                      : HAP__V1__ROLE__ROLE_SEAT;
    if (who < HOST) caller->seat = who;
    return caller;
}

static rpc_method_t method_named(const char *name) {
    const method_spec_t *spec = method_specs;
    while (strcmp(spec->service->methods[spec->index].name, name) != 0)
        assert_true(++spec < method_specs + method_count);
    return rpc_method(spec->service, name);
}

ProtobufCMessage *rig_request(const char *method, const char *fields) {
    const ProtobufCMessageDescriptor *type = method_named(method).descriptor->input;
    char *json = arena_printf(&rig.arena, "{%s}", fields);
    if (type != &hap__v1__create_match_request__descriptor && !strstr(fields, "'matchId'"))
        json = arena_printf(&rig.arena, "{'matchId':'%s'%s%s}", rig.match->id, *fields ? "," : "",
                            fields);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    ProtobufCMessage *request = NULL;
    problem_t problem;
    if (json_read(&rig.arena, type, text_bytes(json), &request, &problem) != STATUS_OK)
        fail_msg("%s: %s", json, problem.text);
    return request;
}

call_t *rig_send(service_kind_t to, who_t who, const char *method, const char *fields) {
    return fake_rpc_send(&(rpc_request_t){to, method_named(method), rig_request(method, fields),
                                          .caller = rig_caller(who)});
}

call_t *rig_chat(service_kind_t to, who_t who, const char *text) {
    return rig_send(to, who, "SendChat", arena_printf(&rig.arena, "'text':'%s'", text));
}

call_t *rig_advance(service_kind_t to) {
    Hap__Internal__V1__AdvanceRequest request = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    request.match_id = rig.match->id;
    return fake_rpc_send(&(rpc_request_t){
        to, RPC_METHOD(hap__internal__v1__worker_service, "Advance"), &request.base});
}

void *rig_call(service_kind_t to, who_t who, const char *method, const char *fields) {
    const call_t *call = rig_send(to, who, method, fields);
    rig_settle();
    if (!call->has_ended || call->status != STATUS_OK)
        fail_msg("%s: %s: %s", method, rig_outcome(call), call->problem.text);
    return message_unpack(&rig.arena, call->request.method.descriptor->output, call->reply);
}

/* --- Setting the scene ---------------------------------------------------------------------- */

void rig_create(const char *fields) {
    const Hap__V1__CreateMatchResponse *created =
        rig_call(SERVICE_LOBBY, PLATFORM, "CreateMatch",
                 arena_printf(&rig.arena, "'requestId':'%u','seed':'rig','phaseSeconds':%d,%s",
                              rig.created_count++, PHASE_MS / SECOND_MS, fields));
    rig.match = fake_store_match(created->match_id);
    rig_clear_traces();
}

void rig_open_round(const char *fields) {
    rig_create(fields);
    for (const Hap__V1__View *view = rig_view(); strcmp(view->phase, "round") != 0;
         view = rig_view())
        rig_call(SERVICE_RESOLVER, HOST, "ClosePhase",
                 arena_printf(&rig.arena, "'phase':'%s','round':%u", view->phase, view->round));
    rig_clear_traces();
}

call_t *rig_watch(who_t who) {
    call_t *watch = rig_send(match_id_service(rig.match->id), who, "Watch", "");
    rig_settle();
    assert_non_null(watch->view);
    watch->events.size = watch->message_count = 0;
    rig_clear_traces();
    return watch;
}

/* --- Writing to the store as another writer would ------------------------------------------- */

void rig_append(entry_t *entry, uint32_t format) {
    Hap__Internal__V1__Record record = HAP__INTERNAL__V1__RECORD__INIT;
    record.format = format;
    record.entries = &entry;
    record.n_entries = 1;
    fake_store_append(rig.match, message_encode(&rig.arena, &record.base));
    rig.records_seen = rig.match->n_records;
}

entry_t *rig_chat_entry(const char *text) {
    entry_t *entry = MESSAGE_NEW(&rig.arena, hap__v1__entry);
    entry->at_ms = fake_store.now_ms;
    entry->role = HAP__V1__ROLE__ROLE_HOST;
    entry->command_case = COMMAND(SEND_CHAT);
    entry->send_chat = MESSAGE_NEW(&rig.arena, hap__v1__send_chat_request);
    entry->send_chat->text = arena_string(&rig.arena, text);
    return entry;
}

void rig_append_chat(const char *text) {
    rig_append(rig_chat_entry(text), RECORD_FORMAT);
}

/* --- Looking -------------------------------------------------------------------------------- */

Hap__V1__View *rig_view(void) {
    journal_t journal = {0};
    entries_t entries;
    assert_int_equal(journal_add_stored(&journal, rig.match->records, rig.match->n_records,
                                        &rig.arena, &entries, NULL),
                     STATUS_OK);
    replay_t replay;
    replay_open(&replay, rig.match->id, entries);
    while (replay_next(&replay)) continue;
    viewer_t host = {HAP__V1__ROLE__ROLE_HOST};
    Hap__V1__View *view =
        message_copy(&rig.arena, &view_whole(replay.match, &host, NULL, &rig.arena)->base);
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    journal_fini(&journal);
    return view;
}

int64_t rig_deadline_ms(void) {
    return timestamp_ms(rig_view()->deadline);
}

entries_t rig_entries(int index) {
    size_t at = index < 0 ? rig.match->n_records + index : (size_t)index;
    assert_true(at < rig.match->n_records);
    const Hap__Internal__V1__Record *record =
        MESSAGE_UNPACK(&rig.arena, hap__internal__v1__record, rig.match->records[at]);
    return (entries_t){record->entries, record->n_entries};
}

const char *rig_new_records(void) {
    const char *text = "";
    for (; rig.records_seen < rig.match->n_records; rig.records_seen++) {
        entries_t entries = rig_entries((int)rig.records_seen);
        for (size_t i = 0; i < entries.count; i++) {
            const ProtobufCFieldDescriptor *command = protobuf_c_message_descriptor_get_field(
                &hap__v1__entry__descriptor, entries.items[i]->command_case);
            text = arena_printf(&rig.arena, "%s%s%s", text, i ? "+" : (*text ? " " : ""),
                                command->name);
        }
    }
    return text;
}

void rig_clear_traces(void) {
    fake_store.trace.size = fake_rpc.trace.size = 0;
    rig.records_seen = rig.match->n_records;
}

const char *rig_outcome(const call_t *call) {
    if (!call->has_ended) return "waiting";
    return arena_printf(&rig.arena, "%s%s%s", status_name(call->status),
                        call->problem.key[0] ? " " : "", call->problem.key);
}
