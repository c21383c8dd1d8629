#include "services/timer/notices.h"

#include "common/json/json.h"
#include "common/match/clock.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/record/report.h"
#include "hap/v1/webhook.pb-c.h"
#include "services/timer/discord.h"

enum { POSITIONS_PER_ENTRY = 100 };

typedef struct {
    replay_t replay;
    int64_t from;
    arena_t *arena;
    notices_t notices;
    uint32_t seq;
    int64_t position, position_end; /* The notices that are left for the entry just applied. */
} reading_t;

static void add(reading_t *reading, const char *body) {
    int64_t position = reading->position++;
    if (position < reading->from || position >= reading->position_end) return;
    notice_t notice = {position, reading->replay.entry->at_ms, arena_string(reading->arena, body)};
    ARENA_PUSH(reading->arena, &reading->notices, items, notice);
}

static void add_standard(reading_t *reading, const char *type) {
    const match_t *match = reading->replay.match;
    arena_t *scratch = &reading->replay.scratch;
    Hap__V1__WebhookData data = HAP__V1__WEBHOOK_DATA__INIT;
    data.match_id = (char *)match->id;
    data.seq = ++reading->seq;
    data.game = (char *)match->game->name;
    data.phase = (char *)match->phase->name;
    data.round = match->round;
    data.deadline = timestamp_new(scratch, clock_deadline_ms(match, NOBODY));
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        ARENA_PUSH(scratch, &data, players, match->seats[seat].name);
    data.standings = result_final_standings(match, scratch, &data.n_standings);
    data.rated = match->unrated == RATED;
    data.unrated_reason = rating_reason_name(match->unrated);

    Hap__V1__WebhookPayload payload = HAP__V1__WEBHOOK_PAYLOAD__INIT;
    payload.type = (char *)type;
    payload.timestamp = timestamp_new(scratch, match->now_ms);
    payload.data = &data;
    buffer_t body = {0};
    json_write(&payload.base, JSON_DEFAULTS, &body);
    add(reading, buffer_text(&body));
    buffer_fini(&body);
}

/* The entry has opened a phase, or ended the match. */
static void tell_platform(reading_t *reading, bool had_started) {
    const match_t *match = reading->replay.match;
    if (match_is_over(match)) {
        add_standard(reading, match->phase == &PHASE_ABORTED ? "match.aborted" : "match.finished");
    } else if (match_is_in_play(match)) {
        if (!had_started) add_standard(reading, "match.started");
        add_standard(reading, "phase.opened");
    }
}

static void tell_discord(reading_t *reading) {
    const match_t *match = reading->replay.match;
    arena_t *scratch = &reading->replay.scratch;
    if (reading->position_end <= reading->from) return;
    buffer_t text = {0};
    if (reading->replay.effects.closed == match->game->record->round_phase) {
        report_for_chat(match, scratch, &text);
    } else if (match_is_over(match)) {
        report_early_end(match, scratch, &text);
    }
    discord_messages_t messages = discord_messages(buffer_text(&text), scratch);
    for (size_t i = 0; i < messages.n_bodies; i++) add(reading, messages.bodies[i]);
    buffer_fini(&text);
}

notices_t notices_of(const char *match_id, entries_t entries, int64_t from, arena_t *arena) {
    reading_t reading = {.from = from, .arena = arena};
    replay_open(&reading.replay, match_id, entries);
    const match_t *match = reading.replay.match;
    uint32_t phases_opened = 0;
    bool had_started = false;
    while (replay_next(&reading.replay)) {
        reading.position_end = (int64_t)reading.replay.taken * POSITIONS_PER_ENTRY;
        reading.position = reading.position_end - POSITIONS_PER_ENTRY;
        bool has_opened = match->phases_opened != phases_opened;
        if (match->settings.webhook_is_discord) {
            if (has_opened) tell_discord(&reading);
        } else if (has_opened) {
            tell_platform(&reading, had_started);
        } else if (reading.replay.entry->command_case == COMMAND(REMINDED)) {
            add_standard(&reading, "deadline.near");
        }
        phases_opened = match->phases_opened;
        had_started = match->phase != &PHASE_OPEN;
    }
    replay_close(&reading.replay, NULL);
    return reading.notices;
}
