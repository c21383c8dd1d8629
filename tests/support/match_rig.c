#include "tests/support/match_rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/json/json.h"

enum { FIELDS_SIZE = 16 * 1024 };

sitting_t *sitting_new(const char *game) {
    sitting_t *sitting = memory_new(sizeof *sitting);
    sitting->match =
        match_new(strcmp(game, "hap-hunt") == 0 ? "haaaaaaaaaaaaaaa" : "gaaaaaaaaaaaaaaa");
    sitting->now_ms = SITTING_START_MS;
    keys_derive(&sitting->keys, "the secret of these tests");
    return sitting;
}

void sitting_destroy(sitting_t **sitting) {
    for (int who = 0; who < SITTING_VIEWERS; who++) {
        buffer_fini(&(*sitting)->views[who]);
        buffer_fini(&(*sitting)->heard[who]);
    }
    match_destroy(&(*sitting)->match);
    arena_fini(&(*sitting)->arena);
    free(*sitting);
    *sitting = NULL;
}

static Hap__Internal__V1__Caller caller_of(sitting_t *sitting, int who) {
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    if (who >= AS_USER) {
        caller.role = HAP__V1__ROLE__ROLE_USER;
        caller.user_id = arena_printf(&sitting->arena, "u:id-%d", who - AS_USER);
        caller.name = arena_printf(&sitting->arena, "user%d", who - AS_USER);
    } else if (who >= AS_CLAIM || who < SITTING_SEATS_MAX) {
        caller.role = who >= AS_CLAIM ? HAP__V1__ROLE__ROLE_CLAIM : HAP__V1__ROLE__ROLE_SEAT;
        caller.seat = who % AS_CLAIM;
        caller.generation = sitting->generations[caller.seat];
    } else {
        caller.role = who == AS_HOST        ? HAP__V1__ROLE__ROLE_HOST
                      : who == AS_SPECTATOR ? HAP__V1__ROLE__ROLE_SPECTATOR
                                            : HAP__V1__ROLE__ROLE_PLATFORM;
    }
    return caller;
}

static void hear(sitting_t *sitting, int who, const void *message) {
    if (who < SITTING_VIEWERS) message_pack(message, &sitting->heard[who]);
}

/* Takes up any seat token or claim code in a reply, as its new holder would. */
static void take_tokens(sitting_t *sitting, const ProtobufCMessage *reply) {
    const char *token = "";
    if (reply->descriptor == &hap__v1__join_match_response__descriptor)
        token = ((const Hap__V1__JoinMatchResponse *)reply)->token;
    if (reply->descriptor == &hap__v1__replace_player_response__descriptor) {
        const Hap__V1__SeatAccess *seat = ((const Hap__V1__ReplacePlayerResponse *)reply)->seat;
        token = seat->token[0] ? seat->token : seat->claim_code;
    }
    if (!token[0]) return;
    claims_t claims;
    assert_int_equal(token_read(&sitting->keys, token, sitting->now_ms, &claims, NULL), STATUS_OK);
    sitting->generations[claims.seat] = claims.generation;
    sitting->views[claims.seat].size = 0;
}

static void assert_halves_join(const sitting_t *sitting, const match_viewer_t *viewer,
                               const Hap__V1__View *whole, arena_t *arena) {
    buffer_t joined = {0};
    buffer_t expected = {0};
    message_pack(&match_public_view(sitting->match, arena)->base, &joined);
    message_pack(&match_private_view(sitting->match, viewer, &sitting->keys, arena)->base, &joined);
    message_pack(&whole->base, &expected);
    assert_int_equal(joined.size, expected.size); /* No field is in both. */
    const Hap__V1__View *read = MESSAGE_UNPACK(arena, hap__v1__view, buffer_bytes(&joined));
    joined.size = 0;
    message_pack(&read->base, &joined);
    assert_memory_equal(joined.data, expected.data, expected.size);
    buffer_fini(&joined);
    buffer_fini(&expected);
}

