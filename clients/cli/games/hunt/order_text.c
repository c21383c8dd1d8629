#include "clients/cli/games/hunt/order_text.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "clients/cli/games/hunt/spellings.h"
#include "common/base/memory.h"
#include "common/base/message.h"

typedef enum { EXTRA_SWITCH, EXTRA_TEXT, EXTRA_NUMBER, EXTRA_CARDS } extra_kind_t;

typedef struct {
    order_part_t part;
    extra_kind_t kind;
    size_t offset;
} extra_t;

#define EXTRA(part, kind, field)                                                                   \
    { part, kind, offsetof(Hap__V1__Order, field) }
static const extra_t extras[] = {
    EXTRA(ORDER_KEEP_MOVES, EXTRA_SWITCH, keep_moves),
    EXTRA(ORDER_SQUARE, EXTRA_TEXT, square),
    EXTRA(ORDER_TRANSFORM_FROM, EXTRA_TEXT, transform_from),
    EXTRA(ORDER_TRANSFORM_TO, EXTRA_TEXT, transform_to),
    EXTRA(ORDER_SHUFFLE, EXTRA_CARDS, shuffle),
    EXTRA(ORDER_TAKE_MOVE, EXTRA_NUMBER, take_move),
    EXTRA(ORDER_BONUS_MOVE, EXTRA_NUMBER, bonus_move),
    EXTRA(ORDER_BONUS_CARD, EXTRA_TEXT, bonus_card),
    EXTRA(ORDER_DISABLE, EXTRA_TEXT, disable),
    EXTRA(ORDER_ATTACK, EXTRA_TEXT, attack),
    EXTRA(ORDER_TAKE_POWER, EXTRA_TEXT, take_power),
    EXTRA(ORDER_CHOSEN_CARD, EXTRA_TEXT, chosen_card),
};

/* Finds the extra that the word names before any `=`, ignoring case, dashes and underscores. */
static const extra_t *find_extra(const char *word) {
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const char *name = order_part_name(extras[i].part);
        const char *at = word;
        for (; *name && tolower((unsigned char)*at) == tolower(*name); name++) {
            at += 1 + (at[1] == '-' || at[1] == '_');
        }
        if (!*name && (!*at || *at == '=')) return &extras[i];
    }
    return NULL;
}

/* The notation for an extra's value, such as `bonus-3` for "Bonus Power 3". */
static char *spelt_value(arena_t *arena, const char *name, char *value) {
    const spelling_t *row = hunt_spellings;
    while (row->field && strcmp(row->field, name) != 0) row++;
    return row->field ? spell_or_keep(arena, row->spell, value) : value;
}

static status_t set_extra(arena_t *arena, Hap__V1__Order *order, const extra_t *extra, char *value,
                          problem_t *problem) {
    void *field = (char *)order + extra->offset;
    const char *name = order_part_name(extra->part);
    if (extra->kind == EXTRA_SWITCH ? value != NULL : !value || !*value) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "Write `%s%s`, or `no-%s` to remove it.", name,
                           extra->kind == EXTRA_SWITCH ? "" : "=VALUE", name);
    }
    if (extra->kind == EXTRA_SWITCH) *(protobuf_c_boolean *)field = true;
    if (extra->kind == EXTRA_TEXT) *(char **)field = spelt_value(arena, name, value);
    if (extra->kind == EXTRA_CARDS) {
        words_t cards = words_split(arena, (words_t){&value, 1}, ", ");
        order->shuffle = cards.at;
        order->n_shuffle = cards.count;
    }
    if (extra->kind == EXTRA_NUMBER && (!word_number(value, field) || *(uint32_t *)field == 0)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s takes a move card, such as %s=2.",
                           name, name);
    }
    return STATUS_OK;
}

/* The extra as it is typed, or NULL if the order lacks it. */
static char *extra_text(arena_t *arena, const Hap__V1__Order *order, const extra_t *extra) {
    const void *field = (const char *)order + extra->offset;
    char *name = order_part_name(extra->part);
    const char *value = "";
    if (extra->kind == EXTRA_SWITCH) return *(const protobuf_c_boolean *)field ? name : NULL;
    if (extra->kind == EXTRA_TEXT) value = *(char *const *)field;
    if (extra->kind == EXTRA_NUMBER && *(const uint32_t *)field) {
        value = numbers_text(arena, field, 1, "");
    }
    if (extra->kind == EXTRA_CARDS && order->n_shuffle) {
        value = list_text(arena, order->shuffle, order->n_shuffle, ",");
    }
    return *value ? arena_printf(arena, "%s=%s", name, value) : NULL;
}

static void set_move(Hap__V1__Order *order, const Hap__V1__LegalMove *move) {
    order->direction = move->direction;
    order->moves = move->moves;
    order->n_moves = move->n_moves;
    order->distance = move->distance;
}

static status_t read_listed(const Hap__V1__Player *you, uint32_t number, Hap__V1__Order *order,
                            problem_t *problem) {
    if (number >= 1 && number <= you->n_legal_moves) {
        set_move(order, you->legal_moves[number - 1]);
        return STATUS_OK;
    }
    if (!you->n_legal_moves) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION, "You have no move to choose now.");
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "Your moves are numbered 1 to %zu.",
                       you->n_legal_moves);
}

