#include "clients/cli/bench/player.h"

#include <stdio.h>

size_t player_random(player_t *player, size_t bound) {
    player->random_state = player->random_state * 1664525U + 1013904223U;
    return (player->random_state >> 8) % bound;
}

static bool is_in(const player_t *player, const char *phase) {
    return phase && strcmp(player->phase, phase) == 0;
}

void player_send(player_t *player, const char *method, ProtobufCMessage *request,
                 uint64_t since_ns) {
    uint32_t id = WATCH_CALL + ++player->calls_made;
    arena_t *scratch = &player->group->scratch;
    message_default_text(request, "match_id", player->match_id);
    /* The id is as long as one of the SDK's. */
    message_default_text(request, "request_id",
                         arena_printf(scratch, "%08x%020u", player->random_state, id));
    player->sent_ns[id % PLAYER_CALLS_MAX] = since_ns;
    player->calls_open++;
    connection_call(&player->connection, player->token, id, method, request);
    arena_reset(scratch);
}

static void say_ready(player_t *player) {
    Hap__V1__SetReadyRequest request = HAP__V1__SET_READY_REQUEST__INIT;
    request.phase = player->phase;
    request.round = player->round;
    player_send(player, "hap.v1.TableService/SetReady", &request.base, 0);
}

void player_chat(player_t *player) {
    if (player->has_finished || player->chat_call) return;
    Hap__V1__SendChatRequest request = HAP__V1__SEND_CHAT_REQUEST__INIT;
    request.text = "I have a red star. Who can spare a moon?";
    player_send(player, "hap.v1.TableService/SendChat", &request.base, 0);
    player->chat_call = WATCH_CALL + player->calls_made;
    player_wake(player);
}

void player_wake(player_t *player) {
    player_group_t *group = player->group;
    int64_t slot =
        player->first_slot + (int64_t)player->orders_sent * group->match_count * BENCH_SEATS;
    bool is_held = (is_in(player, "round") && player->round > group->hold_after) ||
                   slot >= group->slots_end || (player->sits_out && group->slots_end != SLOTS_ALL);
    bool is_settled = (is_held || player->has_finished) && player->calls_open == 0;
    group->unsettled = group->unsettled + player->is_settled - is_settled;
    player->is_settled = is_settled;
    if (is_held || !player->orders_left) return;
    if (player->calls_open && !group->game->bench->has_one_order_a_round) return;

    uint64_t since_ns = uv_hrtime();
    if (group->spacing_ns && slot >= 0) {
        uint64_t due_ns = group->started_ns + (uint64_t)slot * group->spacing_ns;
        if (since_ns < due_ns) return;
        since_ns = due_ns;
    }
    player->orders_sent++;
    player->orders_left--;
    group->game->bench->send_order(player, since_ns);
}

static void enter_phase(player_t *player) {
    const bench_view_t *view = &player->view;
    player_group_t *group = player->group;
    if (player->orders_left) {
        network_fail(group->network, "Round %u of %s closed before %s had played it.",
                     player->round, player->match_id, player->name);
    }
    snprintf(player->phase, sizeof player->phase, "%.15s", view->phase.text);
    player->round = view->round;
    if (is_in(player, "finished") && view->n_standings == BENCH_SEATS) return;
    const cli_game_t *game = group->game;
    if (is_in(player, "round")) {
        game->bench->plan_round(player, view);
        player->sits_out = player->orders_left == 0;
    } else if (is_in(player, game->skipped_phase) || is_in(player, game->countdown_phase)) {
        say_ready(player);
    } else if (!game->bench->prepare || !game->bench->prepare(player, view)) {
        network_fail(group->network, "%s reached the phase %s with %zu standings.",
                     player->match_id, player->phase, view->n_standings);
    }
}

static void on_answered(player_t *player, uint32_t id) {
    player_group_t *group = player->group;
    uint64_t since_ns = player->sent_ns[id % PLAYER_CALLS_MAX];
    player->calls_open--;
    group->calls_answered++;
    if (id == player->chat_call) {
        group->messages_acknowledged++;
        player->chat_call = 0;
    }
    if (!since_ns) return;
    group->orders_acknowledged++;
    uint32_t latency_us = (uint32_t)((uv_hrtime() - since_ns) / 1000);
    if (group->latencies_us) buffer_append(group->latencies_us, &latency_us, sizeof latency_us);
}

/* A countdown may end by itself before the player's `ready` arrives. */
static bool is_harmless(const player_t *player, const reply_t *reply) {
    return player->group->game->countdown_phase && reply->id > WATCH_CALL &&
           !player->sent_ns[reply->id % PLAYER_CALLS_MAX] && reply->id != player->chat_call &&
           reply_has_error(reply, "failed_precondition");
}

static void report_refusal(const player_t *player, const reply_t *reply) {
    network_t *network = player->group->network;
    if (reply->id == WATCH_CALL && player->group->wants_patches &&
        reply_has_error(reply, "invalid_argument")) {
        network_fail(network, "The server refuses to send patches, as a release from before them "
                              "does. Run again with --views whole.");
        return;
    }
    network_fail(network, "A call of %s in %s (%s %u) failed: %.*s: %.*s", player->name,
                 player->match_id, player->phase, player->round, (int)reply->error_code.size,
                 (const char *)reply->error_code.data, (int)reply->error_message.size,
                 (const char *)reply->error_message.data);
}

static void on_reply(void *context, const reply_t *reply) {
    player_t *player = context;
    network_t *network = player->group->network;
    if (reply->error_code.size && !is_harmless(player, reply)) {
        report_refusal(player, reply);
        return;
    }
    const bench_view_t *view = &player->view;
    player->group->patches_received += reply->has_patch;
    if (reply->id != WATCH_CALL) {
        on_answered(player, reply->id);
    } else if (view->round != player->round || !is_in(player, view->phase.text)) {
        enter_phase(player);
    }
    if (reply->id == WATCH_CALL && !reply->more) {
        player->has_finished = true;
        if (!is_in(player, "finished"))
            network_fail(network, "%s's stream ended early.", player->match_id);
    }
    player_wake(player);
}

static void on_open(void *context) {
    player_t *player = context;
    Hap__V1__WatchRequest request = HAP__V1__WATCH_REQUEST__INIT;
    request.match_id = (char *)player->match_id;
    request.settings_once = true; /* As the SDK does. */
    request.patches = player->group->wants_patches;
    connection_call(&player->connection, player->token, WATCH_CALL, "hap.v1.MatchService/Watch",
                    &request.base);
}

void player_connect(player_t *player) {
    player->connection =
        (connection_t){player->group->network, &player->view, on_open, on_reply, player};
    player->group->unsettled++;
    connection_open(&player->connection);
}
