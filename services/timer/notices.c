#include "services/timer/notices.h"

#include <stdlib.h>

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/json/json.h"
#include "common/match/abuse.h"
#include "common/match/describe.h"
#include "common/match/people.h"
#include "common/record/report.h"
#include "services/timer/discord.h"

/* Release 0.1.0 numbers a match's webhooks as if there were no others. */
enum {
    TYPES_OF_FORMAT_1 = 1 << WEBHOOK_MATCH_STARTED | 1 << WEBHOOK_PHASE_OPENED |
                        1 << WEBHOOK_DEADLINE_NEAR | 1 << WEBHOOK_MATCH_FINISHED |
                        1 << WEBHOOK_MATCH_ABORTED,
};

typedef struct waiting_told {
    unsigned count;
    int64_t at_ms;
} waiting_told_t;

/* The match as it was before an entry. */
typedef struct {
    bool exists;
    bool has_started;
    bool is_paused;
    uint32_t phases_opened;
    int64_t deadline_ms;
    bool had_channel;
} before_t;

static void push(notices_t *notices, notice_t notice) {
    if (notices->n_items == POSITIONS_PER_ENTRY) return;
    notice.position =
        (int64_t)((notices->replay.taken - 1) * POSITIONS_PER_ENTRY + notices->n_items);
    ARENA_PUSH(&notices->replay.scratch, notices, items, notice);
}

static void add(notices_t *notices, webhook_type_t type, unsigned seat) {
    bool is_format_1 = notices->replay.match->settings.format == RECORD_FORMAT_1;
    uint32_t types = notices->webhook == WEBHOOK_OF_DEPLOYMENT ? WEBHOOK_TYPES_ALL
                     : is_format_1                             ? TYPES_OF_FORMAT_1
                                                               : WEBHOOK_TYPES_OF_MATCH;
    if (types >> type & 1)
        push(notices, (notice_t){.seq = ++notices->seq, .type = type, .seat = seat});
}

/* Whether the seat's player may be told now that something waits. If so, that is counted. */
static bool spend_waiting(notices_t *notices, unsigned seat) {
    const match_t *match = notices->replay.match;
    if (!notices->told) notices->told = memory_new(match->slot_count * sizeof *notices->told);
    waiting_told_t *told = &notices->told[seat];
    if (told->count >= WAITING_AT_ONCE) {
        int64_t gap_ms = (int64_t)WAITING_FIRST_GAP_MS << (told->count - WAITING_AT_ONCE);
        if (match->now_ms - told->at_ms < gap_ms) return false;
    }
    *told = (waiting_told_t){told->count + 1, match->now_ms};
    return true;
}

static void add_phase_and_clock(notices_t *notices, const before_t *before) {
    const match_t *match = notices->replay.match;
    bool is_paused = match->paused_ms != 0;
    if (is_paused != before->is_paused && !match_is_over(match))
        add(notices, is_paused ? WEBHOOK_MATCH_PAUSED : WEBHOOK_MATCH_RESUMED, NOBODY);
    if (match->phases_opened == before->phases_opened) {
        bool has_moved =
            match->deadline_ms != before->deadline_ms && !notices->replay.effects.moved_turn;
        if (has_moved && !is_paused && !before->is_paused)
            add(notices, WEBHOOK_DEADLINE_MOVED, NOBODY);
    } else if (match_is_over(match)) {
        bool is_aborted = match->phase == &PHASE_ABORTED;
        add(notices, is_aborted ? WEBHOOK_MATCH_ABORTED : WEBHOOK_MATCH_FINISHED, NOBODY);
    } else if (match_is_in_play(match)) {
        if (!before->has_started) add(notices, WEBHOOK_MATCH_STARTED, NOBODY);
        add(notices, WEBHOOK_PHASE_OPENED, NOBODY);
    }
}

static void tell_platform(notices_t *notices, const before_t *before) {
    const match_t *match = notices->replay.match;
    const effects_t *effects = &notices->replay.effects;
    if (!before->exists) add(notices, WEBHOOK_MATCH_CREATED, NOBODY);
    for (audience_t seats = effects->replaced; seats; seats &= seats - 1)
        add(notices, WEBHOOK_PLAYER_REPLACED, __builtin_ctzll(seats));
    add_phase_and_clock(notices, before);
    Hap__V1__Entry__CommandCase command = notices->replay.entry->command_case;
    if (command == COMMAND(REPORT_MESSAGE)) add(notices, WEBHOOK_MESSAGE_REPORTED, NOBODY);
    bool is_reminder = command == COMMAND(REMINDED);
    if (is_reminder) add(notices, WEBHOOK_DEADLINE_NEAR, NOBODY);
    for (audience_t seats = effects->notified; seats; seats &= seats - 1) {
        unsigned seat = __builtin_ctzll(seats);
        if (!match->seats[seat].is_bot && (is_reminder || spend_waiting(notices, seat)))
            add(notices, WEBHOOK_USER_WAITING, seat);
    }
}

