#include "clients/cli/bench/wave.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "clients/cli/base/terminal.h"
#include "common/base/match_id.h"
#include "common/base/memory.h"

enum {
    OPENING_AT_ONCE = 20, /* Matches in set-up at one time, as when other servers were measured. */
    PHASE_SECONDS = 3600, /* Phases close because everybody is ready, never by the clock. */
    TICK_MS = 250,
    STUCK_MS = 60000,
    PING_EVERY_MS = 10000, /* As in clients/js/src/connection.ts. */
};

static const char *const NAMES[BENCH_SEATS] = {"p1", "p2", "p3", "p4", "p5", "p6"};

struct wave {
    wave_plan_t plan;
    network_t *network;
    player_group_t group;
    player_t *players;   /* In the order of their matches, then of their seats. */
    size_t player_count; /* Of the matches created so far. */
    arena_t arena;       /* Holds the players' match ids, tokens and plans. */
    connection_t creator;
    uint32_t requested;
    uint32_t created;
    uint64_t salt; /* Keeps request ids and users apart from those of earlier runs. */

    uv_timer_t ticker;
    uint64_t answered_before;
    uint64_t moved_ms;
    const char *doing;

    uv_poll_t pacer; /* libuv's timers are too coarse to pace orders. */
    int pacer_fd;
    uint32_t beats_per_slot; /* A slot's last beat is for its order, and the others for chat. */
    uint64_t next_beat;

    uv_timer_t pinger;
    uint64_t pinging_since_ms;
    uint64_t pings_sent;
    int handles_open;
};

static void on_tick(uv_timer_t *ticker) {
    wave_t *wave = ticker->data;
    uint64_t now_ms = uv_now(ticker->loop);
    uint64_t answered = wave->group.calls_answered;
    uint64_t timeout_ms = STUCK_MS + wave->group.spacing_ns / 1000000;
    if (answered != wave->answered_before) wave->moved_ms = now_ms;
    wave->answered_before = answered;
    if (now_ms - wave->moved_ms > timeout_ms) {
        network_fail(wave->network, "Nothing has happened for %d s while %s.", STUCK_MS / 1000,
                     wave->doing);
    }
    if (is_interrupted) network_fail(wave->network, "Interrupted.");
    if (wave->plan.label) {
        fprintf(stderr, "\r\033[K%s: %s, %u matches, %llu orders", wave->plan.label, wave->doing,
                wave->created, (unsigned long long)wave->group.orders_acknowledged);
    }
}

/* The pings are spread evenly, as those of people who connected at different times are. The answer
 * to the last one does not put off the next, since it came nearly a whole period ago. */
static void on_ping(uv_timer_t *pinger) {
    wave_t *wave = pinger->data;
    uint64_t passed_ms = uv_now(pinger->loop) - wave->pinging_since_ms;
    while (wave->pings_sent < passed_ms * wave->player_count / PING_EVERY_MS) {
        player_t *player = &wave->players[wave->pings_sent++ % wave->player_count];
        connection_ping_if_quiet(&player->connection, PING_EVERY_MS - TICK_MS);
    }
}

/* Slots go round the matches, so that one match's six orders are due as far apart as possible.
 * Match N is N % 6 orders ahead of the first, and those orders have slots below 0. */
static int64_t first_slot_of(const wave_t *wave, uint32_t match, size_t seat) {
    return ((int64_t)seat - match % BENCH_SEATS) * wave->plan.match_count + match;
}

static player_t *player_in_slot(wave_t *wave, uint64_t slot) {
    uint64_t match = slot % wave->plan.match_count;
    uint64_t lap = slot / wave->plan.match_count;
    return &wave->players[match * BENCH_SEATS + (lap + match) % BENCH_SEATS];
}

/* Messages go to the matches whose orders are far off, so that each arrives alone. */
static void play_beat(wave_t *wave, uint64_t slot, uint64_t beat) {
    uint64_t beats = wave->beats_per_slot;
    if (beat == beats - 1) {
        player_wake(player_in_slot(wave, slot));
    } else {
        player_chat(player_in_slot(wave, slot + (beat + 1) * wave->plan.match_count / beats));
    }
}

