#include "tests/support/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/games/games.h"
#include "common/json/json.h"
#include "common/match/access.h"
#include "common/match/cohosts.h"
#include "common/match/commands/admit.h"
#include "common/match/events.h"
#include "common/match/lifetime.h"
#include "common/match/reads.h"
#include "common/match/undo.h"
#include "common/match/view_patch.h"
#include "common/record/erase.h"
#include "common/runtime/zones.h"
#include "tests/support/new_entry.h"
#include "tests/support/past_reads.h"
#include "tests/support/patches.h"

enum { FIELDS_SIZE = 16 * 1024 };

sandbox_t *sandbox_new(const char *game) {
    sandbox_t *sandbox = memory_new(sizeof *sandbox);
    sandbox->match = match_new(
        strcmp(game, "hap-hunt") == 0 ? "haaaaaaaaaaaaaaa" : "gaaaaaaaaaaaaaaa", all_games);
    sandbox->readable = RECORD_FORMAT;
    sandbox->now_ms = SANDBOX_START_MS;
    keys_derive(&sandbox->keys, "the secret of these tests");
    return sandbox;
}

void sandbox_destroy(sandbox_t **sandbox) {
    for (int who = 0; who < SANDBOX_VIEWERS; who++) {
        buffer_fini(&(*sandbox)->views[who]);
        buffer_fini(&(*sandbox)->own_halves[who]);
        buffer_fini(&(*sandbox)->heard[who]);
    }
    buffer_fini(&(*sandbox)->public_half);
    match_destroy(&(*sandbox)->match);
    arena_fini(&(*sandbox)->arena);
    free(*sandbox);
    *sandbox = NULL;
}

static Hap__Internal__V1__Caller caller_of(sandbox_t *sandbox, int who) {
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    if (who >= AS_USER) {
        caller.role = HAP__V1__ROLE__ROLE_USER;
        caller.user_id = arena_printf(&sandbox->arena, "u:id-%d", who - AS_USER);
        caller.name = arena_printf(&sandbox->arena, "user%d", who - AS_USER);
    } else if (who >= AS_CLAIM || who < SANDBOX_SEATS_MAX) {
        caller.role = who >= AS_CLAIM ? HAP__V1__ROLE__ROLE_CLAIM : HAP__V1__ROLE__ROLE_SEAT;
        caller.seat = who % AS_CLAIM;
        caller.generation = sandbox->generations[caller.seat];
        if (who >= AS_CLAIM && sandbox->claiming_user)
            caller.user_id = (char *)sandbox->claiming_user;
    } else if (who == AS_COHOST) {
        caller.role = HAP__V1__ROLE__ROLE_HOST;
        caller.seat = 1;
        caller.generation = cohosts_generation(sandbox->match, &sandbox->match->cohosts->items[0]);
    } else {
        caller.role = who == AS_HOST        ? HAP__V1__ROLE__ROLE_HOST
                      : who == AS_SPECTATOR ? HAP__V1__ROLE__ROLE_SPECTATOR
                      : who == AS_MODERATOR ? HAP__V1__ROLE__ROLE_MODERATOR
                                            : HAP__V1__ROLE__ROLE_PLATFORM;
    }
    return caller;
}

static void hear(sandbox_t *sandbox, int who, const void *message) {
    if (who < SANDBOX_VIEWERS && message) message_pack(message, &sandbox->heard[who]);
}

/* Takes up any seat token or claim code in a reply, as its new holder would. */
static void take_tokens(sandbox_t *sandbox, const ProtobufCMessage *reply) {
    const char *token = "";
    if (reply->descriptor == &hap__v1__join_match_response__descriptor)
        token = ((const Hap__V1__JoinMatchResponse *)reply)->token;
    if (reply->descriptor == &hap__v1__replace_player_response__descriptor) {
        const Hap__V1__SeatAccess *seat = ((const Hap__V1__ReplacePlayerResponse *)reply)->seat;
        token = seat->token[0] ? seat->token : seat->claim_code;
    }
    if (!token[0]) return;
    claims_t claims;
    assert_int_equal(token_read(&sandbox->keys, token, sandbox->now_ms, &claims, NULL), STATUS_OK);
    sandbox->generations[claims.seat] = claims.generation;
    sandbox->views[claims.seat].size = 0;
}

