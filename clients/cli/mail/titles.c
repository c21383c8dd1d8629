#include "clients/cli/mail/titles.h"

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"
#include "common/base/memory.h"

#define ANSWER_WORDS "answer|answers|hap|haps|guess|guesses|response|message|text|답|답변|정답|합"
#define ROUND_WORDS "round|라운드"

static const char *const kind_words[] = {
    [COLUMN_NAME] = NAME_WORDS,
    [COLUMN_TIME] = "time|timestamp|datetime|sent|received|when|타임스탬프|시간",
    [COLUMN_DATE] = "date|day|날짜",
    [COLUMN_ROUND] = ROUND_WORDS,
    [COLUMN_TEXT] = (ANSWER_WORDS "|" GYUL_WORDS "|mail|body|content|order|orders|move|moves|"
                                  "direction|distance|steps|card|extras"),
    [COLUMN_RECORD] = "id|points|score|total|response type",
};

char *title_spaced(arena_t *arena, const char *title) {
    char *spaced = arena_alloc(arena, 2 * strlen(title) + 1);
    char *end = spaced;
    for (const char *at = title; *at; at++) {
        *end++ = *at;
        if (islower((unsigned char)at[0]) && isupper((unsigned char)at[1])) *end++ = ' ';
    }
    *end = '\0';
    return spaced;
}

bool title_has(const char *title, const char *words) {
    for (const char *at = title; *at; at++)
        if ((at == title || !is_letter(at[-1])) && scan_word(&at, words)) return true;
    return false;
}

bool title_is_email(const char *title) {
    return strcasestr(title, "email") || strcasestr(title, "e-mail");
}

bool title_asks_for_gyul(const char *title) {
    return title_has(title, GYUL_WORDS) && !title_has(title, "gyul! hap|gyul hap");
}

bool title_asks_only_for_gyul(const char *title) {
    return title_asks_for_gyul(title) && !title_has(title, ANSWER_WORDS);
}

/* The first word that names a kind decides, as in "Your answers for this round". But in two words
 * such as "Player answer" or "Message time", the second does. A record has no longer title. */
static column_kind_t kind_of_words(const char *title) {
    column_kind_t first = COLUMN_OTHER;
    column_kind_t last = COLUMN_OTHER;
    size_t words = 0;
    while (*title) {
        if (!is_letter(*title)) {
            title++;
            continue;
        }
        words++;
        last = COUNT_OF(kind_words) - 1;
        while (last && !scan_word(&title, kind_words[last])) last--;
        if (last && last != COLUMN_RECORD && (!first || first == COLUMN_ROUND)) first = last;
        while (is_letter(*title)) title++;
    }
    return words <= 2 && last ? last : first;
}

column_kind_t title_kind(arena_t *arena, const char *title) {
    if (title_is_email(title)) return COLUMN_OTHER;
    if (strcmp(title, "#") == 0) return COLUMN_RECORD;
    column_kind_t kind = kind_of_words(title);
    if (kind) return kind;
    const char *spaced = title_spaced(arena, title);
    kind = kind_of_words(spaced);
    /* "PlayerName" is a title, but "CoolPlayer" is somebody's name. */
    return kind == COLUMN_NAME && !title_has(spaced, "name") ? COLUMN_OTHER : kind;
}

/* Takes "2nd round", "second round" or "second tiebreaker". */
static bool scan_ordinal_round(const char **at, round_kind_t *kind, int *number) {
    static const char *const ordinals[] = {"first", "second",  "third",  "fourth", "fifth",
                                           "sixth", "seventh", "eighth", "ninth",  "tenth"};
    const char *end = *at;
    if (scan_number(&end, 1, 2, number)) {
        if (!scan_word(&end, "st|nd|rd|th") && !scan_word(&(const char *){end}, "라운드"))
            return false;
    } else {
        for (*number = 1; !scan_word(&end, ordinals[*number - 1]); ++*number)
            if (*number == (int)COUNT_OF(ordinals)) return false;
    }
    scan_any(&end, " -_");
    *kind = scan_word(&end, "tiebreaker|tiebreak") ? ROUND_TIEBREAKER : ROUND_SCORED;
    if (*kind == ROUND_SCORED && !scan_word(&end, ROUND_WORDS)) return false;
    *at = end;
    return true;
}

static bool scan_round(const char **at, round_kind_t *kind, int *number) {
    if (scan_ordinal_round(at, kind, number) || round_name_scan(at, kind, number)) return true;
    const char *end = *at;
    *kind = scan_word(&end, "tb") ? ROUND_TIEBREAKER : ROUND_SCORED;
    if (*kind == ROUND_SCORED && !scan_word(&end, ROUND_WORDS "|rd|r")) return false;
    scan_any(&end, " -_.");
    *number = 0;
    if (!scan_number(&end, 1, 2, number) && *kind == ROUND_SCORED) return false;
    *at = end;
    return true;
}

title_round_t title_round(const char *title, round_kind_t *kind, int *number) {
    for (const char *at = title; *at; at++) {
        bool follows_word = at > title && (is_letter(at[-1]) || is_digit(at[-1]));
        if (follows_word || !scan_round(&at, kind, number)) continue;
        scan_any(&at, " -&,/+");
        bool goes_on = is_digit(*at) || scan_word(&at, "and|or|to");
        scan_any(&at, " ");
        bool has_second =
            (goes_on && is_digit(*at)) || scan_round(&at, &(round_kind_t){0}, &(int){0});
        return has_second ? TITLE_UNCLEAR_ROUND : TITLE_ONE_ROUND;
    }
    *kind = ROUND_TEST;
    *number = 0;
    if (scan_word(&(const char *){title}, "test|practice")) return TITLE_ONE_ROUND;
    bool is_unclear = title_has(title, ROUND_WORDS "|rounds") &&
                      !title_has(title, "this round|the round|current round");
    return is_unclear ? TITLE_UNCLEAR_ROUND : TITLE_NO_ROUND;
}
