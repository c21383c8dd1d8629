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
    return arena_string(&player->crowd->scratch, word_of(text).text);
}

static size_t roll(player_t *player, size_t bound) {
    player->dice = player->dice * 1664525U + 1013904223U;
    return (player->dice >> 8) % bound;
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
    *request_id = arena_printf(&player->crowd->scratch, "%08x-%u", player->dice, id);
    player->sent_ns[id % PLAYER_CALLS_MAX] = since_ns;
    player->calls_open++;
    channel_call(&player->channel, NULL, id, method, request);
    arena_reset(&player->crowd->scratch);
}

static void say_ready(player_t *player) {
    Hap__V1__SetReadyRequest request = HAP__V1__SET_READY_REQUEST__INIT;
    request.phase = player->phase;
    request.round = player->round;
    COMMAND(player, "TableService/SetReady", request, 0);
}

static void pick_powers(player_t *player, const sight_t *sight) {
    power_set_t legal = 0;
    for (size_t i = 0; i < sight->n_picks; i++) {
        power_t power;
        if (power_parse(word_of(sight->picks[i]).text, &power, NULL) == STATUS_OK) {
            legal |= power_bit(power);
        }
    }
    power_set_t picks = 0;
    for (uint32_t i = 0; i < sight->picks_owed && legal; i++) {
        power_set_t rest = legal;
        for (size_t skipped = roll(player, powers_count(legal)); skipped; skipped--)
            powers_pop(&rest);
        picks |= power_bit(powers_pop(&rest));
        legal &= ~powers_categories(picks);
    }
    Hap__V1__PickPowersRequest request = HAP__V1__PICK_POWERS_REQUEST__INIT;
    request.round = player->round;
    request.picks = power_names(picks, &player->crowd->scratch, &request.n_picks);
    if (picks) COMMAND(player, "LobbyService/PickPowers", request, 0);
}

static void choose_start(player_t *player, const sight_t *sight) {
    Hap__V1__ChooseStartRequest request = HAP__V1__CHOOSE_START_REQUEST__INIT;
    if (sight->n_squares)
        request.at = text_of(player, sight->squares[roll(player, sight->n_squares)]);
    COMMAND(player, "HuntService/ChooseStart", request, 0);
}

static void plan_order(player_t *player, const sight_t *sight) {
    bench_order_t *order = &player->order;
    *order = (bench_order_t){0};
    if (sight->n_moves) {
        const sight_move_t *move = &sight->moves[roll(player, sight->n_moves)];
        order->direction = word_of(move->direction);
        memcpy(order->moves, move->moves, sizeof order->moves);
        order->n_moves = move->n_moves;
        order->distance = move->distance;
    }
    /* One extra at most, as two may not suit each other. */
    if (sight->n_choices && roll(player, 2)) {
        const sight_choice_t *choice = &sight->choices[roll(player, sight->n_choices)];
        order->extra = word_of(choice->field);
        order->option = word_of(choice->first_option);
    }
    player->has_order = true;
}

