#include "services/timer/notices.h"

#include <string.h>

#include "common/json/json.h"
#include "common/platform/outcome.h"
#include "hap/v1/webhook.pb-c.h"
#include "services/timer/discord.h"

enum { POSITIONS_PER_ENTRY = 100 };

/* What the last entry left, as far as notices go. */
typedef struct {
    uint32_t phases_opened;
    uint32_t round;
    bool is_round;
    bool has_started;
    bool reminded;
} stage_t;

typedef struct {
    Hap__V1__Entry *const *log;
    const keys_t *keys;
    int64_t from;
    arena_t *arena;
    notices_t notices;
    uint32_t seq;

    match_t *match;
    arena_t scratch;
    size_t index; /* Of the entry just applied. */
    int64_t position;
    match_summary_t summary;
    stage_t before;
} reading_t;

static void add(reading_t *reading, const char *body) {
    int64_t position = reading->position++;
    if (position < reading->from || position / POSITIONS_PER_ENTRY != (int64_t)reading->index)
        return;
    notice_t notice = {position, reading->log[reading->index]->at_ms,
                       arena_string(reading->arena, body)};
    ARENA_PUSH(reading->arena, &reading->notices, items, notice);
}

static void add_standard(reading_t *reading, const char *type) {
    const match_summary_t *summary = &reading->summary;
    Hap__V1__WebhookData data = HAP__V1__WEBHOOK_DATA__INIT;
    data.match_id = (char *)summary->id;
    data.seq = ++reading->seq;
    data.game = (char *)game_name(summary->game);
    data.phase = (char *)summary->phase;
    data.round = summary->round;
    data.deadline = timestamp_new(&reading->scratch, summary->deadline_ms);
    for (size_t i = 0; i < summary->seat_count; i++)
        ARENA_PUSH(&reading->scratch, &data, players, (char *)summary->seats[i].name);
    data.standings = summary->standings;
    data.n_standings = summary->n_standings;

    Hap__V1__WebhookPayload payload = HAP__V1__WEBHOOK_PAYLOAD__INIT;
    payload.type = (char *)type;
    payload.timestamp = timestamp_new(&reading->scratch, reading->log[reading->index]->at_ms);
    payload.data = &data;
    buffer_t body = {0};
    json_write(&payload.base, JSON_DEFAULTS, &body);
    add(reading, buffer_text(&body));
    buffer_fini(&body);
}

static void tell_platform(reading_t *reading, const stage_t *now) {
    if (now->phases_opened == reading->before.phases_opened) {
        if (now->reminded && !reading->before.reminded) add_standard(reading, "deadline.near");
        return;
    }
    if (match_is_over(reading->match)) {
        bool is_aborted = strcmp(reading->summary.phase, "aborted") == 0;
        add_standard(reading, is_aborted ? "match.aborted" : "match.finished");
    } else if (now->has_started) {
        if (!reading->before.has_started) add_standard(reading, "match.started");
        add_standard(reading, "phase.opened");
    }
}

/* As a spectator would get it; NULL if the round has none, as when an outage voided it. */
static const char *report_of(reading_t *reading, uint32_t round) {
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_SPECTATOR;
    Hap__V1__GetReportRequest request = HAP__V1__GET_REPORT_REQUEST__INIT;
    request.round = round;
    match_call_t call = {.caller = &caller,
                         .request = &request.base,
                         .now_ms = reading->log[reading->index]->at_ms,
                         .keys = reading->keys,
                         .arena = &reading->scratch,
                         .log = reading->log,
                         .log_count = reading->index + 1};
    ProtobufCMessage *reply = NULL;
    if (match_read(reading->match, &call, &reply, NULL) != STATUS_OK) return NULL;
    return ((Hap__V1__GetReportResponse *)reply)->text;
}

static void tell_discord(reading_t *reading, const stage_t *now) {
    bool was_sent = reading->position + POSITIONS_PER_ENTRY <= reading->from;
    if (was_sent || now->phases_opened == reading->before.phases_opened) return;
    const char *text = NULL;
    if (strcmp(reading->summary.phase, "aborted") == 0)
        text = "The match was aborted.";
    else if (reading->before.is_round)
        text = report_of(reading, reading->before.round);
    if (!text) return;
    discord_messages_t messages = discord_messages(text, &reading->scratch);
    for (size_t i = 0; i < messages.n_bodies; i++) add(reading, messages.bodies[i]);
}

static void read_entry(reading_t *reading) {
    reading->summary = match_summary(reading->match, &reading->scratch);
    const match_summary_t *summary = &reading->summary;
    stage_t now = {.phases_opened = summary->phases_opened,
                   .round = summary->round,
                   .is_round = strcmp(summary->phase, "round") == 0,
                   .has_started = !summary_is_open(summary),
                   .reminded = summary->reminded};
    reading->position = (int64_t)reading->index * POSITIONS_PER_ENTRY;
    if (summary->webhook_is_discord)
        tell_discord(reading, &now);
    else
        tell_platform(reading, &now);
    reading->before = now;
}

notices_t notices_of(const char *match_id, Hap__V1__Entry *const *log, size_t count, int64_t from,
                     const keys_t *keys, arena_t *arena) {
    reading_t reading = {
        .log = log, .keys = keys, .from = from, .arena = arena, .match = match_new(match_id)};
    for (; reading.index < count; reading.index++, arena_reset(&reading.scratch)) {
        match_effects_t effects = {.arena = &reading.scratch};
        if (match_apply(reading.match, log[reading.index], &effects, NULL) != STATUS_OK) break;
        read_entry(&reading);
    }
    arena_fini(&reading.scratch);
    match_destroy(&reading.match);
    return reading.notices;
}