/* Splits a direction and a number that were typed as one word: `N1`, `1N` or `north1`. */
static bool split_joined(const char *word, word_t *direction, word_t *number) {
    size_t size = strlen(word);
    bool is_number_first = isdigit((unsigned char)*word);
    size_t cut = (is_number_first ? strspn : strcspn)(word, "0123456789");
    if (size >= WORD_SIZE) return false;
    *direction = *number = (word_t){0};
    memcpy((is_number_first ? number : direction)->text, word, cut);
    memcpy((is_number_first ? direction : number)->text, word + cut, size - cut);
    return word_number(number->text, &(uint32_t){0}) &&
           direction_parse(direction->text, &(direction_t){0}, NULL) == STATUS_OK;
}

static words_t move_words(arena_t *arena, words_t words) {
    words_t split = {0};
    for (size_t i = 0; i < words.count; i++) {
        word_t direction;
        word_t number;
        bool is_joined = split_joined(words.at[i], &direction, &number);
        words_push(arena, &split, is_joined ? arena_string(arena, direction.text) : words.at[i]);
        if (is_joined) words_push(arena, &split, arena_string(arena, number.text));
    }
    return split;
}

/* The listed move that a square's name also spells, as E2 spells east with the move card 2. */
static const Hap__V1__LegalMove *move_spelt_as(const Hap__V1__Player *you, const char *name) {
    for (size_t i = 0; name[0] == 'E' && i < you->n_legal_moves; i++) {
        const Hap__V1__LegalMove *move = you->legal_moves[i];
        if (strcmp(move->direction, "E") == 0 && move->n_moves == 1 &&
            move->moves[0] == (uint32_t)(name[1] - '0'))
            return move;
    }
    return NULL;
}

/* A square that can be reached is always meant, since programs give the `to` of a listed move. */
static status_t read_square(arena_t *arena, const Hap__V1__Player *you, const char *name,
                            bool follows_to, typed_order_t *typed, problem_t *problem) {
    const Hap__V1__LegalMove *east = follows_to ? NULL : move_spelt_as(you, name);
    for (size_t i = 0; i < you->n_legal_moves; i++) {
        if (strcmp(you->legal_moves[i]->to, name) != 0) continue;
        set_move(typed->order, you->legal_moves[i]);
        if (!east || strcmp(east->to, name) == 0) return STATUS_OK;
        typed->caution = arena_printf(arena,
                                      "%s is read as the square %s. For east with the move card "
                                      "%c, which ends on %s, leave a space: `E %c`.",
                                      name, name, name[1], east->to, name[1]);
        return STATUS_OK;
    }
    if (east) {
        set_move(typed->order, east);
        return STATUS_OK;
    }
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "No move of yours ends on the square %s. For a direction and a move card, "
                       "leave a space: `E 2`.",
                       name);
}

static status_t read_move(arena_t *arena, const Hap__V1__Player *you, words_t words, bool has_list,
                          typed_order_t *typed, problem_t *problem) {
    Hap__V1__Order *order = typed->order;
    uint32_t number;
    square_t square;
    direction_t direction;
    words = words_split(arena, words, "+, ");
    if (words.count == 0) return STATUS_OK;
    bool follows_to = words.count == 2 && strcasecmp(words.at[0], "to") == 0;
    if (follows_to) words = (words_t){words.at + 1, 1};
    if (words.count == 1) {
        order->stay = strcasecmp(words.at[0], "stay") == 0;
        if (order->stay) return STATUS_OK;
        if (word_number(words.at[0], &number)) {
            if (has_list) return read_listed(you, number, order, problem);
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "a number alone is no move. Give its direction too, as in `N %u`.",
                               number);
        }
        if (square_parse(words.at[0], &square, NULL) == STATUS_OK) {
            return read_square(arena, you, square_name(square), follows_to, typed, problem);
        }
    }
    words = move_words(arena, words);
    bool is_free = false;
    for (size_t i = 0; i < words.count; i++) {
        char *word = words.at[i];
        if (strcasecmp(word, "free") == 0) {
            is_free = true;
        } else if (word_number(word, &number) && is_free && !order->distance) {
            order->distance = number;
        } else if (word_number(word, &number)) {
            ARENA_PUSH(arena, order, moves, number);
        } else if (!*order->direction && direction_parse(word, &direction, NULL) == STATUS_OK) {
            order->direction = direction_name(direction);
        } else {
            return problem_set(
                problem, STATUS_INVALID_ARGUMENT,
                "\"%.40s\" is no part of an order. Give %sa direction "
                "and a move card (`E 2`), a square (`C4`) or `stay`; then any extras "
                "(`attack=NAME`).",
                word, has_list ? "a move's number, " : "");
        }
    }
    return STATUS_OK;
}