static void assert_halves_join(const sandbox_t *sandbox, const viewer_t *viewer,
                               const Hap__V1__View *whole, arena_t *arena) {
    buffer_t joined = {0};
    buffer_t expected = {0};
    message_pack(&view_public(sandbox->match, arena)->base, &joined);
    message_pack(&view_private(sandbox->match, viewer, &sandbox->keys, arena)->base, &joined);
    message_pack(message_copy(arena, &whole->base), &expected);
    assert_int_equal(joined.size, expected.size); /* No field is in both. */
    const Hap__V1__View *read = MESSAGE_UNPACK(arena, hap__v1__view, buffer_bytes(&joined));
    joined.size = 0;
    message_pack(&read->base, &joined);
    assert_memory_equal(joined.data, expected.data, expected.size);
    buffer_fini(&joined);
    buffer_fini(&expected);
}

/* Whoever applies the server's patch to the view `before` must get the one `after`. */
static void assert_patch_leads(sandbox_t *sandbox, bytes_t before, bytes_t after, arena_t *arena) {
    view_digest_t *digests[] = {view_digest_new(before), view_digest_new(after)};
    if (view_digest_can_patch(digests[0], digests[1])) {
        view_patch_t patch = {0};
        buffer_t wire = {0};
        view_patch_make(&patch, digests[0], digests[1], after);
        view_patch_append(&wire, 1, &patch, &(view_patch_t){0});
        bytes_t sent = wire_find(buffer_bytes(&wire), 1).bytes;
        Hap__V1__View *patched =
            patch_apply(MESSAGE_UNPACK(arena, hap__v1__view, before),
                        MESSAGE_UNPACK(arena, hap__v1__view_patch, sent), arena);
        const Hap__V1__View *fresh = MESSAGE_UNPACK(arena, hap__v1__view, after);
        patched->settings = fresh->settings; /* New settings come in a whole view. */
        if (!views_are_equal(patched, fresh, arena))
            fail_msg("patched %s\nfresh %s", sandbox_json(sandbox, patched),
                     sandbox_json(sandbox, fresh));
        view_patch_fini(&patch);
        buffer_fini(&wire);
    }
    view_digest_hold(&digests[0], NULL);
    view_digest_hold(&digests[1], NULL);
}

static void keep_half(buffer_t *kept, bytes_t half, bool must_be_same) {
    if (must_be_same) {
        assert_int_equal(half.size, kept->size);
        assert_memory_equal(half.data, kept->data, half.size);
    }
    kept->size = 0;
    buffer_append(kept, half.data, half.size);
}

/* A stream does not make again the halves of a view that an entry says it has kept. */
static void assert_halves_kept(sandbox_t *sandbox, int who, const viewer_t *viewer,
                               arena_t *arena) {
    const match_t *match = sandbox->match;
    Hap__V1__View *own = view_private(match, viewer, NULL, arena);
    own->seq = 0;
    bytes_t half = message_encode(arena, &own->base);
    bool is_kept = sandbox->effects.kept_own_halves & access_audience_of(match, viewer);
    keep_half(&sandbox->own_halves[who], half, is_kept && sandbox->views[who].size > 0);
    if (who != AS_SPECTATOR) return;
    keep_half(&sandbox->public_half, message_encode(arena, &view_public(match, arena)->base),
              sandbox->effects.keeps_public_half && sandbox->views[who].size > 0);
}

/* The last entry's events, as a stream would bring them to a viewer who is at `after`. */
static Hap__V1__ListEventsResponse *new_events(const sandbox_t *sandbox, const viewer_t *viewer,
                                               uint32_t after, arena_t *arena) {
    event_log_t log = {0};
    event_log_add(&log, sandbox->match, &sandbox->effects);
    buffer_t encoded = {0};
    event_reader_t reader;
    if (event_reader_open(&reader, &log, sandbox->match, viewer, after))
        while (event_reader_append(&reader, &encoded)) continue;
    Hap__V1__ListEventsResponse *events =
        MESSAGE_UNPACK(arena, hap__v1__list_events_response, buffer_bytes(&encoded));
    buffer_fini(&encoded);
    event_log_fini(&log);
    return events;
}

