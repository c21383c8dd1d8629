#include "common/base/names.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/ucol.h>
#include <unicode/unorm2.h>
#include <unicode/uspoof.h>
#include <unicode/ustring.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/base/utf8.h"

enum {
    TYPED_BYTES_MAX = 512,
    /* Normalising can turn one character of three bytes into eighteen. */
    UNITS_MAX = 6 * TYPED_BYTES_MAX,
    MARKS_MAX = 5, /* On one letter. More would spill over the lines around it. */
    FLAG_TAGS_MAX = 7,
    VIRAMA_CLASS = 9,

    DOT_ABOVE = 0x307,
    NON_JOINER = 0x200C,
    JOINER = 0x200D,
    KEYCAP = 0x20E3,
    BLANK_BRAILLE = 0x2800,
    TEXT_STYLE = 0xFE0E,
    EMOJI_STYLE = 0xFE0F,
    OBJECT_PLACEHOLDER = 0xFFFC,
    BLANK_NOTEHEAD = 0x1D159,
    BLACK_FLAG = 0x1F3F4,
    FIRST_TAG = 0xE0020,
    LAST_TAG = 0xE007F,
};

/* Text in ICU's own encoding, UTF-16. */
typedef struct {
    UChar units[UNITS_MAX];
    int32_t count;
} wide_t;

/* ICU's objects are made on first use and kept. They fail only if its data is not installed. */
static const USpoofChecker *spoof_checker(void) {
    static USpoofChecker *checker;
    if (!checker) checker = uspoof_open(&(UErrorCode){0});
    assert(checker);
    return checker;
}

/* Each of these overlooks more than the one before. */
typedef enum {
    SEES_ALL,
    IGNORES_CASE,
    IGNORES_ACCENTS,
    IGNORES_PUNCTUATION,
    LENIENCY_COUNT
} leniency_t;

static const UCollator *collator_of(leniency_t leniency) {
    static const UColAttributeValue strengths[LENIENCY_COUNT] = {UCOL_TERTIARY, UCOL_SECONDARY,
                                                                 UCOL_PRIMARY, UCOL_PRIMARY};
    static UCollator *collator;
    if (!collator) {
        collator = ucol_open("", &(UErrorCode){0});
        assert(collator);
        ucol_setAttribute(collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &(UErrorCode){0});
    }
    ucol_setStrength(collator, strengths[leniency]);
    ucol_setAttribute(collator, UCOL_ALTERNATE_HANDLING,
                      leniency == IGNORES_PUNCTUATION ? UCOL_SHIFTED : UCOL_NON_IGNORABLE,
                      &(UErrorCode){0});
    return collator;
}

/* Reads the first TYPED_BYTES_MAX bytes of the text, in the normal form that `form` gives. */
static void read_wide(const char *text, const UNormalizer2 *(*form)(UErrorCode *), wide_t *out) {
    UErrorCode error = U_ZERO_ERROR;
    UChar units[TYPED_BYTES_MAX];
    int32_t count = 0;
    u_strFromUTF8WithSub(units, TYPED_BYTES_MAX, &count, text,
                         (int32_t)strnlen(text, TYPED_BYTES_MAX), '?', NULL, &error);
    out->count = unorm2_normalize(form(&error), units, count, out->units, UNITS_MAX, &error);
    assert(U_SUCCESS(error));
}

/* --- What a name may hold ------------------------------------------------------------------- */

static UChar32 character_before(const wide_t *text, int32_t at) {
    UChar32 character = ' ';
    if (at > 0) U16_PREV(text->units, 0, at, character);
    return character;
}

static UChar32 character_at(const wide_t *text, int32_t at) {
    UChar32 character = ' ';
    if (at < text->count) U16_NEXT(text->units, at, text->count, character);
    return character;
}

static bool is_picture(UChar32 character) {
    return u_hasBinaryProperty(character, UCHAR_EXTENDED_PICTOGRAPHIC);
}

static bool is_tag(UChar32 character) {
    return character >= FIRST_TAG && character <= LAST_TAG;
}

/* The flags of England, Scotland and Wales are a black flag and a few invisible tags. */
static bool is_in_flag(const wide_t *text, int32_t at) {
    enum { TAG_UNITS = 2 };
    int32_t start = at;
    int32_t end = at;
    while (is_tag(character_before(text, start))) start -= TAG_UNITS;
    while (is_tag(character_at(text, end))) end += TAG_UNITS;
    return character_before(text, start) == BLACK_FLAG && character_before(text, end) == LAST_TAG &&
           end - start <= FLAG_TAGS_MAX * TAG_UNITS;
}

static bool joins(UChar32 character, UJoiningType side) {
    int32_t type = u_getIntPropertyValue(character, UCHAR_JOINING_TYPE);
    return type == U_JT_DUAL_JOINING || type == (int32_t)side;
}

