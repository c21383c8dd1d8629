/* The picks, starts and orders that a host enters for a player. */
#include "common/base/message.h"
#include "common/games/hunt/commands.h"
#include "common/games/hunt/submission.h"
#include "common/match/phase.h"

typedef Hap__V1__EnterSubmissionRequest request_t;

static status_t convert_picks(const match_t *match, const request_t *request, entry_t *entry,
                              arena_t *arena, problem_t *problem) {
    TRY(phase_expect(match, &HUNT_PHASE_DRAFT, request->round, problem));
    entry->command_case = COMMAND(PICK_POWERS);
    entry->pick_powers = MESSAGE_NEW(arena, hap__v1__pick_powers_request);
    entry->pick_powers->round = request->round;
    entry->pick_powers->wait = request->wait;
    for (size_t i = 0; i < request->n_picks; i++) {
        power_t power = 0;
        TRY_UNDER(power_parse_among(hunt_powers(&hunt_state(match)->game), request->picks[i],
                                    &power, problem),
                  "picks[%zu]", i);
        ARENA_PUSH(arena, entry->pick_powers, picks, power_name(power));
    }
    return STATUS_OK;
}

/* Anybody can see which squares hold a card. Who has to name one is a secret. */
static status_t convert_start(const match_t *match, const request_t *request, entry_t *entry,
                              arena_t *arena, problem_t *problem) {
    TRY(phase_expect(match, &HUNT_PHASE_PLACEMENT, 0, problem));
    entry->command_case = COMMAND(CHOOSE_START);
    entry->choose_start = MESSAGE_NEW(arena, hap__v1__choose_start_request);
    entry->choose_start->wait = request->wait;
    if (!notation_is_blank(request->start)) {
        square_t square = 0;
        TRY_FIELD(square_parse(request->start, &square, problem), "start");
        if (hunt_state(match)->game.board[square] == CARD_NONE)
            return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_START_NO_CARD,
                          .field = "start", .square = square_name(square));
        entry->choose_start->at = square_name(square);
    }
    if (!notation_is_blank(request->chosen_card)) {
        card_t card = 0;
        TRY_FIELD(face_parse(request->chosen_card, &card, problem), "chosenCard");
        entry->choose_start->chosen_card = card_name(card);
    }
    return STATUS_OK;
}

static status_t convert_order(const match_t *match, const request_t *request, entry_t *entry,
                              arena_t *arena, problem_t *problem) {
    hunt_order_t order;
    TRY(phase_expect(match, &HUNT_PHASE_ROUND, request->round, problem));
    TRY_UNDER(hunt_order_parse(&hunt_state(match)->game, request->order, &order, problem), "order");
    if (!order.parts)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_EMPTY, .field = "order");
    entry->command_case = COMMAND(SUBMIT_ORDER);
    entry->submit_order = MESSAGE_NEW(arena, hap__v1__submit_order_request);
    entry->submit_order->round = request->round;
    entry->submit_order->wait = request->wait;
    entry->submit_order->order = request->order;
    return STATUS_OK;
}

static status_t convert(const match_t *match, const request_t *request, entry_t *entry,
                        arena_t *arena, problem_t *problem) {
    bool has_start = !notation_is_blank(request->start) || !notation_is_blank(request->chosen_card);
    if ((request->order != NULL) + (request->n_picks > 0) + has_start != 1 || request->answer[0])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ENTERED_WHAT);
    if (request->order) return convert_order(match, request, entry, arena, problem);
    if (has_start) return convert_start(match, request, entry, arena, problem);
    return convert_picks(match, request, entry, arena, problem);
}

static phrase_t *describe_start(const Hap__V1__ChooseStartRequest *start, arena_t *arena) {
    phrase_key_t key = !start->chosen_card[0] ? KEY_HUNT_ENTERED_START
                       : start->at[0]         ? KEY_HUNT_ENTERED_START_AND_CARD
                                              : KEY_HUNT_ENTERED_CARD;
    return PHRASE_NEW(arena, key, .square = start->at, .card = start->chosen_card);
}

/* Gives the order as it was read, and not as the host spelt it. */
static phrase_t *describe_order(const hunt_t *game, const Hap__V1__Order *message, arena_t *arena) {
    hunt_order_t order;
    if (hunt_order_parse(game, message, &order, NULL) != STATUS_OK || !order.parts) return NULL;
    buffer_t text = {0};
    submission_append(hunt_order_message(game, &order, arena), &text);
    phrase_t *phrase = PHRASE_NEW(arena, KEY_HUNT_ENTERED_ORDER, .text = buffer_text(&text));
    buffer_fini(&text);
    return phrase;
}

static phrase_t *describe(const match_t *match, const entry_t *entry, arena_t *arena) {
    if (entry->command_case == COMMAND(CHOOSE_START))
        return describe_start(entry->choose_start, arena);
    if (entry->command_case == COMMAND(PICK_POWERS)) {
        const Hap__V1__PickPowersRequest *request = message_copy(arena, &entry->pick_powers->base);
        return PHRASE_NEW(arena, KEY_HUNT_ENTERED_PICKS, .powers = request->picks,
                          .n_powers = request->n_picks, .count = request->n_picks);
    }
    if (entry->command_case != COMMAND(SUBMIT_ORDER)) return NULL;
    return describe_order(&hunt_state(match)->game, entry->submit_order->order, arena);
}

static void complete_event(const match_t *match, unsigned seat, Hap__V1__Event *event,
                           arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    event->order = submission_message(match->phase, &state->game, &state->submitted, seat, arena);
}

const game_entering_t hunt_entering = {convert, describe, complete_event};
