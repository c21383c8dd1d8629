/* The commands for a player's own moves: picks, the start square and orders. */
#include <stdio.h>

#include "clients/cli/games/hunt/hunt.h"
#include "clients/cli/games/hunt/spellings.h"
#include "common/base/message.h"

static const char ORDER_HELP[] =
    "  3                 the third move in `view`'s list\n"
    "  E 2               east with the move card 2; `E 1+2` with movement-5\n"
    "  E free 4          movement-2's free move\n"
    "  N2                the same as `N 2`\n"
    "  C4, to E2         the first listed move that ends there\n"
    "  stay              no move, at a cost of 0.5\n"
    "  attack=bob        an extra that `view` lists; `shuffle=SRB,TGW` takes several\n"
    "  no-attack         without that extra; a new move keeps the stored ones\n"
    "  wait              do not count as ready yet";

/* Removes a last word `wait`, and returns whether there was one. */
static bool take_wait(words_t *words) {
    bool waits = words->count && strcasecmp(words->at[words->count - 1], "wait") == 0;
    words->count -= waits;
    return waits;
}

static char **read_picks(const command_run_t *run, size_t *count) {
    words_t picks = spell_words(run->arena, spell_power, run->words);
    for (size_t i = 0; i < picks.count; i++) {
        power_t power;
        if (power_read(picks.at[i], &power)) picks.at[i] = power_name(power);
    }
    *count = picks.count;
    return picks.at;
}

static status_t fill_pick(command_run_t *run) {
    Hap__V1__PickPowersRequest *request = run->request;
    request->wait = take_wait(&run->words);
    request->picks = read_picks(run, &request->n_picks);
    return STATUS_OK;
}

static void read_start(const command_run_t *run, char **square, char **card) {
    if (run->words.count > 0) *square = run->words.at[0];
    *card = spell_or_keep(run->arena, spell_card, words_joined(run->arena, run->words, 1));
}

static status_t fill_start(command_run_t *run) {
    Hap__V1__ChooseStartRequest *request = run->request;
    request->wait = take_wait(&run->words);
    read_start(run, &request->at, &request->chosen_card);
    return STATUS_OK;
}

/* A square stands for a move only if the host sees all, and so has the player's moves. */
static status_t read_entered_order(command_run_t *run, Hap__V1__EnterSubmissionRequest *request) {
    const Hap__V1__Player *player = MESSAGE_NEW(run->arena, hap__v1__player);
    for (size_t i = 0; i < run->view->n_players; i++) {
        if (player_name_matches(run->view->players[i]->name, request->player))
            player = run->view->players[i];
    }
    typed_order_t typed;
    status_t status = order_parse(run->arena, player, run->words, false, &typed, run->problem);
    if (status == STATUS_FAILED_PRECONDITION) {
        return problem_set(run->problem, status,
                           "That is read as a square, and you can see no move that ends there. "
                           "Give a direction and a move card, with a space between: `E 2`.");
    }
    TRY(status);
    if (typed.caution) fprintf(stderr, "%s\n", typed.caution);
    request->order = typed.order;
    return STATUS_OK;
}

status_t fill_hunt_entered(command_run_t *run) {
    Hap__V1__EnterSubmissionRequest *request = run->request;
    request->wait = take_wait(&run->words);
    if (view_is_in(run->view, "round")) return read_entered_order(run, request);
    if (view_is_in(run->view, "draft")) {
        request->picks = read_picks(run, &request->n_picks);
    } else if (view_is_in(run->view, "placement")) {
        read_start(run, &request->start, &request->chosen_card);
    } else {
        return problem_set(
            run->problem, STATUS_FAILED_PRECONDITION,
            "There is nothing to enter now: wait for the draft, placement or a round.");
    }
    return STATUS_OK;
}

static status_t read_order(command_run_t *run, typed_order_t *typed) {
    const Hap__V1__View *view = run->view;
    if (view->you) return order_read(run->arena, view, run->words, typed, run->problem);
    problem_set(run->problem, STATUS_PERMISSION_DENIED,
                "Only a player gives orders. Use a seat's link or token, not the %s's.",
                view->role);
    return STATUS_PERMISSION_DENIED;
}

