/* How `hap bench` plays Hap Hunt: legal picks, moves and extras, at random. */
#include "clients/cli/bench/player.h"
#include "clients/cli/games/hunt/hunt.h"

/* An order that was chosen from the view, and waits until it is due. */
typedef struct {
    word_t direction; /* Empty to stay. */
    uint32_t moves[BENCH_SPENT_MAX];
    size_t n_moves;
    uint32_t distance;
    word_t extra; /* A choice's field, or empty. */
    word_t option;
} bench_order_t;

static void pick_powers(player_t *player, const bench_view_t *view) {
    power_set_t legal = 0;
    for (size_t i = 0; i < view->n_picks; i++) {
        power_t power;
        if (power_parse(view->picks[i].text, &power, NULL) == STATUS_OK) {
            legal |= power_bit(power);
        }
    }
    power_set_t picks = 0;
    for (uint32_t i = 0; i < view->picks_owed && legal; i++) {
        power_set_t rest = legal;
        for (size_t skipped = player_random(player, powers_count(legal)); skipped; skipped--)
            powers_pop(&rest);
        picks |= power_bit(powers_pop(&rest));
        legal &= ~powers_categories(picks);
    }
    Hap__V1__PickPowersRequest request = HAP__V1__PICK_POWERS_REQUEST__INIT;
    request.round = player->round;
    request.picks = power_names(picks, &player->group->scratch, &request.n_picks);
    if (picks) player_send(player, "hap.v1.LobbyService/PickPowers", &request.base, 0);
}

static void choose_start(player_t *player, const bench_view_t *view) {
    Hap__V1__ChooseStartRequest request = HAP__V1__CHOOSE_START_REQUEST__INIT;
    word_t at = {0};
    if (view->n_squares) at = view->squares[player_random(player, view->n_squares)];
    request.at = at.text;
    player_send(player, "hap.v1.HuntService/ChooseStart", &request.base, 0);
}

static void plan_order(player_t *player, const bench_view_t *view) {
    bench_order_t *order = player->plan;
    *order = (bench_order_t){0};
    if (view->n_moves) {
        const bench_move_t *move = &view->moves[player_random(player, view->n_moves)];
        order->direction = move->direction;
        memcpy(order->moves, move->moves, sizeof order->moves);
        order->n_moves = move->n_moves;
        order->distance = move->distance;
    }
    /* An order gets at most one extra, since two may conflict. */
    if (view->n_choices && player_random(player, 2)) {
        const bench_choice_t *choice = &view->choices[player_random(player, view->n_choices)];
        order->extra = choice->field;
        order->option = choice->first_option;
    }
    player->orders_left = 1;
}

static void add_extra(player_t *player, Hap__V1__SubmitOrderRequest *request) {
    arena_t *arena = &player->group->scratch;
    const bench_order_t *plan = player->plan;
    const char *field = plan->extra.text;
    const char *option = plan->option.text;
    /* These two are valid only together with another extra. */
    if (!strcmp(field, "transformTo") || !strcmp(field, "chosenCard")) return;
    /* With a large hand a shuffle may be impossible, and the view does not say so. */
    if (!strcmp(field, "shuffle")) return;
    char *word = arena_printf(arena, "%s%s%s", field, *option ? "=" : "", option);
    const Hap__V1__View no_view = HAP__V1__VIEW__INIT;
    typed_order_t typed;
    if (order_read(arena, &no_view, (words_t){&word, 1}, &typed, NULL) != STATUS_OK) return;
    if (*typed.order->transform_from) typed.order->transform_to = *option == 'T' ? "CGW" : "TRB";
    request->order = typed.order;
}

static void send_order(player_t *player, uint64_t since_ns) {
    Hap__V1__SubmitOrderRequest request = HAP__V1__SUBMIT_ORDER_REQUEST__INIT;
    bench_order_t *plan = player->plan;
    Hap__V1__Order plain = HAP__V1__ORDER__INIT;
    request.round = player->round;
    request.order = &plain;
    if (*plan->extra.text) add_extra(player, &request);
    request.order->direction = plan->direction.text;
    request.order->moves = plan->moves;
    request.order->n_moves = plan->n_moves;
    request.order->distance = plan->distance;
    request.order->stay = !*request.order->direction;
    player_send(player, "hap.v1.HuntService/SubmitOrder", &request.base, since_ns);
}

static bool prepare(player_t *player, const bench_view_t *view) {
    bool is_draft = strcmp(player->phase, "draft") == 0;
    if (!is_draft && strcmp(player->phase, "placement") != 0) return false;
    (is_draft ? pick_powers : choose_start)(player, view);
    return true;
}

const bench_game_t bench_hunt = {sizeof(bench_order_t), true, plan_order, send_order, prepare};