static void check_viewer(sitting_t *sitting, int who, arena_t *arena) {
    Hap__Internal__V1__Caller caller = caller_of(sitting, who);
    match_viewer_t viewer;
    if (match_viewer(sitting->match, &caller, &viewer, NULL) != STATUS_OK) return;
    buffer_t *before = &sitting->views[who];
    bool is_new = before->size == 0;
    uint32_t seq = sitting->seqs[who];
    for (size_t i = 0; !is_new && i < sitting->effects.n_events; i++) {
        const Hap__V1__Event *event =
            match_event_for(sitting->match, &sitting->effects.events[i], &viewer, arena);
        if (!event) continue;
        assert_int_equal(event->seq, ++seq);
        assert_true(event->text[0]);
        hear(sitting, who, event);
    }
    Hap__V1__View *view = match_view(sitting->match, &viewer, &sitting->keys, arena);
    if (!is_new) assert_int_equal(view->seq, seq);
    if (sitting->n_log % SITTING_VIEWERS == (size_t)who)
        assert_halves_join(sitting, &viewer, view, arena);
    bool has_event = view->seq != sitting->seqs[who];
    sitting->seqs[who] = view->seq;
    view->seq = 0;

    buffer_t now = {0};
    message_pack(&view->base, &now);
    if (is_new || has_event) {
        buffer_append(&sitting->heard[who], now.data, now.size);
    } else if (now.size != before->size || memcmp(now.data, before->data, now.size) != 0) {
        fail_msg("viewer %d's view changed without an event: %s", who, sitting_json(sitting, view));
    }
    buffer_fini(before);
    *before = now;
}

status_t sitting_apply(sitting_t *sitting, Hap__V1__Entry *entry) {
    arena_t *arena = &sitting->arena;
    sitting->effects = (match_effects_t){
        .arena = arena, .keys = &sitting->keys, .wants_reply = true, .wants_events = true};
    const Hap__Internal__V1__ScoreRoundRequest *request =
        match_score_request(sitting->match, entry, arena);
    Hap__Internal__V1__ScoreRoundResponse *scores = NULL;
    if (request) assert_int_equal(match_score_round(request, arena, &scores, NULL), STATUS_OK);
    sitting->effects.scores = scores;

    status_t status = match_apply(sitting->match, entry, &sitting->effects, &sitting->problem);
    if (status == STATUS_OK) ARENA_PUSH(arena, sitting, log, entry);
    if (sitting->effects.reply) take_tokens(sitting, sitting->effects.reply);
    arena_t scratch = {0};
    for (int who = 0; who < SITTING_VIEWERS; who++) check_viewer(sitting, who, &scratch);
    arena_fini(&scratch);
    return status;
}

static void settle(sitting_t *sitting) {
    for (;;) {
        Hap__V1__Entry *entry = match_next(sitting->match, sitting->now_ms, &sitting->arena);
        if (!entry) break;
        if (sitting_apply(sitting, entry) != STATUS_OK)
            fail_msg("%s was refused: %s", sitting_json(sitting, entry), sitting->problem.text);
    }
    int64_t due_ms = match_due_ms(sitting->match);
    assert_true(match_is_over(sitting->match) ? due_ms == 0 : due_ms > sitting->now_ms);
}

void sitting_wait(sitting_t *sitting, int64_t duration_ms) {
    int64_t end_ms = sitting->now_ms + duration_ms;
    for (int64_t due_ms; (due_ms = match_due_ms(sitting->match)) && due_ms <= end_ms;) {
        if (due_ms > sitting->now_ms) sitting->now_ms = due_ms;
        settle(sitting);
    }
    sitting->now_ms = end_ms;
}

bool sitting_outage(sitting_t *sitting, int64_t duration_ms) {
    int64_t from_ms = sitting->now_ms;
    sitting->now_ms += duration_ms;
    Hap__V1__Entry *entry =
        match_outage(sitting->match, from_ms, sitting->now_ms, sitting->now_ms, &sitting->arena);
    if (entry) assert_int_equal(sitting_apply(sitting, entry), STATUS_OK);
    settle(sitting);
    return entry != NULL;
}

static const ProtobufCMessageDescriptor *request_of(const char *method) {
    const ProtobufCServiceDescriptor *services[] = {
        &hap__v1__lobby_service__descriptor, &hap__v1__match_service__descriptor,
        &hap__v1__hunt_service__descriptor,  &hap__v1__gyul_service__descriptor,
        &hap__v1__table_service__descriptor, &hap__v1__host_service__descriptor};
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        const ProtobufCMethodDescriptor *found =
            protobuf_c_service_descriptor_get_method_by_name(services[i], method);
        if (found) return found->input;
    }
    fail_msg("no method %s", method);
    return NULL;
}

static void swap_quotes(char *text, char from, char to) {
    for (; (text = strchr(text, from)); text++) *text = to;
}

static status_t run_command(sitting_t *sitting, const match_call_t *call) {
    Hap__V1__Entry *entry = NULL;
    TRY(match_admit(sitting->match, call, &entry, &sitting->problem));
    TRY(sitting_apply(sitting, entry));
    match_effects_t effects = sitting->effects;
    settle(sitting);
    sitting->effects = effects;
    sitting->reply = effects.reply;
    return STATUS_OK;
}