static void add_extra(player_t *player, Hap__V1__SubmitOrderRequest *request) {
    arena_t *arena = &player->crowd->scratch;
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

static void plan_answers(player_t *player, const sight_t *sight) {
    bool plays = sight->n_tiebreak == 0;
    for (size_t i = 0; i < sight->n_tiebreak; i++) {
        plays |= strcmp(word_of(sight->tiebreak[i]).text, player->name) == 0;
    }
    char *symbols[GYUL_SYMBOLS];
    for (size_t i = 0; i < sight->n_symbols; i++) symbols[i] = text_of(player, sight->symbols[i]);
    problem_t problem;
    if (gyul_board_parse(&player->board, symbols, sight->n_symbols, &problem) != STATUS_OK) {
        network_fail(player->crowd->network, "A board cannot be read: %s", problem.text);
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
    crowd_t *crowd = player->crowd;
    bool is_held = is_in(player, "round") && player->round > crowd->hold_after;
    bool is_settled = (is_held || player->has_finished) && player->calls_open == 0;
    crowd->unsettled = crowd->unsettled + player->is_settled - is_settled;
    player->is_settled = is_settled;
    /* An answer waits for the verdict on the last, since GYUL must come after every hap. */
    bool has_answer = player->answers_left && player->calls_open == 0;
    if (is_held || !(player->has_order || has_answer)) return;

    uint64_t since_ns = uv_hrtime();
    if (crowd->spacing_ns) {
        uint64_t slot = player->orders_sent * crowd->player_count + player->turn;
        uint64_t due_ns = crowd->started_ns + slot * crowd->spacing_ns;
        if (since_ns < due_ns) return;
        since_ns = due_ns;
    }
    player->orders_sent++;
    crowd->orders_sent++;
    (has_answer ? send_answer : send_order)(player, since_ns);
}

static void enter_phase(player_t *player, const sight_t *sight) {
    crowd_t *crowd = player->crowd;
    if (player->has_order || player->answers_left) {
        network_fail(crowd->network, "Round %u of %s closed before %s had played it.",
                     player->round, player->match_id, player->name);
    }
    snprintf(player->phase, sizeof player->phase, "%.15s", word_of(sight->phase).text);
    player->round = sight->round;
    if (is_in(player, "round")) {
        (crowd->game == GAME_HUNT ? plan_order : plan_answers)(player, sight);
    } else if (is_in(player, "pregame") || is_in(player, "break")) {
        say_ready(player);
    } else if (is_in(player, "draft")) {
        pick_powers(player, sight);
    } else if (is_in(player, "placement")) {
        choose_start(player, sight);
    } else if (is_in(player, "finished") && sight->n_standings == BENCH_SEATS) {
        player->standings_hash = sight->standings_hash;
    } else {
        network_fail(crowd->network, "%s reached the phase %s with %zu standings.",
                     player->match_id, player->phase, sight->n_standings);
    }
}

static void on_answered(player_t *player, uint32_t id) {
    crowd_t *crowd = player->crowd;
    uint64_t since_ns = player->sent_ns[id % PLAYER_CALLS_MAX];
    player->calls_open--;
    crowd->calls_answered++;
    if (!since_ns) return;
    crowd->orders_acknowledged++;
    uint32_t latency_us = (uint32_t)((uv_hrtime() - since_ns) / 1000);
    if (crowd->latencies_us) buffer_append(crowd->latencies_us, &latency_us, sizeof latency_us);
}

/* A countdown may end by itself before the player's `ready` arrives. */
static bool is_harmless(const player_t *player, const sight_t *sight) {
    return player->crowd->game == GAME_GYUL && sight->id > WATCH_CALL &&
           !player->sent_ns[sight->id % PLAYER_CALLS_MAX] &&
           strcmp(word_of(sight->error_code).text, "failed_precondition") == 0;
}

static void on_seen(void *context, const sight_t *sight) {
    player_t *player = context;
    network_t *network = player->crowd->network;
    if (sight->error_code.size && !is_harmless(player, sight)) {
        network_fail(network, "A call of %s in %s (%s %u) failed: %s: %.*s", player->name,
                     player->match_id, player->phase, player->round,
                     word_of(sight->error_code).text, (int)sight->error_message.size,
                     (const char *)sight->error_message.data);
        return;
    }
    if (sight->id != WATCH_CALL) {
        on_answered(player, sight->id);
    } else if (sight->phase.size &&
               (sight->round != player->round || !is_in(player, word_of(sight->phase).text))) {
        enter_phase(player, sight);
    }
    if (sight->id == WATCH_CALL && !sight->more) {
        player->has_finished = true;
        if (!is_in(player, "finished"))
            network_fail(network, "%s's stream ended early.", player->match_id);
    }
    player_wake(player);
}

static void on_opened(void *context) {
    player_t *player = context;
    Hap__V1__WatchRequest request = HAP__V1__WATCH_REQUEST__INIT;
    request.match_id = (char *)player->match_id;
    request.settings_once = true; /* As the SDK does. */
    channel_call(&player->channel, player->token, WATCH_CALL, "hap.v1.MatchService/Watch",
                 &request.base);
}

void player_connect(player_t *player) {
    player->channel =
        (channel_t){player->crowd->network, SIGHT_OF_PLAYER, on_opened, on_seen, player};
    player->crowd->unsettled++;
    channel_open(&player->channel);
}
