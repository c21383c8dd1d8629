#include "common/games/hunt/rules/plan.h"

#include "common/games/hunt/powers/dispatch.h"
#include "common/games/hunt/rules/spaces.h"

void plan_init(plan_t *plan, const hunt_t *game, unsigned seat, const hunt_order_t *order) {
    static const hunt_order_t no_order;
    const hunt_player_t *player = &game->players[seat];
    *plan = (plan_t){
        .game = game,
        .player = player,
        .order = order ? order : &no_order,
        .seat = seat,
        .enabled = hunt_enabled(game, seat),
        .hap = {POINT_TENTHS},
        .origin = hunt_origin(game, seat),
        .unnamed = player->hand,
        .hand = player->hand,
    };
    powers_set_traits(plan);
}

move_cards_t plan_discards(const plan_t *plan) {
    bool discards = plan->moves && !(plan->valid & ORDER_KEEP_MOVES);
    return discards ? plan->move.cards : (move_cards_t){0};
}

void plan_record_extra(plan_t *plan, unsigned parts, status_t status, faults_t *faults) {
    if (status == STATUS_OK) plan->valid |= parts;
    if (status != STATUS_OK && faults) faults->count++;
    if (plan->first_fault == STATUS_OK) plan->first_fault = status;
}

void plan_judge_extras(plan_t *plan, faults_t *faults) {
    if (faults) faults->count = 0;
    if (!(plan->order->parts & ~ORDER_MOVE_PARTS)) return;
    powers_judge(plan, faults);
    spaces_judge(plan, faults);
}
