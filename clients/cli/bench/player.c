#include "clients/cli/bench/player.h"

#include <stdio.h>
#include <string.h>

#include "clients/cli/games/hunt/order_text.h"
#include "common/rules/gyul/answers.h"
#include "hap/v1/match.pb-c.h"

static word_t word_of(bytes_t text) {
    word_t word = {0};
    if (text.size && text.size < sizeof word.text) memcpy(word.text, text.data, text.size);
    return word;
}

static char *text_of(player_t *player, bytes_t text) {
    return arena_string(&player->group->scratch, word_of(text).text);
}

static size_t draw_below(player_t *player, size_t bound) {
    player->random_state = player->random_state * 1664525U + 1013904223U;
    return (player->random_state >> 8) % bound;
}

static bool is_in(const player_t *player, const char *phase) {
    return strcmp(player->phase, phase) == 0;
}

/* Every command starts with these two fields. `since_ns` is 0 unless it counts as an order. */
#define COMMAND(player, method, request, since_ns)                                                 \
    command(player, "hap.v1." method, &(request).base, &(request).match_id, &(request).request_id, \
            since_ns)

static void command(player_t *player, const char *method, const ProtobufCMessage *request,
                    char **match_id, char **request_id, uint64_t since_ns) {
    uint32_t id = WATCH_CALL + ++player->calls_made;
    *match_id = (char *)player->match_id;
    *request_id = arena_printf(&player->group->scratch, "%08x-%u", player->random_state, id);
    player->sent_ns[id % PLAYER_CALLS_MAX] = since_ns;
    player->calls_open++;
    connection_call(&player->connection, NULL, id, method, request);
    arena_reset(&player->group->scratch);
}

static void say_ready(player_t *player) {
    Hap__V1__SetReadyRequest request = HAP__V1__SET_READY_REQUEST__INIT;
    request.phase = player->phase;
    request.round = player->round;
    COMMAND(player, "TableService/SetReady", request, 0);
}

static void pick_powers(player_t *player, const reply_t *reply) {
    power_set_t legal = 0;
    for (size_t i = 0; i < reply->n_picks; i++) {
        power_t power;
        if (power_parse(word_of(reply->picks[i]).text, &power, NULL) == STATUS_OK) {
            legal |= power_bit(power);
        }
    }
    power_set_t picks = 0;
    for (uint32_t i = 0; i < reply->picks_owed && legal; i++) {
        power_set_t rest = legal;
        for (size_t skipped = draw_below(player, powers_count(legal)); skipped; skipped--)
            powers_pop(&rest);
        picks |= power_bit(powers_pop(&rest));
        legal &= ~powers_categories(picks);
    }
    Hap__V1__PickPowersRequest request = HAP__V1__PICK_POWERS_REQUEST__INIT;
    request.round = player->round;
    request.picks = power_names(picks, &player->group->scratch, &request.n_picks);
    if (picks) COMMAND(player, "LobbyService/PickPowers", request, 0);
}

static void choose_start(player_t *player, const reply_t *reply) {
    Hap__V1__ChooseStartRequest request = HAP__V1__CHOOSE_START_REQUEST__INIT;
    if (reply->n_squares)
        request.at = text_of(player, reply->squares[draw_below(player, reply->n_squares)]);
    COMMAND(player, "HuntService/ChooseStart", request, 0);
}

static void plan_order(player_t *player, const reply_t *reply) {
    bench_order_t *order = &player->order;
    *order = (bench_order_t){0};
    if (reply->n_moves) {
        const reply_move_t *move = &reply->moves[draw_below(player, reply->n_moves)];
        order->direction = word_of(move->direction);
        memcpy(order->moves, move->moves, sizeof order->moves);
        order->n_moves = move->n_moves;
        order->distance = move->distance;
    }
    /* One extra at most, as two may not suit each other. */
    if (reply->n_choices && draw_below(player, 2)) {
        const reply_choice_t *choice = &reply->choices[draw_below(player, reply->n_choices)];
        order->extra = word_of(choice->field);
        order->option = word_of(choice->first_option);
    }
    player->has_order = true;
}

static void add_extra(player_t *player, Hap__V1__SubmitOrderRequest *request) {
    arena_t *arena = &player->group->scratch;
    const char *field = player->order.extra.text;
    const char *option = player->order.option.text;
    /* These two only complete another extra. */
    if (!strcmp(field, "transformTo") || !strcmp(field, "chosenCard")) return;
    char *word = arena_printf(arena, "%s%s%s", field, *option ? "=" : "", option);
    const Hap__V1__View no_view = HAP__V1__VIEW__INIT;
    typed_order_t typed;
    if (order_read(arena, &no_view, (words_t){&word, 1}, &typed, NULL) != STATUS_OK) return;
    if (*typed.order->transform_from) typed.order->transform_to = *option == 'T' ? "CGW" : "TRB";
    request->order = typed.order;
}

static void send_order(player_t *player, uint64_t since_ns) {
    Hap__V1__SubmitOrderRequest request = HAP__V1__SUBMIT_ORDER_REQUEST__INIT;
    Hap__V1__Order plain = HAP__V1__ORDER__INIT;
    request.round = player->round;
    request.order = &plain;
    if (*player->order.extra.text) add_extra(player, &request);
    request.order->direction = player->order.direction.text;
    request.order->moves = player->order.moves;
    request.order->n_moves = player->order.n_moves;
    request.order->distance = player->order.distance;
    request.order->stay = !*request.order->direction;
    player->has_order = false;
    COMMAND(player, "HuntService/SubmitOrder", request, since_ns);
}

