/* A player's own moves. */
#include "clients/cli/base/terminal.h"
#include "clients/cli/match/command.h"
#include "clients/cli/match/show.h"
#include "hap/v1/match.pb-c.h"

static const char ORDER_HELP[] =
    "  3                 the third move in `view`'s list\n"
    "  E 2               east with the move card 2; `E 1+2` with movement-5\n"
    "  E free 4          movement-2's free move\n"
    "  C4                the first listed move that ends there\n"
    "  stay              no move, at a cost of 0.5\n"
    "  attack=bob        an extra that `view` lists; `shuffle=SRB,TGW` takes several\n"
    "  no-attack         without that extra; a new move keeps the stored ones\n"
    "  wait              do not count as ready yet";

static status_t fill_pick(verb_use_t *use) {
    Hap__V1__PickPowersRequest *request = use->request;
    request->wait = words_take_wait(&use->words);
    words_t picks = words_split_commas(use->arena, use->words);
    for (size_t i = 0; i < picks.count; i++) {
        power_t power;
        ARENA_PUSH(use->arena, request, picks,
                   power_read(picks.at[i], &power) ? power_name(power) : picks.at[i]);
    }
    return STATUS_OK;
}

static status_t fill_start(verb_use_t *use) {
    Hap__V1__ChooseStartRequest *request = use->request;
    request->wait = words_take_wait(&use->words);
    if (use->words.count > 0) request->at = use->words.at[0];
    request->chosen_card = words_joined(use->arena, use->words, 1);
    return STATUS_OK;
}

static status_t read_order(verb_use_t *use, typed_order_t *typed) {
    const Hap__V1__View *view = use->session->view;
    if (view->you) return order_read(use->arena, view, use->words, typed, use->problem);
    problem_set(use->problem, STATUS_PERMISSION_DENIED,
                "Only a player gives orders. Use a seat's link or token, not the %s's.",
                view->role);
    return STATUS_PERMISSION_DENIED;
}

static status_t read_whole_order(verb_use_t *use, typed_order_t *typed) {
    TRY(read_order(use, typed));
    order_keep_extras(typed, use->session->view->you->order);
    return STATUS_OK;
}

static status_t fill_order(verb_use_t *use) {
    Hap__V1__SubmitOrderRequest *request = use->request;
    typed_order_t typed;
    TRY(read_whole_order(use, &typed));
    request->order = typed.order;
    request->wait = typed.wait;
    return STATUS_OK;
}

static status_t report_order(verb_use_t *use) {
    const Hap__V1__SubmitOrderRequest *request = use->request;
    if (use->session->is_watching) return STATUS_OK;
    print_line(STYLE_PLAIN, "Your order for round %u is stored: %s", request->round,
               order_text(use->arena, request->order));
    return STATUS_OK;
}

static status_t fill_amend(verb_use_t *use) {
    Hap__V1__AmendOrderRequest *request = use->request;
    typed_order_t typed;
    TRY(read_order(use, &typed));
    request->set = typed.order;
    request->clear = typed.cleared;
    request->n_clear = typed.n_cleared;
    return STATUS_OK;
}

static status_t report_amend(verb_use_t *use) {
    const Hap__V1__Order *order = ((Hap__V1__AmendOrderResponse *)use->reply)->order;
    print_line(STYLE_PLAIN, "Your order is now: %s%s",
               order ? order_text(use->arena, order) : "none",
               order && !order_has_move(order) ? " (no move yet)" : "");
    return STATUS_OK;
}

static status_t fill_preview(verb_use_t *use) {
    Hap__V1__PreviewOrderRequest *request = use->request;
    const Hap__V1__Player *you = use->session->view->you;
    typed_order_t typed;
    TRY(read_whole_order(use, &typed));
    request->order = use->words.count ? typed.order : you->order;
    return STATUS_OK;
}

static status_t report_preview(verb_use_t *use) {
    const Hap__V1__PreviewOrderResponse *preview = use->reply;
    print_line(STYLE_BOLD, "If nobody interferes (nothing is stored):");
    for (size_t i = 0; i < preview->n_outcomes; i++) {
        print_line(STYLE_PLAIN, "  %s", preview->outcomes[i]);
    }
    return STATUS_OK;
}

static status_t fill_withdraw(verb_use_t *use) {
    if (use->words.count == 0) return STATUS_OK;
    Hap__V1__WithdrawTradeRequest *request = verb_use_method(use, "HuntService/WithdrawTrade");
    request->offer_id = use->words.at[0];
    return STATUS_OK;
}

static status_t fill_answer(verb_use_t *use) {
    ((Hap__V1__SubmitAnswerRequest *)use->request)->text = words_joined(use->arena, use->words, 0);
    return STATUS_OK;
}

static status_t report_answer(verb_use_t *use) {
    const Hap__V1__SubmitAnswerResponse *reply = use->reply;
    show_verdicts(reply->verdicts, reply->n_verdicts);
    return STATUS_OK;
}

static status_t fill_wait(verb_use_t *use) {
    ((Hap__V1__SetReadyRequest *)use->request)->wait = true;
    return STATUS_OK;
}

const verb_t play_verbs[] = {
    {"pick", "POWER [POWER] [wait]", "Pick powers in the draft, by name or number",
     "LobbyService/PickPowers", "Your picks are stored.", 1, 3, .fill = fill_pick},
    {"start", "SQUARE [CARD] [wait]", "Choose a start square, and bonus-3's card",
     "HuntService/ChooseStart", "Your start is stored.", 1, 3, .fill = fill_start},
    {"order", "MOVE [EXTRA...] [wait]", "Give this round's order", "HuntService/SubmitOrder", NULL,
     1, WORDS_ANY, .fill = fill_order, .report = report_order, .more = ORDER_HELP},
    {"amend", "[MOVE] [EXTRA...]", "Change part of your order and keep the rest",
     "HuntService/AmendOrder", NULL, 1, WORDS_ANY, .fill = fill_amend, .report = report_amend,
     .more = ORDER_HELP},
    {"preview", "[MOVE] [EXTRA...]", "See what an order would do", "HuntService/PreviewOrder", NULL,
     0, WORDS_ANY, .fill = fill_preview, .report = report_preview, .more = ORDER_HELP},
    {"withdraw", "[OFFER]", "Take back your order, or an offer", "HuntService/WithdrawOrder",
     "It is withdrawn.", 0, 1, .fill = fill_withdraw},
    {"answer", "TEXT", "Answer in Gyul! Hap!: `3 5 2` or `gyul`", "GyulService/SubmitAnswer", NULL,
     1, WORDS_ANY, 1, .fill = fill_answer, .report = report_answer},
    {"ready", "", "Let this phase close early", "TableService/SetReady", "You are ready."},
    {"wait", "", "Take `ready` back", "TableService/SetReady", "The phase waits for you.",
     .fill = fill_wait},
    {"extension", "", "Add 12 hours, once, in correspondence", "TableService/RequestExtension"},
    {"tome", "", "Take a Challenge Tome, where they are open", "LobbyService/TakeTome",
     "You hold a Challenge Tome."},
    {"leave", "", "Give up your seat before the match starts", "LobbyService/LeaveMatch",
     "You have left."},
    {"resign", "", "Leave your seat to a bot, for good", "TableService/Resign",
     "You have resigned. A bot plays on."},
    {0},
};
