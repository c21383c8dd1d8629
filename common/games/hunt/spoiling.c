#include "common/games/hunt/spoiling.h"

#include "common/games/hunt/offers.h"
#include "common/match/bots.h"
#include "common/match/events.h"

static status_t check_standing_order(const match_t *match, const hunt_t *game, unsigned seat,
                                     problem_t *problem) {
    const hunt_order_t *order = hunt_standing_order(match, seat);
    if (!order) return STATUS_OK;
    return match->seats[seat].submitted ? hunt_order_check(game, seat, order, problem)
                                        : hunt_extras_check(game, seat, order, problem);
}

void spoiling_tell_order(match_t *match, effects_t *effects, const hunt_t *before, unsigned seat,
                         phrase_key_t key) {
    bots_wake(match, seat);
    problem_t why;
    if (check_standing_order(match, before, seat, NULL) != STATUS_OK ||
        check_standing_order(match, &hunt_state(match)->game, seat, &why) == STATUS_OK)
        return;
    EVENT(match, effects, seat_bit(seat), "spoiled", NOBODY, key,
          .cause = problem_phrase(&why, effects->arena));
    effects->notified |= seat_bit(seat);
    if (match->settings.host_sees_all)
        EVENT(match, effects, THE_HOST, "spoiled", seat, KEY_HUNT_EVENT_HOST_SPOILED);
}

/* Each party hears only of what is wrong with their own side. */
static void tell_offer(match_t *match, effects_t *effects, const hunt_t *before,
                       const offer_t *offer, unsigned seat) {
    problem_t why;
    if (hunt_trade_check(before, &offer->trade, seat, NULL) != STATUS_OK ||
        hunt_trade_check(&hunt_state(match)->game, &offer->trade, seat, &why) == STATUS_OK)
        return;
    Hap__V1__Event *event =
        EVENT(match, effects, seat_bit(seat), "offer-spoiled", offer->trade.from,
              KEY_HUNT_ADJUST_SPOILED_OFFER, .other_player = match->seats[offer->trade.to].name,
              .cause = problem_phrase(&why, effects->arena));
    if (!event) return;
    event->to = (char *)event->params->other_player;
    event->offer = offer_message(match, offer, seat, effects->arena);
}

void spoiling_tell_all(match_t *match, effects_t *effects, const hunt_t *before) {
    const hunt_state_t *state = hunt_state(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        spoiling_tell_order(match, effects, before, seat, KEY_HUNT_ADJUST_SPOILED_ORDER);
    for (size_t i = 0; i < state->offer_count; i++) {
        const offer_t *offer = &state->offers[i];
        tell_offer(match, effects, before, offer, offer->trade.from);
        tell_offer(match, effects, before, offer, offer->trade.to);
    }
}
