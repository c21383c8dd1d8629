#include "clients/cli/files/spelling.h"

#include <ctype.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"

/* The longest name is one such as "a red square on a black background". */
enum { NAME_WORDS_MAX = 7 };

char *spell_or_keep(arena_t *arena, spell_fn *spell, const char *text) {
    const char *spelt = spell(arena, text);
    return (char *)(spelt ? spelt : text);
}

static void spell_run(arena_t *arena, spell_fn *spell, words_t run, words_t *things) {
    for (size_t first = 0, count; first < run.count; first += count) {
        count = run.count - first < NAME_WORDS_MAX ? run.count - first : NAME_WORDS_MAX;
        const char *spelt;
        while (!(spelt = spell(arena, list_text(arena, run.at + first, count, " "))) && count > 1)
            count--;
        words_push(arena, things, spelt ? spelt : run.at[first]);
    }
}

words_t spell_words(arena_t *arena, spell_fn *spell, words_t words) {
    char *line = words_joined(arena, words, 0);
    words_t runs = words_split(arena, (words_t){&line, 1}, ",;");
    words_t things = {0};
    for (size_t i = 0; i < runs.count; i++)
        spell_run(arena, spell, words_split(arena, (words_t){runs.at + i, 1}, " "), &things);
    return things;
}

/* Word processors put in the no-break space, and the dashes and quotes from U+2000 to U+206F. */
static bool is_punctuation(uint32_t character) {
    if (character < 0x80) return !isalnum((int)character);
    return character == 0xa0 || character == 0x3000 || (character >= 0x2000 && character <= 0x206f);
}

/* The text's words in lower case, split at spaces and punctuation. */
static words_t plain_words(arena_t *arena, const char *text) {
    char *plain = arena_string(arena, text);
    for (size_t at = 0, end = strlen(plain), size; at < end; at += size ? size : 1) {
        uint32_t character = 0;
        size = utf8_decode(plain + at, end - at, &character);
        if (is_punctuation(character)) memset(plain + at, ' ', size);
        plain[at] = (char)tolower((unsigned char)plain[at]);
    }
    return words_split(arena, (words_t){&plain, 1}, " ");
}

char *spelling_letters(arena_t *arena, const char *text) {
    words_t words = plain_words(arena, text);
    return words.count ? list_text(arena, words.at, words.count, "") : "";
}

card_t spelling_face(arena_t *arena, const char *text, const char *const shapes[3]) {
    static char *const fillers[] = {"a", "on", "with", "background"};
    words_t words = plain_words(arena, text);
    char *names[3];
    size_t count = 0;
    for (size_t i = 0; i < words.count; i++) {
        if (has_text(fillers, COUNT_OF(fillers), words.at[i])) continue;
        if (count == COUNT_OF(names)) return CARD_NONE;
        names[count++] = words.at[i];
    }
    /* No word is of two kinds, so at most one of the six orders is a face. */
    card_t face = CARD_NONE;
    for (size_t order = 0; count == COUNT_OF(names) && order < 6 && face == CARD_NONE; order++) {
        size_t shape = order / 2, colour = (shape + 1 + order % 2) % 3;
        face = face_from_words(
            arena_printf(arena, "%s-%s-%s", names[shape], names[colour], names[3 - shape - colour]),
            shapes);
    }
    return face;
}
