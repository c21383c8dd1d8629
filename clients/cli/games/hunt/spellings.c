#include "clients/cli/games/hunt/spellings.h"

#include "common/games/hunt/powers/definition.h"
#include "common/games/hunt/rules/hunt.h"

const char *spell_card(arena_t *arena, const char *text) {
    static const char *const shapes[] = {"triangle", "square", "circle"};
    if (card_parse(text, &(card_t){0}, NULL) == STATUS_OK) return text;
    card_t face = spelling_face(arena, text, shapes);
    if (face == CARD_NONE) return NULL;
    return arena_printf(arena, "%s%s", card_name(face), strchr(text, '*') ? "*" : "");
}

/* Whether `letters` is the id, such as "bonus-3", with or without "power" in any place. */
static bool is_id(const char *letters, const char *id) {
    for (bool has_power = false; *letters || *id;) {
        if (*id == '-') id++;
        if (!has_power && strncmp(letters, "power", strlen("power")) == 0) {
            has_power = true;
            letters += strlen("power");
        } else if (*letters++ != *id++) {
            return false;
        }
    }
    return true;
}

const char *spell_power(arena_t *arena, const char *text) {
    if (power_parse(text, &(power_t){0}, NULL) == STATUS_OK) return text;
    const char *letters = spelling_letters(arena, text);
    const char *found = NULL;
    arena_t titles = {0};
    for (power_set_t rest = powers_all(); rest && !found;) {
        const power_def_t *power = power_def(powers_pop(&rest));
        const char *title = spelling_letters(&titles, phrase_text(&titles, power->title, NULL));
        if (is_id(letters, power->id) || strcmp(letters, title) == 0) found = power->id;
    }
    arena_fini(&titles);
    return found;
}

/* Reads a cardinal card's two directions in either order: "east/north". */
static const char *spell_cardinal(arena_t *arena, const char *text) {
    cardinal_t cardinal;
    if (cardinal_parse(text, &cardinal, NULL) == STATUS_OK) return text;
    word_t word = notation_word(spelling_letters(arena, text));
    for (int cut = 0; word.text[cut]; cut++) {
        char *turned = arena_printf(arena, "%s%.*s", word.text + cut, cut, word.text);
        if (cardinal_parse(turned, &cardinal, NULL) == STATUS_OK) return cardinal_name(cardinal);
    }
    return NULL;
}

const spelling_t hunt_spellings[] = {
    {"card", spell_card},
    {"cards", spell_card},
    {"arrivingCards", spell_card},
    {"bonusCard", spell_card},
    {"chosenCard", spell_card},
    {"lastHapCards", spell_card},
    {"shuffle", spell_card},
    {"square", spell_card},
    {"transformFrom", spell_card},
    {"transformTo", spell_card},
    {"power", spell_power},
    {"powers", spell_power},
    {"barredPicks", spell_power},
    {"disable", spell_power},
    {"picks", spell_power},
    {"spoiled", spell_power},
    {"takePower", spell_power},
    {"cardinals", spell_cardinal},
    {0},
};