static void plan_answers(player_t *player, const reply_t *reply) {
    bool plays = reply->n_tiebreak == 0;
    for (size_t i = 0; i < reply->n_tiebreak; i++) {
        plays |= strcmp(word_of(reply->tiebreak[i]).text, player->name) == 0;
    }
    char *symbols[GYUL_SYMBOLS];
    for (size_t i = 0; i < reply->n_symbols; i++) symbols[i] = text_of(player, reply->symbols[i]);
    problem_t problem;
    if (gyul_board_parse(&player->board, symbols, reply->n_symbols, &problem) != STATUS_OK) {
        network_fail(player->group->network, "A board cannot be read: %s", problem.text);
    } else if (plays) {
        player->answers_left = player->board.hap_count + 1U;
    }
}

static void send_answer(player_t *player, uint64_t since_ns) {
    uint32_t left = --player->answers_left;
    word_t text = gyul_answer_text(left ? player->board.haps[left - 1] : GYUL_CALL);
    Hap__V1__SubmitAnswerRequest request = HAP__V1__SUBMIT_ANSWER_REQUEST__INIT;
    request.round = player->round;
    request.text = text.text;
    COMMAND(player, "GyulService/SubmitAnswer", request, since_ns);
}

void player_wake(player_t *player) {
    player_group_t *group = player->group;
    bool is_held = is_in(player, "round") && player->round > group->hold_after;
    bool is_settled = (is_held || player->has_finished) && player->calls_open == 0;
    group->unsettled = group->unsettled + player->is_settled - is_settled;
    player->is_settled = is_settled;
    /* An answer waits for the verdict on the last, since GYUL must come after every hap. */
    bool has_answer = player->answers_left && player->calls_open == 0;
    if (is_held || !(player->has_order || has_answer)) return;

    uint64_t since_ns = uv_hrtime();
    if (group->spacing_ns) {
        uint64_t slot = player->orders_sent * group->player_count + player->slot;
        uint64_t due_ns = group->started_ns + slot * group->spacing_ns;
        if (since_ns < due_ns) return;
        since_ns = due_ns;
    }
    player->orders_sent++;
    group->orders_sent++;
    (has_answer ? send_answer : send_order)(player, since_ns);
}

static void enter_phase(player_t *player, const reply_t *reply) {
    player_group_t *group = player->group;
    if (player->has_order || player->answers_left) {
        network_fail(group->network, "Round %u of %s closed before %s had played it.",
                     player->round, player->match_id, player->name);
    }
    snprintf(player->phase, sizeof player->phase, "%.15s", word_of(reply->phase).text);
    player->round = reply->round;
    if (is_in(player, "round")) {
        (group->game == GAME_HUNT ? plan_order : plan_answers)(player, reply);
    } else if (is_in(player, "pregame") || is_in(player, "break")) {
        say_ready(player);
    } else if (is_in(player, "draft")) {
        pick_powers(player, reply);
    } else if (is_in(player, "placement")) {
        choose_start(player, reply);
    } else if (is_in(player, "finished") && reply->n_standings == BENCH_SEATS) {
        player->standings_hash = reply->standings_hash;
    } else {
        network_fail(group->network, "%s reached the phase %s with %zu standings.",
                     player->match_id, player->phase, reply->n_standings);
    }
}

static void on_answered(player_t *player, uint32_t id) {
    player_group_t *group = player->group;
    uint64_t since_ns = player->sent_ns[id % PLAYER_CALLS_MAX];
    player->calls_open--;
    group->calls_answered++;
    if (!since_ns) return;
    group->orders_acknowledged++;
    uint32_t latency_us = (uint32_t)((uv_hrtime() - since_ns) / 1000);
    if (group->latencies_us) buffer_append(group->latencies_us, &latency_us, sizeof latency_us);
}

/* A countdown may end by itself before the player's `ready` arrives. */
static bool is_harmless(const player_t *player, const reply_t *reply) {
    return player->group->game == GAME_GYUL && reply->id > WATCH_CALL &&
           !player->sent_ns[reply->id % PLAYER_CALLS_MAX] &&
           strcmp(word_of(reply->error_code).text, "failed_precondition") == 0;
}

static void on_reply(void *context, const reply_t *reply) {
    player_t *player = context;
    network_t *network = player->group->network;
    if (reply->error_code.size && !is_harmless(player, reply)) {
        network_fail(network, "A call of %s in %s (%s %u) failed: %s: %.*s", player->name,
                     player->match_id, player->phase, player->round,
                     word_of(reply->error_code).text, (int)reply->error_message.size,
                     (const char *)reply->error_message.data);
        return;
    }
    if (reply->id != WATCH_CALL) {
        on_answered(player, reply->id);
    } else if (reply->phase.size &&
               (reply->round != player->round || !is_in(player, word_of(reply->phase).text))) {
        enter_phase(player, reply);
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
    connection_call(&player->connection, player->token, WATCH_CALL, "hap.v1.MatchService/Watch",
                    &request.base);
}

void player_connect(player_t *player) {
    player->connection =
        (connection_t){player->group->network, REPLY_TO_PLAYER, on_open, on_reply, player};
    player->group->unsettled++;
    connection_open(&player->connection);
}