/* Whether an invisible character changes how its neighbours are drawn: within an emoji, or in a
 * Persian, Indic or Japanese name. */
static bool shapes_neighbours(const wide_t *text, int32_t at, UChar32 character) {
    UChar32 before = character_before(text, at);
    UChar32 after = character_at(text, at + U16_LENGTH(character));
    bool follows_virama = u_getCombiningClass(before) == VIRAMA_CLASS;
    if (character == JOINER)
        return follows_virama ||
               (is_picture(after) && (is_picture(before) || before == EMOJI_STYLE ||
                                      u_hasBinaryProperty(before, UCHAR_EMOJI_MODIFIER)));
    if (character == NON_JOINER)
        return follows_virama ||
               (joins(before, U_JT_LEFT_JOINING) && joins(after, U_JT_RIGHT_JOINING));
    if (character == TEXT_STYLE || character == EMOJI_STYLE)
        return is_picture(before) || (after == KEYCAP && u_hasBinaryProperty(before, UCHAR_EMOJI));
    if (u_hasBinaryProperty(character, UCHAR_VARIATION_SELECTOR))
        return u_hasBinaryProperty(before, UCHAR_IDEOGRAPHIC);
    return is_tag(character) && is_in_flag(text, at);
}

/* An accent needs a letter to sit on, and must not hide behind a dot or its own twin. */
static bool is_stray_mark(const wide_t *text, int32_t at, UChar32 mark) {
    UChar32 before = character_before(text, at);
    if (before == mark || (mark == DOT_ABOVE && u_hasBinaryProperty(before, UCHAR_SOFT_DOTTED)))
        return true;
    int marks = 1;
    for (; U_GET_GC_MASK(before) & U_GC_M_MASK; before = character_before(text, at), marks++)
        at -= U16_LENGTH(before);
    return marks > MARKS_MAX || before == ' ';
}

/* `text` has been tidied as far as `at`. */
static bool is_allowed(const wide_t *text, int32_t at, UChar32 character) {
    uint32_t category = U_GET_GC_MASK(character);
    if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
        return shapes_neighbours(text, at, character);
    if (category & U_GC_M_MASK) return !is_stray_mark(text, at, character);
    if (is_picture(character)) return true; /* That covers emoji newer than ICU's tables. */
    return !(category & (U_GC_C_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK)) &&
           character != BLANK_BRAILLE && character != OBJECT_PLACEHOLDER &&
           character != BLANK_NOTEHEAD;
}

static void cut(wide_t *text, int32_t at, int32_t count) {
    text->count -= count;
    u_memmove(text->units + at, text->units + at + count, text->count - at);
}

static void trim(wide_t *text) {
    while (text->count && u_isUWhiteSpace(text->units[text->count - 1])) text->count--;
    while (text->count && u_isUWhiteSpace(text->units[0])) cut(text, 0, 1);
}

/* Leaves one plain space between words, and cuts out every character that is not allowed. Returns
 * the first of those, or 0. */
static UChar32 tidy(wide_t *text) {
    UChar32 first_cut = 0;
    trim(text);
    for (int32_t at = 0; at < text->count;) {
        UChar32 character = character_at(text, at);
        if (u_charType(character) == U_SPACE_SEPARATOR) character = text->units[at] = ' ';
        bool is_kept =
            character == ' ' ? character_before(text, at) != ' ' : is_allowed(text, at, character);
        if (!is_kept && !first_cut && character != ' ') first_cut = character;
        if (is_kept)
            at += U16_LENGTH(character);
        else
            cut(text, at, U16_LENGTH(character));
    }
    trim(text);
    return first_cut;
}

/* Writes the text and then `ending`, which is ASCII, if together they are within both limits. */
static bool write_name(const wide_t *text, const char *ending, name_t name) {
    int32_t room = (int32_t)strlen(ending);
    int32_t size = 0;
    UErrorCode error = U_ZERO_ERROR;
    name_t written = {0};
    u_strToUTF8(written, NAME_BYTES_MAX - room, &size, text->units, text->count, &error);
    if (U_FAILURE(error) || u_countChar32(text->units, text->count) + room > NAME_CHARACTERS_MAX)
        return false;
    memcpy(written + size, ending, (size_t)room + 1);
    memcpy(name, written, sizeof written);
    return true;
}

status_t name_parse(const char *text, name_t name, problem_t *problem) {
    size_t size = strlen(text);
    if (!utf8_is_valid(text, size))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_UNPRINTABLE);
    wide_t wide;
    read_wide(text, unorm2_getNFCInstance, &wide);
    UChar32 refused = tidy(&wide);
    if (refused && u_charType(refused) == U_CONTROL_CHAR)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_UNPRINTABLE);
    if (refused) {
        word_t code;
        snprintf(code.text, sizeof code.text, "U+%04X", (unsigned)refused);
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_HIDDEN_CHARACTER,
                      .value = code.text);
    }
    if (size <= TYPED_BYTES_MAX && wide.count > 0 && write_name(&wide, "", name)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_LENGTH, .count = NAME_CHARACTERS_MAX,
                  .max = NAME_BYTES_MAX);
}