/* A match that release 0.1.0 made goes on posting each round's public report, and no more. */
static void tell_reports(notices_t *notices) {
    const match_t *match = notices->replay.match;
    arena_t *scratch = &notices->replay.scratch;
    buffer_t text = {0};
    if (notices->replay.effects.closed == match->game->record->round_phase) {
        report_for_chat(match, scratch, &text);
    } else if (match_is_over(match)) {
        report_early_end(match, scratch, &text);
    }
    discord_messages_t messages = discord_messages(buffer_text(&text), scratch);
    for (size_t i = 0; i < messages.n_contents; i++) {
        post_t post = {.content = messages.contents[i]};
        push(notices, (notice_t){.seat = NOBODY, .post = arena_copy(scratch, &post, sizeof post)});
    }
    buffer_fini(&text);
}

static void tell_channel(notices_t *notices, const before_t *before) {
    const match_t *match = notices->replay.match;
    /* A channel hears of the entry that set it, and of none before that or after its end. */
    channel_t channel = channel_find(match, notices->webhook);
    if (!channel.url) return;
    if (notices->webhook == WEBHOOK_OF_MATCH && !match->settings.posts_whole_game) {
        if (notices->changes.opened_phase) tell_reports(notices);
        return;
    }
    compose_for_t reader = {channel.seat, !before->had_channel, notices->public_url};
    posts_t posts =
        compose_posts(&notices->replay, &notices->changes, &reader, &notices->replay.scratch);
    for (size_t i = 0; i < posts.n_items; i++)
        push(notices, (notice_t){.seat = NOBODY, .post = &posts.items[i]});
}

void notices_init(notices_t *notices, const char *match_id, webhook_number_t webhook,
                  const char *public_url) {
    *notices = (notices_t){.webhook = webhook, .public_url = public_url};
    replay_open(&notices->replay, match_id, (entries_t){0});
    /* Only tell_reports() needs the history. */
    notices->replay.match->keeps_history = webhook == WEBHOOK_OF_MATCH;
}

void notices_fini(notices_t *notices) {
    replay_close(&notices->replay, NULL);
    free(notices->told);
}

status_t notices_take(notices_t *notices, entry_t *entry, int64_t from, problem_t *problem) {
    const match_t *match = notices->replay.match;
    before_t before = {match_exists(match),   match->has_started,
                       match->paused_ms != 0, match->phases_opened,
                       match->deadline_ms,    channel_find(match, notices->webhook).url != NULL};
    bool is_wanted = (int64_t)(notices->replay.taken + 1) * POSITIONS_PER_ENTRY > from;
    /* A channel that comes back with its seat is not new, and is told why it has come back. */
    before.had_channel |=
        entry->command_case == COMMAND(REOPEN_PHASE) && webhook_is_channel(match, notices->webhook);
    notices->replay.wants_events = is_wanted && before.had_channel;
    notices->items = NULL;
    notices->n_items = 0;
    if (!replay_take(&notices->replay, entry)) {
        *problem = notices->replay.problem;
        return notices->replay.status;
    }
    match_changes_note(&notices->changes, &notices->replay);
    if (notices->changes.opened_phase || notices->replay.effects.began_turn) {
        free(notices->told);
        notices->told = NULL;
    }
    if (!webhook_is_channel(match, notices->webhook))
        tell_platform(notices, &before);
    else if (is_wanted)
        tell_channel(notices, &before);
    return STATUS_OK;
}

/* Whoever had the seat before the entry that handed it over. */
static Hap__V1__Person *describe_replaced(const notices_t *notices, unsigned seat,
                                          const keys_t *keys, arena_t *arena) {
    const match_t *match = notices->replay.match;
    const entry_t *entry = notices->replay.entry;
    const seat_t *held = &match->seats[seat];
    const former_t *former = people_token_holder(match, held->slot, held->generation - 1);
    if (former) return describe_person(former->name, former->user_id, keys, arena);
    /* It was a bot's seat, or one that nobody had come for. */
    bool is_named = entry->command_case == COMMAND(REPLACE_PLAYER);
    return describe_person(is_named ? entry->replace_player->player : held->name, NULL, keys,
                           arena);
}

const char *notices_body(const notices_t *notices, const notice_t *notice, const keys_t *keys,
                         arena_t *arena) {
    const match_t *match = notices->replay.match;
    Hap__V1__WebhookPayload payload = HAP__V1__WEBHOOK_PAYLOAD__INIT;
    payload.type = webhook_type_name(notice->type);
    payload.timestamp = timestamp_new(arena, match->now_ms);
    Hap__V1__WebhookData *data = payload.data = describe_match(match, keys, arena);
    data->seq = notice->seq;
    if (notice->type == WEBHOOK_USER_WAITING)
        data->user = describe_seat(match, notice->seat, keys, arena);
    if (notice->type == WEBHOOK_PLAYER_REPLACED)
        data->user = describe_replaced(notices, notice->seat, keys, arena);
    if (notice->type == WEBHOOK_MESSAGE_REPORTED)
        data->report = abuse_report_of_entry(match, notices->replay.entry, keys, arena);
    buffer_t json = {0};
    json_write(&payload.base, JSON_DEFAULTS, &json);
    const char *body = arena_string(arena, buffer_text(&json));
    buffer_fini(&json);
    return body;
}