static status_t run_read(sitting_t *sitting, match_call_t *call) {
    if (match_read_needs_log(call->request->descriptor)) {
        call->log = sitting->log;
        call->log_count = sitting->n_log;
    }
    ProtobufCMessage *reply = NULL;
    TRY(match_read(sitting->match, call, &reply, &sitting->problem));
    sitting->reply = message_copy(&sitting->arena, reply);
    return STATUS_OK;
}

status_t sitting_try(sitting_t *sitting, int who, const char *method, const char *fields, ...) {
    char text[FIELDS_SIZE];
    va_list arguments;
    va_start(arguments, fields);
    assert_in_range(vsnprintf(text, sizeof text, fields, arguments), 0, sizeof text - 1);
    va_end(arguments);
    swap_quotes(text, '\'', '"');
    const char *json = arena_printf(&sitting->arena, "{%s}", text);
    ProtobufCMessage *request = NULL;
    if (json_read(&sitting->arena, request_of(method),
                  (bytes_t){(const uint8_t *)json, strlen(json)}, &request,
                  &sitting->problem) != STATUS_OK)
        fail_msg("%s: %s", json, sitting->problem.text);

    Hap__Internal__V1__Caller caller = caller_of(sitting, who);
    match_call_t call = {.caller = &caller,
                         .request = request,
                         .now_ms = sitting->now_ms,
                         .keys = &sitting->keys,
                         .arena = &sitting->arena,
                         .entropy = sitting->entropy};
    status_t status = match_is_command(request->descriptor) ? run_command(sitting, &call)
                                                            : run_read(sitting, &call);
    if (status == STATUS_OK)
        hear(sitting, who, sitting->reply);
    else if (who < SITTING_VIEWERS)
        buffer_printf(&sitting->heard[who], "%s: %s\n", status_name(status), sitting->problem.text);
    return status;
}

void *sitting_accepted(sitting_t *sitting, status_t status, int line) {
    if (status != STATUS_OK)
        fail_msg("line %d: %s: %s", line, status_name(status), sitting->problem.text);
    return sitting->reply;
}

void assert_contains_at(const char *text, const char *part, bool expected, int line) {
    if ((strstr(text, part) != NULL) != expected)
        fail_msg("line %d: \"%s\" is %s: %s", line, part, expected ? "not in" : "in", text);
}

void sitting_refused(const sitting_t *sitting, status_t status, status_t expected,
                     const char *reason, int line) {
    if (status != expected)
        fail_msg("line %d: expected %s, got %s: %s", line, status_name(expected),
                 status_name(status), status == STATUS_OK ? "" : sitting->problem.text);
    assert_contains_at(sitting->problem.text, reason, true, line);
}

sitting_t *sitting_open(const char *game, const char *settings, ...) {
    char text[FIELDS_SIZE];
    va_list arguments;
    va_start(arguments, settings);
    vsnprintf(text, sizeof text, settings, arguments);
    va_end(arguments);
    sitting_t *sitting = sitting_new(game);
    CALL(sitting, AS_PLATFORM, "CreateMatch", "'game':'%s',%s", game, text);
    return sitting;
}

char *sitting_json(sitting_t *sitting, const void *message) {
    buffer_t json = {0};
    json_write(message, JSON_ONE_LINE, &json);
    char *text = arena_string(&sitting->arena, buffer_text(&json));
    buffer_fini(&json);
    swap_quotes(text, '"', '\'');
    return text;
}

Hap__V1__View *sitting_view(sitting_t *sitting, int who) {
    Hap__Internal__V1__Caller caller = caller_of(sitting, who);
    match_viewer_t viewer;
    assert_int_equal(match_viewer(sitting->match, &caller, &viewer, NULL), STATUS_OK);
    arena_t scratch = {0};
    Hap__V1__View *view = message_copy(
        &sitting->arena, &match_view(sitting->match, &viewer, &sitting->keys, &scratch)->base);
    arena_fini(&scratch);
    return view;
}

int64_t sitting_time_left(sitting_t *sitting) {
    return timestamp_ms(sitting_view(sitting, AS_HOST)->deadline) - sitting->now_ms;
}

Hap__V1__Event *sitting_event(sitting_t *sitting, int who, const char *kind) {
    Hap__V1__Event *latest = NULL;
    uint32_t after = 0;
    for (bool more = true; more;) {
        const Hap__V1__ListEventsResponse *page =
            CALL(sitting, who, "ListEvents", "'after':%u", after);
        for (size_t i = 0; i < page->n_events; i++) {
            assert_int_equal(page->events[i]->seq, ++after);
            if (!kind || strcmp(page->events[i]->kind, kind) == 0) latest = page->events[i];
        }
        more = page->more;
    }
    assert_int_equal(after, sitting_view(sitting, who)->seq);
    return latest;
}
