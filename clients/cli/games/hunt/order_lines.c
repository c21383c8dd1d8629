#include "clients/cli/games/hunt/order_lines.h"

#include "clients/cli/games/hunt/spellings.h"
#include "clients/cli/mail/scan.h"
#include "clients/cli/mail/titles.h"
#include "common/base/message.h"
#include "common/base/names.h"

enum { NAME_WORDS_MAX = 16 };

size_t hunt_names(const hunt_t *game, char *names[HUNT_PLAYERS_MAX]) {
    for (unsigned seat = 0; seat < game->player_count; seat++)
        names[seat] = (char *)game->players[seat].name;
    return game->player_count;
}

char *hunt_name_meant(const hunt_t *game, char *typed) {
    char *names[HUNT_PLAYERS_MAX];
    unsigned seat;
    size_t count = hunt_names(game, names);
    return name_find(names, count, "", typed, &seat, NULL) == STATUS_OK ? names[seat] : typed;
}

/* The line's words, after the name of a command if it begins with one of `commands`. */
static words_t words_after(arena_t *arena, const char *text, const char *commands) {
    char *line = trimmed(arena, text, strlen(text), " .!");
    for (char *at = line; (at = strpbrk(at, "\t\n"));) *at = ' ';
    const char *at = line;
    if (scan_word(&at, "hap")) scan_any(&at, " ");
    if (!scan_word(&at, commands)) at = line;
    scan_any(&at, " :");
    return words_read(arena, at, 0);
}

static bool is_player(const hunt_t *game, const char *typed) {
    char *names[HUNT_PLAYERS_MAX];
    size_t count = hunt_names(game, names);
    return name_find(names, count, "", typed, &(unsigned){0}, NULL) == STATUS_OK;
}

/* Makes one word of the longest player's name that begins `offset` bytes into word `first`. */
static void join_name(arena_t *arena, const hunt_t *game, words_t *words, size_t first,
                      size_t offset) {
    char **at = words->at + first;
    size_t left = words->count - first;
    for (size_t count = left < NAME_WORDS_MAX ? left : NAME_WORDS_MAX; count > 1; count--) {
        char *joined = list_text(arena, at, count, " ");
        joined = trimmed(arena, joined, strlen(joined), ":,");
        if (!is_player(game, joined + offset)) continue;
        *at = joined;
        memmove(at + 1, at + count, (left - count) * sizeof *at);
        words->count -= count - 1;
        return;
    }
}

Hap__V1__Trade *line_read_trade(arena_t *arena, const hunt_t *game, unsigned seat, const char *text,
                                char **caution) {
    if (!scan_word(&text, "trade|trades")) return NULL;
    words_t words = words_after(arena, text, "with");
    Hap__V1__Trade *trade = MESSAGE_NEW(arena, hap__v1__trade);
    trade->from = (char *)game->players[seat].name;
    if (words.count == 0) return trade;
    const char *first = words.at[0];
    bool number_follows = words.count > 1 && word_number(words.at[1], &(uint32_t){0});
    if (!strchr(text, '"')) join_name(arena, game, &words, 0, 0);
    if (words.at[0] != first && number_follows && is_player(game, first)) {
        *caution =
            arena_printf(arena, "the trade is taken to be with %s, not %s. Put the name in quotes.",
                         words.at[0], first);
    }
    trade->to = trimmed(arena, words.at[0], strlen(words.at[0]), ":,");
    size_t end = 1;
    while (end < words.count && strcasecmp(words.at[end], "for") != 0) end++;
    /* A line that stops at `for` keeps the word, and so is refused and not taken for a gift. */
    if (end + 1 >= words.count) end = words.count;
    trade->give = items_read(arena, (words_t){words.at + 1, end - 1});
    if (end < words.count)
        trade->take = items_read(arena, (words_t){words.at + end + 1, words.count - end - 1});
    return trade;
}

static void read_picks(arena_t *arena, const char *text, Hap__V1__Order *order) {
    words_t picks = spell_words(arena, spell_power, words_after(arena, text, "pick|picks"));
    for (size_t i = 0; i < picks.count; i++) {
        power_t power;
        ARENA_PUSH(arena, order, picks,
                   power_read(picks.at[i], &power) ? power_name(power) : picks.at[i]);
    }
}

static void read_start(arena_t *arena, const char *text, Hap__V1__Order *order) {
    words_t words = words_after(arena, text, "start");
    if (words.count) order->start = words.at[0];
    order->chosen_card = spell_or_keep(arena, spell_card, words_joined(arena, words, 1));
}

status_t line_read_order(arena_t *arena, const hunt_t *game, unsigned seat, const char *text,
                         const Hap__V1__Order *earlier, typed_order_t *typed, problem_t *problem) {
    if (has_no_words(text)) return problem_set(problem, STATUS_INVALID_ARGUMENT, "it is empty");
    if (game->phase == HUNT_DRAFT || game->phase == HUNT_PLACEMENT) {
        *typed = (typed_order_t){MESSAGE_NEW(arena, hap__v1__order)};
        (game->phase == HUNT_DRAFT ? read_picks : read_start)(arena, text, typed->order);
        return STATUS_OK;
    }
    words_t words = words_after(arena, text, "order|amend");
    for (size_t i = 0; i < words.count && !strchr(text, '"'); i++) {
        const char *name = words.at[i];
        if (scan_text(&name, "attack=")) join_name(arena, game, &words, i, strlen("attack="));
    }
    TRY(order_parse(arena, hunt_view(game, seat, NULL, arena), words, false, typed, problem));
    order_keep_extras(arena, typed, earlier);
    Hap__V1__Order *order = typed->order;
    if (!earlier || order_has_move(order) || has_text(typed->cleared, typed->n_cleared, "move"))
        return STATUS_OK;
    order->direction = earlier->direction;
    order->moves = earlier->moves;
    order->n_moves = earlier->n_moves;
    order->distance = earlier->distance;
    order->stay = earlier->stay;
    return STATUS_OK;
}

bool line_reads_as_mail(const mail_t *mail, const char *text) {
    if (mail_known_name(mail, text)) return true;
    if (scan_word(&text, "trade|trades|pick|picks|start|order|amend")) return *text != '\0';
    arena_t arena = {0};
    words_t words = words_split(&arena, words_after(&arena, text, "to"), ",+");
    bool reads = words.count > 0;
    /* A name with spaces may follow an extra, so the first extra settles it. */
    for (size_t i = 0; reads && i < words.count && !strchr(words.at[i], '='); i++) {
        const char *word = words.at[i];
        reads = order_begins_with(word) || power_parse(word, &(power_t){0}, NULL) == STATUS_OK ||
                card_parse(word, &(card_t){0}, NULL) == STATUS_OK;
    }
    arena_fini(&arena);
    return reads;
}

/* "Square" is left out, since a host more likely means where the move ends. */
const char *extra_titled(arena_t *arena, const char *title) {
    unsigned part =
        order_part_named(spelling_letters(arena, title)) & ~(ORDER_MOVE_PARTS | ORDER_SQUARE);
    column_kind_t kind = title_kind(arena, title);
    bool asks_whom = kind == COLUMN_OTHER || kind == COLUMN_NAME || kind == COLUMN_ROUND;
    if (!part && asks_whom && title_has(title, "attack")) part = ORDER_ATTACK;
    return part ? order_part_name(part) : NULL;
}