static void check_viewer(sandbox_t *sandbox, int who, arena_t *arena) {
    Hap__Internal__V1__Caller caller = caller_of(sandbox, who);
    viewer_t viewer;
    buffer_t *before = &sandbox->views[who];
    if (access_find_viewer(sandbox->match, &caller, &viewer, NULL) != STATUS_OK) {
        before->size = 0;
        return;
    }
    bool is_new = before->size == 0;
    uint32_t seq = sandbox->seqs[who];
    const Hap__V1__ListEventsResponse *news = new_events(sandbox, &viewer, seq, arena);
    for (size_t i = 0; !is_new && i < news->n_events; i++) {
        const Hap__V1__Event *event = news->events[i];
        assert_int_equal(event->seq, ++seq);
        assert_true(event->text[0]);
        hear(sandbox, who, event);
    }
    Hap__V1__View *view = view_whole(sandbox->match, &viewer, &sandbox->keys, arena);
    if (!is_new) assert_int_equal(view->seq, seq);
    assert_halves_kept(sandbox, who, &viewer, arena);
    bool is_sampled = sandbox->n_log % SANDBOX_VIEWERS == (size_t)who;
    if (is_sampled) assert_halves_join(sandbox, &viewer, view, arena);
    bool has_event = view->seq != sandbox->seqs[who];
    sandbox->seqs[who] = view->seq;
    view->seq = 0;

    buffer_t now = {0};
    message_pack(&view->base, &now);
    if (!is_new && has_event && (is_sampled || who == (int)sandbox->command.seat))
        assert_patch_leads(sandbox, buffer_bytes(before), buffer_bytes(&now), arena);
    if (is_new || has_event) {
        buffer_append(&sandbox->heard[who], now.data, now.size);
    } else if (now.size != before->size || memcmp(now.data, before->data, now.size) != 0) {
        fail_msg("viewer %d's view changed without an event: %s", who, sandbox_json(sandbox, view));
    }
    buffer_fini(before);
    *before = now;
}

static void check_viewers(sandbox_t *sandbox) {
    arena_t scratch = {0};
    for (int who = 0; who < SANDBOX_VIEWERS; who++) check_viewer(sandbox, who, &scratch);
    arena_fini(&scratch);
}

entries_t sandbox_log(const sandbox_t *sandbox) {
    return (entries_t){sandbox->log, sandbox->n_log};
}

entries_t sandbox_log_copy(sandbox_t *sandbox) {
    entry_t **items = ARENA_ARRAY(&sandbox->arena, entry_t *, sandbox->n_log);
    for (size_t i = 0; i < sandbox->n_log; i++)
        items[i] = message_copy(&sandbox->arena, &sandbox->log[i]->base);
    return (entries_t){items, sandbox->n_log};
}

status_t sandbox_apply(sandbox_t *sandbox, entry_t *entry) {
    arena_t *arena = &sandbox->arena;
    sandbox->effects = (effects_t){.arena = arena,
                                   .keys = &sandbox->keys,
                                   .zones = &system_zones,
                                   .wants_reply = true,
                                   .wants_events = true};
    sandbox->command = (command_t){entry, arena};
    status_t status =
        new_entry_apply(sandbox->match, &sandbox->command, &sandbox->effects, &sandbox->problem);
    if (status == STATUS_OK && !sandbox->command.is_repeat) ARENA_PUSH(arena, sandbox, log, entry);
    if (sandbox->effects.reply) take_tokens(sandbox, sandbox->effects.reply);
    check_viewers(sandbox);
    return status;
}

static status_t add_new_entry(sandbox_t *sandbox, entry_t *entry) {
    uint32_t format;
    TRY(format_prepare(sandbox->match, entry, sandbox->readable, &sandbox->arena, &format,
                       &sandbox->problem));
    return sandbox_apply(sandbox, entry);
}

static void settle(sandbox_t *sandbox) {
    for (;;) {
        entry_t *entry = due_next(sandbox->match, sandbox->now_ms, &sandbox->arena);
        if (!entry) break;
        if (add_new_entry(sandbox, entry) != STATUS_OK)
            fail_msg("%s was refused: %s", sandbox_json(sandbox, entry), sandbox->problem.text);
    }
    int64_t due_ms = due_time_ms(sandbox->match);
    assert_true(match_is_over(sandbox->match) ? due_ms == 0 : due_ms > sandbox->now_ms);
}