static void on_pace(uv_poll_t *pacer, int status, int events) {
    (void)status, (void)events;
    wave_t *wave = pacer->data;
    const player_group_t *group = &wave->group;
    uint64_t beats = wave->beats_per_slot;
    uint64_t due_ns;
    for (uint64_t now_ns = uv_hrtime();; wave->next_beat++) {
        if (wave->next_beat == (uint64_t)group->slots_end * beats) {
            uv_poll_stop(pacer);
            return;
        }
        uint64_t slot = wave->next_beat / beats;
        uint64_t beat = wave->next_beat % beats;
        due_ns = group->started_ns + slot * group->spacing_ns -
                 (beats - 1 - beat) * group->spacing_ns / beats;
        if (due_ns > now_ns) break;
        play_beat(wave, slot, beat);
    }
    /* Setting it also clears the expiry that woke us. */
    struct itimerspec next = {
        .it_value = {(time_t)(due_ns / 1000000000), (long)(due_ns % 1000000000)}};
    timerfd_settime(wave->pacer_fd, TFD_TIMER_ABSTIME, &next, NULL);
}

static void request_match(void *context) {
    wave_t *wave = context;
    arena_t arena = {0};
    Hap__V1__CreateMatchRequest *request = MESSAGE_NEW(&arena, hap__v1__create_match_request);
    uint32_t id = ++wave->requested;
    request->request_id = arena_printf(&arena, "bench-%llx-%u", (unsigned long long)wave->salt, id);
    request->game = (char *)wave->plan.game->name;
    wave->plan.game->configure(&arena, &(play_settings_t){wave->plan.rounds, .skips_test = true},
                               request);
    request->phase_lengths = NULL;
    request->phase_seconds = PHASE_SECONDS;
    for (size_t i = 0; i < BENCH_SEATS; i++) {
        Hap__V1__SeatSpec *seat = MESSAGE_NEW(&arena, hap__v1__seat_spec);
        seat->name = (char *)NAMES[i];
        if (wave->plan.has_users) {
            seat->user_id = arena_printf(&arena, "%s-%s", request->request_id, NAMES[i]);
        }
        ARENA_PUSH(&arena, request, seats, seat);
    }
    connection_call(&wave->creator, wave->plan.api_key, id, "hap.v1.LobbyService/CreateMatch",
                    &request->base);
    arena_fini(&arena);
}

static void on_created(void *context, const reply_t *reply) {
    wave_t *wave = context;
    if (reply->n_tokens != BENCH_SEATS || reply->match_id.size != MATCH_ID_LENGTH ||
        wave->created == wave->requested) {
        network_fail(wave->network, "CreateMatch gave no seats (it needs an API key): %.*s",
                     (int)reply->error_message.size,
                     reply->error_message.size ? (const char *)reply->error_message.data : "");
        return;
    }
    uint32_t index = wave->created++;
    char *id = arena_text(&wave->arena, (const char *)reply->match_id.data, MATCH_ID_LENGTH);
    wave->group.calls_answered++;
    for (size_t seat = 0; seat < BENCH_SEATS; seat++) {
        bytes_t token = reply->tokens[seat];
        player_t *player = &wave->players[wave->player_count++];
        *player = (player_t){
            .group = &wave->group,
            .match_id = id,
            .name = NAMES[seat],
            .token = arena_text(&wave->arena, (const char *)token.data, token.size),
            .first_slot = first_slot_of(wave, index, seat),
            .random_state = (uint32_t)wave->player_count * 2654435761U,
            .plan = arena_alloc(&wave->arena, wave->plan.game->bench->plan_size),
        };
        player_connect(player);
    }
}

wave_t *wave_new(network_t *network, const wave_plan_t *plan) {
    wave_t *wave = memory_new(sizeof *wave);
    wave->plan = *plan;
    wave->network = network;
    wave->group = (player_group_t){network, plan->game, plan->match_count, plan->wants_patches,
                                   .slots_end = SLOTS_ALL};
    wave->players = memory_new((size_t)plan->match_count * BENCH_SEATS * sizeof *wave->players);
    wave->creator = (connection_t){network, NULL, request_match, on_created, wave};
    randombytes_buf(&wave->salt, sizeof wave->salt);
    wave->pacer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (uv_poll_init(network->loop, &wave->pacer, wave->pacer_fd) != 0) abort();
    uv_timer_init(network->loop, &wave->ticker);
    uv_timer_init(network->loop, &wave->pinger);
    wave->ticker.data = wave->pacer.data = wave->pinger.data = wave;
    wave->handles_open = 3;
    uv_timer_start(&wave->ticker, on_tick, TICK_MS, TICK_MS);
    return wave;
}

static void begin(wave_t *wave, const char *doing) {
    uv_update_time(wave->network->loop);
    wave->moved_ms = uv_now(wave->network->loop);
    wave->doing = doing;
}

/* Runs the loop once. False after a failure. */
static bool run_once(wave_t *wave) {
    if (!wave->network->has_failed) uv_run(wave->network->loop, UV_RUN_ONCE);
    return !wave->network->has_failed;
}

