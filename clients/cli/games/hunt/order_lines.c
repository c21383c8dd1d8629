#include "clients/cli/games/hunt/order_lines.h"

#include "clients/cli/games/hunt/spellings.h"
#include "clients/cli/mail/scan.h"
#include "common/base/message.h"
#include "common/base/names.h"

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

Hap__V1__Trade *line_read_trade(arena_t *arena, const hunt_t *game, unsigned seat,
                                const char *text) {
    if (!scan_word(&text, "trade|trades")) return NULL;
    words_t words = words_after(arena, text, "with");
    Hap__V1__Trade *trade = MESSAGE_NEW(arena, hap__v1__trade);
    trade->from = (char *)game->players[seat].name;
    if (words.count == 0) return trade;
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
    TRY(order_parse(arena, hunt_view(game, seat, NULL, arena),
                    words_after(arena, text, "order|amend"), typed, problem));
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