static status_t read_whole_order(command_run_t *run, typed_order_t *typed) {
    TRY(read_order(run, typed));
    order_keep_extras(run->arena, typed, run->view->you->order);
    return STATUS_OK;
}

static status_t fill_order(command_run_t *run) {
    Hap__V1__SubmitOrderRequest *request = run->request;
    typed_order_t typed;
    TRY(read_whole_order(run, &typed));
    request->order = typed.order;
    request->wait = typed.wait;
    return STATUS_OK;
}

static status_t print_order_reply(command_run_t *run) {
    const Hap__V1__SubmitOrderRequest *request = run->request;
    if (run->in_repl) return STATUS_OK;
    print_line(STYLE_PLAIN, "Your order for round %u is stored: %s", request->round,
               order_text(run->arena, request->order));
    return STATUS_OK;
}

static status_t fill_amend(command_run_t *run) {
    Hap__V1__AmendOrderRequest *request = run->request;
    typed_order_t typed;
    TRY(read_order(run, &typed));
    request->set = typed.order;
    request->clear = typed.cleared;
    request->n_clear = typed.n_cleared;
    return STATUS_OK;
}

static status_t print_amend_reply(command_run_t *run) {
    const Hap__V1__Order *order = ((Hap__V1__AmendOrderResponse *)run->reply)->order;
    print_line(STYLE_PLAIN, "Your order is now: %s%s",
               order ? order_text(run->arena, order) : "none",
               order && !order_has_move(order) ? " (no move yet)" : "");
    return STATUS_OK;
}

static status_t fill_preview(command_run_t *run) {
    Hap__V1__PreviewOrderRequest *request = run->request;
    const Hap__V1__Player *you = run->view->you;
    typed_order_t typed;
    TRY(read_whole_order(run, &typed));
    request->order = run->words.count ? typed.order : you->order;
    return STATUS_OK;
}

static status_t print_preview_reply(command_run_t *run) {
    const Hap__V1__PreviewOrderResponse *preview = run->reply;
    print_line(STYLE_BOLD, "If nobody interferes (nothing is stored):");
    for (size_t i = 0; i < preview->n_outcomes; i++) {
        print_line(STYLE_PLAIN, "  %s", preview->outcomes[i]);
    }
    return STATUS_OK;
}

static status_t fill_withdraw(command_run_t *run) {
    if (run->words.count == 0) return STATUS_OK;
    Hap__V1__WithdrawTradeRequest *request =
        cli_command_set_method(run, "HuntService/WithdrawTrade");
    request->offer_id = run->words.at[0];
    return STATUS_OK;
}

const cli_command_t hunt_move_commands[] = {
    {"pick", "POWER [POWER] [wait]", "Pick powers in the draft, by name or number",
     "LobbyService/PickPowers", "Your picks are stored.", 1, WORDS_ANY, .is_move = true,
     .fill = fill_pick},
    {"start", "SQUARE [CARD] [wait]", "Choose a start square, and bonus-3's card",
     "HuntService/ChooseStart", "Your start is stored.", 1, WORDS_ANY, .is_move = true,
     .fill = fill_start},
    {"order", "MOVE [EXTRA...] [wait]", "Give this round's order", "HuntService/SubmitOrder", NULL,
     1, WORDS_ANY, .is_move = true, .fill = fill_order, .print = print_order_reply,
     .more = ORDER_HELP},
    {"amend", "[MOVE] [EXTRA...]", "Change part of your order and keep the rest",
     "HuntService/AmendOrder", NULL, 1, WORDS_ANY, .fill = fill_amend, .print = print_amend_reply,
     .more = ORDER_HELP},
    {"preview", "[MOVE] [EXTRA...]", "See what an order would do", "HuntService/PreviewOrder", NULL,
     0, WORDS_ANY, .fill = fill_preview, .print = print_preview_reply, .more = ORDER_HELP},
    {"withdraw", "[OFFER]", "Take back your order, or an offer", "HuntService/WithdrawOrder",
     "It is withdrawn.", 0, 1, .fill = fill_withdraw},
    {0},
};

const cli_command_t hunt_tome_commands[] = {
    {"tome", "", "Take a Challenge Tome, where they are open", "LobbyService/TakeTome",
     "You hold a Challenge Tome."},
    {0},
};