/* Drops the last thing that a reader takes for one character, so that no emoji is cut in half. */
static void shorten(wide_t *text) {
    UBreakIterator *breaks =
        ubrk_open(UBRK_CHARACTER, "", text->units, text->count, &(UErrorCode){0});
    assert(breaks);
    text->count = ubrk_preceding(breaks, text->count);
    ubrk_close(breaks);
    trim(text);
}

void name_fit(const char *text, unsigned number, name_t name) {
    word_t ending = {0};
    if (number) snprintf(ending.text, sizeof ending.text, " %u", number);
    wide_t wide;
    read_wide(text, unorm2_getNFCInstance, &wide);
    /* Cutting a character out can leave another stranded, or bring an accent next to its letter. */
    while (tidy(&wide)) {
        char rest[3 * UNITS_MAX + 1];
        u_strToUTF8(rest, sizeof rest, NULL, wide.units, wide.count, &(UErrorCode){0});
        read_wide(rest, unorm2_getNFCInstance, &wide);
    }
    while (wide.count > 0 && !write_name(&wide, ending.text, name)) shorten(&wide);
    if (wide.count == 0) name_fit("Player", number, name);
}

/* --- Comparing names ------------------------------------------------------------------------ */

/* The name's skeleton (Unicode's report 39), in which like shapes are the same character. */
static void read_shapes(const char *name, const UNormalizer2 *(*form)(UErrorCode *), wide_t *out) {
    wide_t wide;
    read_wide(name, form, &wide);
    for (int32_t at = wide.count; at > 0;) {
        UChar32 character = character_before(&wide, at);
        at -= U16_LENGTH(character);
        if (u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
            cut(&wide, at, U16_LENGTH(character));
    }
    tidy(&wide);

    UErrorCode error = U_ZERO_ERROR;
    out->count = uspoof_getSkeleton(spoof_checker(), 0, wide.units, wide.count, out->units,
                                    UNITS_MAX, &error);
    if (U_FAILURE(error)) *out = wide;
}

static uint64_t hash_of(const wide_t *text) {
    static const uint8_t key[crypto_shorthash_KEYBYTES];
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, (const uint8_t *)text->units,
                     (size_t)text->count * sizeof(UChar), key);
    return hash;
}

name_look_t name_look(const char *name) {
    name_look_t look;
    wide_t shapes;
    read_shapes(name, unorm2_getNFCInstance, &shapes);
    look.written = hash_of(&shapes);
    read_shapes(name, unorm2_getNFKCCasefoldInstance, &shapes);
    look.lower = hash_of(&shapes);

    wide_t letters;
    letters.count = 0;
    for (int32_t at = 0; at < shapes.count;) {
        UChar32 character = character_at(&shapes, at);
        at += U16_LENGTH(character);
        if (u_isalnum(character))
            U16_APPEND_UNSAFE(letters.units, letters.count, u_tolower(character));
    }
    look.letters = hash_of(&letters);
    return look;
}

static bool reads_alike(const char *name, const wide_t *typed, leniency_t leniency) {
    const UCollator *collator = collator_of(leniency);
    if (ucol_equal(collator, typed->units, typed->count, typed->units, 0)) return false;
    wide_t wide;
    read_wide(name, unorm2_getNFCInstance, &wide);
    tidy(&wide);
    return ucol_equal(collator, wide.units, wide.count, typed->units, typed->count);
}

status_t name_find(char *const *names, size_t count, const char *field, const char *text,
                   unsigned *index, problem_t *problem) {
    char *found[64];
    assert(count <= COUNT_OF(found));
    for (*index = 0; *index < count; ++*index)
        if (names[*index][0] && player_name_matches(names[*index], text)) return STATUS_OK;

    wide_t typed;
    read_wide(text, unorm2_getNFCInstance, &typed);
    tidy(&typed);
    size_t found_count = 0;
    for (leniency_t leniency = 0; leniency < LENIENCY_COUNT && !found_count; leniency++) {
        for (unsigned i = 0; i < count; i++) {
            if (!reads_alike(names[i], &typed, leniency)) continue;
            found[found_count++] = names[i];
            *index = i;
        }
    }
    if (found_count == 1) return STATUS_OK;

    phrase_key_t key = found_count ? KEY_PLAYER_AMBIGUOUS : KEY_PLAYER_UNKNOWN;
    for (size_t i = 0; key == KEY_PLAYER_UNKNOWN && i < count; i++)
        if (names[i][0]) found[found_count++] = names[i];
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, key, .field = field,
                  .text = excerpt(text, NAME_BYTES_MAX).text, .players = found,
                  .n_players = found_count);
}