status_t order_parse(arena_t *arena, const Hap__V1__Player *you, words_t words, bool has_list,
                     typed_order_t *typed, problem_t *problem) {
    *typed = (typed_order_t){.order = MESSAGE_NEW(arena, hap__v1__order)};
    words_t move = {ARENA_ARRAY(arena, char *, words.count + 1), 0};
    for (size_t i = 0; i < words.count; i++) {
        char *word = words.at[i];
        const extra_t *extra = find_extra(word);
        const extra_t *unwanted = strncasecmp(word, "no-", 3) == 0 ? find_extra(word + 3) : NULL;
        char *equals = strchr(word, '=');
        if (extra) {
            TRY(set_extra(arena, typed->order, extra, equals ? equals + 1 : NULL, problem));
        } else if (unwanted || strcasecmp(word, "no-move") == 0) {
            ARENA_PUSH(arena, typed, cleared, unwanted ? order_part_name(unwanted->part) : "move");
        } else if (equals) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "There is no extra \"%.*s\". `view` lists those that you have.",
                               (int)(equals - word), word);
        } else if (strcasecmp(word, "wait") == 0) {
            typed->wait = true;
        } else {
            move.at[move.count++] = word;
        }
    }
    return read_move(arena, you, move, has_list, typed, problem);
}

status_t order_read(arena_t *arena, const Hap__V1__View *view, words_t words, typed_order_t *typed,
                    problem_t *problem) {
    const Hap__V1__Player *you = view->you ? view->you : MESSAGE_NEW(arena, hap__v1__player);
    TRY(order_parse(arena, you, words, true, typed, problem));
    if (typed->caution && problem) fprintf(stderr, "%s\n", typed->caution);
    return STATUS_OK;
}

bool order_begins_with(const char *word) {
    square_t square;
    direction_t direction;
    return isdigit((unsigned char)*word) || strchr(word, '=') || find_extra(word) ||
           strncasecmp(word, "no-", 3) == 0 || strcasecmp(word, "stay") == 0 ||
           strcasecmp(word, "to") == 0 || square_parse(word, &square, NULL) == STATUS_OK ||
           direction_parse(word, &direction, NULL) == STATUS_OK ||
           split_joined(word, &(word_t){0}, &(word_t){0});
}

bool order_has_move(const Hap__V1__Order *order) {
    return *order->direction || order->n_moves || order->distance || order->stay;
}

void order_keep_extras(arena_t *arena, typed_order_t *typed, const Hap__V1__Order *stored) {
    for (const extra_t *extra = extras; stored && extra < extras + COUNT_OF(extras); extra++) {
        if (extra_text(arena, typed->order, extra)) continue;
        if (has_text(typed->cleared, typed->n_cleared, order_part_name(extra->part))) continue;
        bool is_pointer = extra->kind == EXTRA_TEXT || extra->kind == EXTRA_CARDS;
        memcpy((char *)typed->order + extra->offset, (const char *)stored + extra->offset,
               is_pointer ? sizeof(void *) : sizeof(uint32_t));
        if (extra->kind == EXTRA_CARDS) typed->order->n_shuffle = stored->n_shuffle;
    }
}

char *order_text(arena_t *arena, const Hap__V1__Order *order) {
    char *parts[COUNT_OF(extras) + 4];
    size_t count = 0;
    if (order->stay) parts[count++] = "stay";
    if (*order->direction) parts[count++] = order->direction;
    if (order->n_moves) parts[count++] = numbers_text(arena, order->moves, order->n_moves, "+");
    if (order->distance) parts[count++] = arena_printf(arena, "free %u", order->distance);
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        char *text = extra_text(arena, order, &extras[i]);
        if (text) parts[count++] = text;
    }
    return list_text(arena, parts, count, " ");
}

bool power_read(const char *word, power_t *power) {
    if (power_parse(word, power, NULL) == STATUS_OK) return true;
    arena_t arena = {0};
    size_t count;
    Hap__V1__PowerInfo **powers = power_infos(&arena, &count);
    uint32_t number = 0;
    if (!word_number(word, &number)) {
        for (uint32_t i = 0; i < count; i++) {
            if (strcasecmp(word, powers[i]->title) == 0) number = i + 1;
        }
    }
    arena_fini(&arena);
    *power = (power_t)(number - 1);
    return number >= 1 && number <= count;
}

Hap__V1__Items *items_read(arena_t *arena, words_t words) {
    Hap__V1__Items *items = MESSAGE_NEW(arena, hap__v1__items);
    words = words_split(arena, words, ", ");
    for (size_t i = 0; i < words.count; i++) {
        char *word = words.at[i];
        uint32_t number;
        cardinal_t cardinal;
        power_t power;
        if (word_number(word, &number)) {
            ARENA_PUSH(arena, items, moves, number);
        } else if (cardinal_parse(word, &cardinal, NULL) == STATUS_OK) {
            ARENA_PUSH(arena, items, cardinals, word);
        } else if (power_parse(word, &power, NULL) == STATUS_OK) {
            ARENA_PUSH(arena, items, powers, word);
        } else if (strcasecmp(word, "tome") == 0) {
            items->tome = true;
        } else if (strcasecmp(word, "move") != 0 && strcasecmp(word, "cardinal") != 0) {
            ARENA_PUSH(arena, items, cards, word);
        }
    }
    return items;
}