bool wave_set_up(wave_t *wave) {
    begin(wave, "setting up");
    connection_open(&wave->creator);
    while ((wave->created < wave->plan.match_count || wave->group.unsettled) && run_once(wave)) {
        while (wave->requested && wave->requested < wave->plan.match_count &&
               wave->requested - wave->created + wave->group.unsettled / BENCH_SEATS <
                   OPENING_AT_ONCE) {
            request_match(wave);
        }
    }
    if (wave->plan.has_pings && !wave->network->has_failed) {
        uint64_t gap_ms = 1 + PING_EVERY_MS / ((uint64_t)wave->plan.match_count * BENCH_SEATS);
        wave->pinging_since_ms = uv_now(wave->network->loop);
        uv_timer_start(&wave->pinger, on_ping, gap_ms, gap_ms);
    }
    return !wave->network->has_failed;
}

static void check_results(wave_t *wave) {
    for (size_t i = 0; i < wave->player_count; i++) {
        const player_t *player = &wave->players[i], *first = player - i % BENCH_SEATS;
        bool missed_a_round =
            wave->plan.game->bench->has_one_order_a_round && player->orders_sent != player->round;
        if (missed_a_round || player->view.standings_hash != first->view.standings_hash) {
            network_fail(wave->network, "%s of %s missed a round or saw other standings.",
                         player->name, player->match_id);
        }
    }
}

/* Plays until every player has stopped or finished. `rate` is 0 for a closed loop. */
static bool play(wave_t *wave, uint32_t last_round, int64_t slots_end, uint32_t rate,
                 buffer_t *latencies_us) {
    player_group_t *group = &wave->group;
    begin(wave, "playing");
    group->hold_after = last_round;
    group->slots_end = slots_end;
    group->latencies_us = latencies_us;
    group->spacing_ns = rate ? 1000000000 / rate : 0;
    group->started_ns = uv_hrtime() + group->spacing_ns;
    for (size_t i = 0; i < wave->player_count; i++) player_wake(&wave->players[i]);
    if (rate) {
        uv_poll_start(&wave->pacer, UV_READABLE, on_pace);
        on_pace(&wave->pacer, 0, 0);
    }
    while (group->unsettled && run_once(wave)) continue;
    uv_poll_stop(&wave->pacer);
    return !wave->network->has_failed;
}

bool wave_play(wave_t *wave, uint32_t last_round, buffer_t *latencies_us) {
    if (!play(wave, last_round, SLOTS_ALL, 0, latencies_us)) return false;
    if (last_round == HOLD_NEVER) check_results(wave);
    return !wave->network->has_failed;
}

bool wave_stagger(wave_t *wave) {
    return play(wave, HOLD_NEVER, 0, 0, NULL);
}

bool wave_pace(wave_t *wave, const wave_pace_t *pace, buffer_t *latencies_us) {
    int64_t players = (int64_t)wave->player_count;
    int64_t orders_each = ((int64_t)pace->rate * pace->seconds + players - 1) / players;
    wave->beats_per_slot = 1 + pace->chat;
    return play(wave, HOLD_NEVER, orders_each * players, pace->rate, latencies_us);
}

bool wave_idle(wave_t *wave, uint64_t duration_ms) {
    begin(wave, "resting");
    uint64_t end_ms = wave->moved_ms + duration_ms;
    while (uv_now(wave->network->loop) < end_ms && run_once(wave)) continue;
    return !wave->network->has_failed;
}

bool wave_leave(wave_t *wave) {
    begin(wave, "leaving");
    connection_close(&wave->creator);
    for (size_t i = 0; i < wave->player_count; i++) connection_close(&wave->players[i].connection);
    while (wave->network->open_count && run_once(wave)) continue;
    return !wave->network->has_failed;
}

const player_t *wave_sample(const wave_t *wave) {
    return wave->players;
}

static void on_handle_closed(uv_handle_t *handle) {
    ((wave_t *)handle->data)->handles_open--;
}

void wave_destroy(wave_t **pointer) {
    wave_t *wave = *pointer;
    if (!wave) return;
    connection_abort(&wave->creator);
    for (size_t i = 0; i < wave->player_count; i++) connection_abort(&wave->players[i].connection);
    uv_close((uv_handle_t *)&wave->ticker, on_handle_closed);
    uv_close((uv_handle_t *)&wave->pinger, on_handle_closed);
    uv_close((uv_handle_t *)&wave->pacer, on_handle_closed);
    while (wave->handles_open || wave->network->open_count)
        uv_run(wave->network->loop, UV_RUN_ONCE);
    close(wave->pacer_fd);
    if (wave->plan.label) fputs("\r\033[K", stderr);
    arena_fini(&wave->arena);
    arena_fini(&wave->group.scratch);
    free(wave->players);
    free(wave);
    *pointer = NULL;
}