void sandbox_wait(sandbox_t *sandbox, int64_t duration_ms) {
    int64_t end_ms = sandbox->now_ms + duration_ms;
    for (int64_t due_ms; (due_ms = due_time_ms(sandbox->match)) && due_ms <= end_ms;) {
        if (due_ms > sandbox->now_ms) sandbox->now_ms = due_ms;
        settle(sandbox);
    }
    sandbox->now_ms = end_ms;
}

bool sandbox_outage(sandbox_t *sandbox, int64_t duration_ms) {
    int64_t from_ms = sandbox->now_ms;
    sandbox->now_ms += duration_ms;
    entry_t *entry =
        due_outage(sandbox->match, from_ms, sandbox->now_ms, sandbox->now_ms, &sandbox->arena);
    if (entry) assert_int_equal(sandbox_apply(sandbox, entry), STATUS_OK);
    settle(sandbox);
    return entry != NULL;
}

static const method_spec_t *method_named(const char *name) {
    for (const method_spec_t *spec = method_specs; spec < method_specs + method_count; spec++)
        if (strcmp(spec->service->methods[spec->index].name, name) == 0) return spec;
    fail_msg("no method %s", name);
    return NULL;
}

static void swap_quotes(char *text, char from, char to) {
    for (; (text = strchr(text, from)); text++) *text = to;
}

static void load(sandbox_t *sandbox, bool needs_undo) {
    match_t *match = match_new(sandbox->match->id, sandbox->match->games);
    match->keeps_history = sandbox->match->keeps_history;
    if (needs_undo) undo_enable(match);
    replay_t replay;
    replay_open_on(&replay, match, 0, sandbox_log_copy(sandbox));
    while (replay_next(&replay)) continue;
    if (replay_close(&replay, &sandbox->problem) != STATUS_OK)
        fail_msg("%s", sandbox->problem.text);
    match_destroy(&sandbox->match);
    sandbox->match = match;
    sandbox->effects = (effects_t){0};
    check_viewers(sandbox);
}

void sandbox_reload(sandbox_t *sandbox) {
    load(sandbox, false);
}

bool sandbox_erase(sandbox_t *sandbox, const char *user_id) {
    entries_t log = sandbox_log_copy(sandbox);
    if (!log_erase(sandbox->match->id, log, user_id, &sandbox->arena)) return false;
    memcpy(sandbox->log, log.items, log.count * sizeof *log.items);
    for (int who = 0; who < SANDBOX_VIEWERS; who++) sandbox->views[who].size = 0;
    load(sandbox, false);
    return true;
}

static status_t run_command(sandbox_t *sandbox, const match_call_t *call) {
    if (call->request->descriptor == &hap__v1__reopen_phase_request__descriptor &&
        undo_is_missing(sandbox->match))
        load(sandbox, true);
    entry_t *entry = NULL;
    TRY(match_admit(sandbox->match, call, &entry, &sandbox->problem));
    TRY(add_new_entry(sandbox, entry));
    command_t command = sandbox->command;
    effects_t effects = sandbox->effects;
    settle(sandbox);
    sandbox->command = command;
    sandbox->effects = effects;
    sandbox->reply = effects.reply;
    return STATUS_OK;
}

static status_t run_read(sandbox_t *sandbox, const match_call_t *call) {
    ProtobufCMessage *reply = NULL;
    if (history_read_serves(call->request))
        TRY(read_past(sandbox->match, sandbox_log(sandbox), call, &reply, &sandbox->problem));
    else
        TRY(match_read(sandbox->match, call, &reply, &sandbox->problem));
    sandbox->reply = message_copy(&sandbox->arena, reply);
    return STATUS_OK;
}

status_t sandbox_try(sandbox_t *sandbox, int who, const char *method, const char *fields, ...) {
    char text[FIELDS_SIZE];
    va_list arguments;
    va_start(arguments, fields);
    assert_in_range(vsnprintf(text, sizeof text, fields, arguments), 0, sizeof text - 1);
    va_end(arguments);
    swap_quotes(text, '\'', '"');
    const char *json = arena_printf(&sandbox->arena, "{%s}", text);
    const method_spec_t *spec = method_named(method);
    ProtobufCMessage *request = NULL;
    if (json_read(&sandbox->arena, spec->request, (bytes_t){(const uint8_t *)json, strlen(json)},
                  &request, &sandbox->problem) != STATUS_OK)
        fail_msg("%s: %s", json, sandbox->problem.text);
    return sandbox_send(sandbox, who, request);
}

