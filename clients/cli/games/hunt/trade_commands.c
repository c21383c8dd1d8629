/* Trades and talk. */
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/games/tiles.h"
#include "clients/cli/match/command.h"
#include "clients/cli/match/show.h"
#include "hap/v1/match.pb-c.h"

/* Returns the words after `keyword`, and leaves those before it. */
static words_t cut_at(words_t *words, const char *keyword) {
    for (size_t i = 0; i < words->count; i++) {
        if (strcasecmp(words->at[i], keyword) != 0) continue;
        words_t after = {words->at + i + 1, words->count - i - 1};
        words->count = i;
        return after;
    }
    return (words_t){0};
}

/* A keyword with nothing after it must not turn a trade into a gift, or a secret into news. */
static status_t check_last_word(const verb_use_t *use, const char *keyword) {
    if (strcasecmp(use->words.at[use->words.count - 1], keyword) != 0) return STATUS_OK;
    return problem_set(use->problem, STATUS_INVALID_ARGUMENT, "Something must follow `%s`.",
                       keyword);
}

static status_t fill_offer(verb_use_t *use) {
    TRY(check_last_word(use, "for"));
    Hap__V1__OfferTradeRequest *request = use->request;
    words_t give = {use->words.at + 1, use->words.count - 1};
    request->to = use->words.at[0];
    request->take = items_read(use->arena, cut_at(&give, "for"));
    request->give = items_read(use->arena, give);
    return STATUS_OK;
}

static status_t report_offer(verb_use_t *use) {
    const Hap__V1__Offer *offer = ((Hap__V1__OfferTradeResponse *)use->reply)->offer;
    if (offer && !use->session->is_watching) show_offer(use->arena, offer, use->session->view);
    return STATUS_OK;
}

/* The id may be left out while there is just one offer to answer. */
static status_t fill_offer_id(verb_use_t *use) {
    const Hap__V1__View *view = use->session->view;
    char **id = message_field(use->request, "offer_id");
    if (use->words.count) {
        *id = use->words.at[0];
        return STATUS_OK;
    }
    size_t count = 0;
    for (size_t i = 0; view->you && i < view->n_offers; i++) {
        const Hap__V1__Offer *offer = view->offers[i];
        if (!offer->trade || strcmp(offer->trade->to, view->you->name) != 0) continue;
        *id = offer->id;
        count++;
    }
    if (count == 1) return STATUS_OK;
    return problem_set(use->problem, STATUS_FAILED_PRECONDITION, "%s",
                       count ? "Say which offer: `view` lists them." : "No offer to you is open.");
}

static status_t report_accept(verb_use_t *use) {
    const Hap__V1__Trade *trade = ((Hap__V1__AcceptTradeResponse *)use->reply)->trade;
    if (trade && trade->give && trade->give->n_cards) {
        print_line(STYLE_PLAIN, "Arriving in the next update: %s",
                   cards_text(use->arena, trade->give->cards, trade->give->n_cards));
    }
    return STATUS_OK;
}

static status_t fill_show(verb_use_t *use) {
    TRY(check_last_word(use, "to"));
    Hap__V1__ShowCardsRequest *request = use->request;
    request->to = words_joined(use->arena, cut_at(&use->words, "to"), 0);
    words_t cards = words_split_commas(use->arena, use->words);
    request->cards = cards.at;
    request->n_cards = cards.count;
    return STATUS_OK;
}

static status_t report_show(verb_use_t *use) {
    if (use->session->is_watching) return STATUS_OK;
    print_line(STYLE_PLAIN, "Shown. `hap picture %u FILE` saves them as a picture.",
               ((Hap__V1__ShowCardsResponse *)use->reply)->seq);
    return STATUS_OK;
}

static status_t fill_say(verb_use_t *use) {
    ((Hap__V1__SendChatRequest *)use->request)->text = words_joined(use->arena, use->words, 0);
    return STATUS_OK;
}

static status_t fill_tell(verb_use_t *use) {
    Hap__V1__SendChatRequest *request = use->request;
    request->to = use->words.at[0];
    request->text = words_joined(use->arena, use->words, 1);
    if (!notation_is_blank(request->to)) return STATUS_OK;
    return problem_set(use->problem, STATUS_INVALID_ARGUMENT, "Name the player to tell.");
}

static status_t fill_mute(verb_use_t *use) {
    ((Hap__V1__MuteRequest *)use->request)->player = words_joined(use->arena, use->words, 0);
    return STATUS_OK;
}

static status_t fill_unmute(verb_use_t *use) {
    ((Hap__V1__MuteRequest *)use->request)->unmute = true;
    return fill_mute(use);
}

const verb_t deal_verbs[] = {
    {"offer", "PLAYER ITEMS [for ITEMS]", "Offer a trade, or without `for` a gift",
     "HuntService/OfferTrade", NULL, 2, WORDS_ANY, .fill = fill_offer, .report = report_offer,
     .more = "Items are Hap Cards (SRB), move cards (2), cardinal cards (NE), powers (card-1) and\n"
             "`tome`. Put a name with spaces in double quotes.\n\n"
             "  offer bob SRB 2 for TGW"},
    {"accept", "[OFFER]", "Accept an offer", "HuntService/AcceptTrade", "The trade is made.", 0, 1,
     .fill = fill_offer_id, .report = report_accept},
    {"decline", "[OFFER]", "Decline an offer", "HuntService/DeclineTrade", "It is declined.", 0, 1,
     .fill = fill_offer_id},
    {"show", "CARD... [to PLAYER]", "Show Hap Cards, vouched for by the server",
     "HuntService/ShowCards", NULL, 1, WORDS_ANY, .fill = fill_show, .report = report_show},
    {"say", "TEXT", "Write to the table", "TableService/SendChat", "Sent.", 1, WORDS_ANY, 1,
     .fill = fill_say},
    {"tell", "PLAYER TEXT", "Write to one player in private", "TableService/SendChat", "Sent.", 2,
     WORDS_ANY, 2, .fill = fill_tell},
    {"mute", "PLAYER", "Stop a player's messages to you", "TableService/Mute", "Muted.", 1,
     WORDS_ANY, .fill = fill_mute},
    {"unmute", "PLAYER", "Get them again", "TableService/Mute", "No longer muted.", 1, WORDS_ANY,
     .fill = fill_unmute},
    {0},
};
