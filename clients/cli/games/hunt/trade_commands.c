/* The commands for trading and for showing cards. */
#include <strings.h>

#include "clients/cli/games/hunt/hunt.h"
#include "clients/cli/games/hunt/spellings.h"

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

/* A line that stops after `for` or `to` is refused. Otherwise an unfinished trade would be sent as
 * a gift, and cards meant for one player would be shown to all. */
static status_t check_last_word(const command_run_t *run, const char *keyword) {
    if (strcasecmp(run->words.at[run->words.count - 1], keyword) != 0) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Something must follow `%s`.",
                       keyword);
}

static const char *spell_item(arena_t *arena, const char *text) {
    const char *card = spell_card(arena, text);
    return card ? card : spell_power(arena, text);
}

status_t read_items(command_run_t *run, words_t words, Hap__V1__Items **items) {
    words_t parts = words_split(run->arena, words, ", ");
    for (size_t i = 0; i + 1 < parts.count; i++) {
        word_t word = notation_word(parts.at[i]);
        uint32_t number;
        bool is_kind = strcmp(word.text, "card") == 0 || strcmp(word.text, "movement") == 0;
        bool ends_name =
            i && spell_power(run->arena, list_text(run->arena, parts.at + i - 1, 2, " "));
        bool is_power = i && strcasecmp(parts.at[i - 1], "power") == 0;
        if (!is_kind || ends_name || is_power || !word_number(parts.at[i + 1], &number)) continue;
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                           "\"%s %u\" could be a move card or a power. Write %u or %s-%u.",
                           word.text, number, number, word.text, number);
    }
    *items = items_read(run->arena, spell_words(run->arena, spell_item, words));
    return STATUS_OK;
}

static status_t fill_offer(command_run_t *run) {
    TRY(check_last_word(run, "for"));
    Hap__V1__OfferTradeRequest *request = run->request;
    words_t give = {run->words.at + 1, run->words.count - 1};
    request->to = run->words.at[0];
    TRY(read_items(run, cut_at(&give, "for"), &request->take));
    return read_items(run, give, &request->give);
}

static status_t print_offer_reply(command_run_t *run) {
    const Hap__V1__Offer *offer = ((Hap__V1__OfferTradeResponse *)run->reply)->offer;
    if (offer && !run->in_repl) show_offer(run->arena, offer, run->view);
    return STATUS_OK;
}

/* The id may be left out while there is just one offer to answer. */
static status_t fill_offer_id(command_run_t *run) {
    const Hap__V1__View *view = run->view;
    char **id = message_field(run->request, "offer_id");
    if (run->words.count) {
        *id = run->words.at[0];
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
    return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "%s",
                       count ? "Say which offer: `view` lists them." : "No offer to you is open.");
}

static status_t print_accept_reply(command_run_t *run) {
    const Hap__V1__Trade *trade = ((Hap__V1__AcceptTradeResponse *)run->reply)->trade;
    if (trade && trade->give && trade->give->n_cards) {
        print_line(STYLE_PLAIN, "Arriving in the next update: %s",
                   cards_text(run->arena, trade->give->cards, trade->give->n_cards));
    }
    return STATUS_OK;
}

static status_t fill_show(command_run_t *run) {
    TRY(check_last_word(run, "to"));
    Hap__V1__ShowCardsRequest *request = run->request;
    request->to = words_joined(run->arena, cut_at(&run->words, "to"), 0);
    words_t cards = spell_words(run->arena, spell_card, run->words);
    request->cards = cards.at;
    request->n_cards = cards.count;
    return STATUS_OK;
}

static status_t print_show_reply(command_run_t *run) {
    if (run->in_repl) return STATUS_OK;
    print_line(STYLE_PLAIN, "Shown. `hap picture %u FILE` saves them as a picture.",
               ((Hap__V1__ShowCardsResponse *)run->reply)->seq);
    return STATUS_OK;
}

const cli_command_t hunt_trade_commands[] = {
    {"offer", "PLAYER ITEMS [for ITEMS]", "Offer a trade, or without `for` a gift",
     "HuntService/OfferTrade", NULL, 2, WORDS_ANY, .names_player = true, .fill = fill_offer,
     .print = print_offer_reply,
     .more = "Items are Hap Cards (SRB), move cards (2), cardinal cards (NE), powers (card-1) and\n"
             "`tome`. Put a name with spaces in double quotes.\n\n"
             "  offer bob SRB 2 for TGW"},
    {"accept", "[OFFER]", "Accept an offer", "HuntService/AcceptTrade", "The trade is made.", 0, 1,
     .fill = fill_offer_id, .print = print_accept_reply},
    {"decline", "[OFFER]", "Decline an offer", "HuntService/DeclineTrade", "It is declined.", 0, 1,
     .fill = fill_offer_id},
    {"show", "CARD... [to PLAYER]", "Show Hap Cards, vouched for by the server",
     "HuntService/ShowCards", NULL, 1, WORDS_ANY, .fill = fill_show, .print = print_show_reply},
    {0},
};