status_t sandbox_send(sandbox_t *sandbox, int who, const ProtobufCMessage *request) {
    const method_spec_t *spec = method_of_request(request->descriptor);
    Hap__Internal__V1__Caller caller = caller_of(sandbox, who);
    static const char *discord_hosts[] = {"discord.test"};
    match_call_t call = {.caller = &caller,
                         .request = request,
                         .now_ms = sandbox->now_ms,
                         .keys = &sandbox->keys,
                         .arena = &sandbox->arena,
                         .entropy = sandbox->entropy,
                         .waited_ms = sandbox->waited_ms,
                         .discord_hosts = {.items = discord_hosts, .count = 1},
                         .zones = &system_zones};
    status_t status = spec->command ? run_command(sandbox, &call) : run_read(sandbox, &call);
    if (status == STATUS_OK)
        hear(sandbox, who, sandbox->reply);
    else if (who < SANDBOX_VIEWERS)
        buffer_printf(&sandbox->heard[who], "%s: %s\n", status_name(status), sandbox->problem.text);
    return status;
}

void *sandbox_accepted(sandbox_t *sandbox, status_t status, int line) {
    if (status != STATUS_OK)
        fail_msg("line %d: %s: %s", line, status_name(status), sandbox->problem.text);
    return sandbox->reply;
}

void assert_contains_at(const char *text, const char *part, bool expected, int line) {
    if ((strstr(text, part) != NULL) != expected)
        fail_msg("line %d: \"%s\" is %s: %s", line, part, expected ? "not in" : "in", text);
}

void sandbox_refused(const sandbox_t *sandbox, status_t status, status_t expected,
                     const char *reason, int line) {
    if (status != expected)
        fail_msg("line %d: expected %s, got %s: %s", line, status_name(expected),
                 status_name(status), status == STATUS_OK ? "" : sandbox->problem.text);
    assert_contains_at(sandbox->problem.text, reason, true, line);
}

sandbox_t *sandbox_open(const char *game, const char *settings, ...) {
    char text[FIELDS_SIZE];
    va_list arguments;
    va_start(arguments, settings);
    vsnprintf(text, sizeof text, settings, arguments);
    va_end(arguments);
    sandbox_t *sandbox = sandbox_new(game);
    CALL(sandbox, AS_PLATFORM, "CreateMatch", "'game':'%s',%s", game, text);
    return sandbox;
}

char *sandbox_json(sandbox_t *sandbox, const void *message) {
    buffer_t json = {0};
    /* Parts of a view may be encoded already, so it is read back first, as a gateway would. */
    json_write(message_copy(&sandbox->arena, message), JSON_ONE_LINE, &json);
    char *text = arena_string(&sandbox->arena, buffer_text(&json));
    buffer_fini(&json);
    swap_quotes(text, '"', '\'');
    return text;
}

Hap__V1__View *sandbox_view(sandbox_t *sandbox, int who) {
    Hap__Internal__V1__Caller caller = caller_of(sandbox, who);
    viewer_t viewer;
    assert_int_equal(access_find_viewer(sandbox->match, &caller, &viewer, NULL), STATUS_OK);
    arena_t scratch = {0};
    Hap__V1__View *view = message_copy(
        &sandbox->arena, &view_whole(sandbox->match, &viewer, &sandbox->keys, &scratch)->base);
    arena_fini(&scratch);
    return view;
}

int64_t sandbox_time_left(sandbox_t *sandbox) {
    return timestamp_ms(sandbox_view(sandbox, AS_HOST)->deadline) - sandbox->now_ms;
}

Hap__V1__Event *sandbox_event(sandbox_t *sandbox, int who, const char *kind) {
    Hap__V1__Event *latest = NULL;
    uint32_t after = 0;
    for (bool more = true; more;) {
        const Hap__V1__ListEventsResponse *page =
            CALL(sandbox, who, "ListEvents", "'after':%u", after);
        for (size_t i = 0; i < page->n_events; i++) {
            assert_int_equal(page->events[i]->seq, ++after);
            if (!kind || strcmp(page->events[i]->kind, kind) == 0) latest = page->events[i];
        }
        more = page->more;
    }
    assert_int_equal(after, sandbox_view(sandbox, who)->seq);
    return latest;
}
