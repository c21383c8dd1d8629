/* The part of mail.h that finds the players. */
#include <stdlib.h>

#include "clients/cli/base/text.h"
#include "clients/cli/games/gyul/mail.h"
#include "clients/cli/mail/read.h"
#include "clients/cli/mail/scan.h"
#include "common/base/names.h"

typedef struct {
    size_t count;
    char *names[GYUL_PLAYERS_MAX];
} roster_t;

/* Whether the text has an answer in it, if perhaps among chatter. */
static bool hints_at_answer(const char *text) {
    size_t digits = 0;
    for (const char *at = text; *at; at++) digits += is_digit(*at);
    return digits >= 3 || gyul_mail_reads_whole(text) || strcasestr(text, "gyul");
}

/* The name that a message is signed with, if its sender seems to be playing; otherwise NULL. A line
 * with no time could be a title or a note, so it must read whole. */
static char *name_of_player(arena_t *arena, const mail_message_t *message) {
    const char *text = message->text;
    const char *name = message->sender;
    if (!name) {
        const char *colon = strchr(text, ':');
        if (colon && colon > text && is_digit(colon[-1]) && is_digit(colon[1])) colon = NULL;
        const char *end = colon ? colon : text;
        while (!colon && *end &&
               (end == text || !strchr(" \t\n,;", end[-1]) ||
                (!is_digit(*end) && !strchr("[\"", *end) && !gyul_mail_reads_whole(end))))
            end++;
        name = trimmed(arena, text, (size_t)(end - text), " \t\n,;-");
        text = end + (colon != NULL);
        if (!colon && (gyul_mail_reads_whole(message->text) || is_digit(*name))) return NULL;
        text = trimmed(arena, text, strlen(text), " \"");
    }
    bool is_signed = mail_is_timed(message) || message->sender;
    if (!*name || !(is_signed ? hints_at_answer(text) : gyul_mail_reads_whole(text))) return NULL;
    return mail_sender_name(arena, name);
}

bool gyul_mail_has_answers(const mail_t *mail) {
    for (size_t i = 0; i < mail->n_messages; i++)
        if (name_of_player(mail_arena(mail), mail->messages[i])) return true;
    return false;
}

static status_t add_name(mail_t *mail, roster_t *roster, const char *name, source_t source,
                         problem_t *problem) {
    if (roster->count == GYUL_PLAYERS_MAX)
        return mail_refuse(mail, source, problem, "a match has at most %d players",
                           GYUL_PLAYERS_MAX);
    roster->names[roster->count++] = arena_string(mail_arena(mail), name);
    return STATUS_OK;
}

static const char *lookalike(const roster_t *roster, const char *name) {
    for (size_t i = 0; i < roster->count; i++)
        if (names_look_alike(roster->names[i], name)) return roster->names[i];
    return NULL;
}

static status_t read_listed(mail_t *mail, roster_t *roster, problem_t *problem) {
    arena_t *arena = mail_arena(mail);
    const setting_t *listed = &mail->settings[SETTING_PLAYERS];
    words_t typed = words_split(arena, (words_t){(char **)&listed->text, 1}, ",;\t");
    for (size_t i = 0; i < typed.count; i++) {
        name_t name;
        problem_t why;
        if (notation_is_blank(typed.at[i])) continue;
        if (name_parse(mail_sender_name(arena, typed.at[i]), name, &why) != STATUS_OK) {
            return mail_refuse(mail, listed->source, problem, "%s: %s", quoted(arena, typed.at[i]),
                               why.text);
        }
        const char *other = lookalike(roster, name);
        if (other) {
            return mail_refuse(
                mail, listed->source, problem,
                "\"%s\" and \"%s\" look alike; give each player one name of their own", other,
                name);
        }
        TRY(add_name(mail, roster, name, listed->source, problem));
    }
    return STATUS_OK;
}

/* Whether `part` stands in the name as whole words, as "Cy" does in "Cy [HOH]". */
static bool name_contains(const char *name, const char *part) {
    for (const char *at = name; (at = strcasestr(at, part)); at++) {
        if ((at == name || !isalnum((unsigned char)at[-1])) &&
            !isalnum((unsigned char)at[strlen(part)]))
            return true;
    }
    return false;
}

static void warn_of_nested_names(mail_t *mail, const roster_t *roster, const char *name,
                                 source_t source) {
    for (size_t i = 0; i < roster->count; i++) {
        const char *other = roster->names[i];
        if (!name_contains(name, other) && !name_contains(other, name)) continue;
        WARN_TO_MEND(mail->warnings, source,
                     "\"%s\" and \"%s\" are taken for two players. If they are one, write the name "
                     "one way. If not, list the players after `players:`.",
                     name, other);
        return;
    }
}

static status_t note_sender(mail_t *mail, roster_t *roster, const mail_message_t *message,
                            problem_t *problem) {
    arena_t *arena = mail_arena(mail);
    source_t source = AT_LINE(message->line);
    const char *typed = name_of_player(arena, message);
    name_t name;
    if (!typed || name_parse(typed, name, NULL) != STATUS_OK) return STATUS_OK;
    unsigned seat;
    if (name_find(roster->names, roster->count, "", name, &seat, NULL) != STATUS_OK) {
        const char *other = lookalike(roster, name);
        if (other) {
            WARN_TO_MEND(mail->warnings, source,
                         "\"%s\" and \"%s\" look alike, and are taken for two players.", name,
                         other);
        } else {
            warn_of_nested_names(mail, roster, name, source);
        }
        return add_name(mail, roster, name, source, problem);
    }
    if (!names_look_alike(roster->names[seat], name)) {
        WARN(mail->warnings, source,
             "\"%s\" is taken for %s. If they are two players, list both after `players:`.", name,
             roster->names[seat]);
    } else if (islower((unsigned char)*roster->names[seat]) && isupper((unsigned char)*name)) {
        roster->names[seat] = arena_string(arena, name);
    }
    return STATUS_OK;
}

static int compare_names(const void *one, const void *other) {
    return strcasecmp(*(char *const *)one, *(char *const *)other);
}

/* Names that stand apart from their text go first, since they tell where the others end. The seats
 * are in the order of the names, so that the order of the lines cannot change a draw. */
static status_t gather_senders(mail_t *mail, roster_t *roster, problem_t *problem) {
    bool has_times = false;
    mail->players_are_senders = true;
    for (size_t i = 0; i < mail->n_messages; i++) has_times |= mail_is_timed(mail->messages[i]);
    for (size_t i = 0; i < mail->n_messages; i++) {
        const mail_message_t *message = mail->messages[i];
        /* Such as a spreadsheet's row of totals. */
        if (message->sender && has_times && !mail_is_timed(message) &&
            !gyul_mail_reads_whole(message->text))
            continue;
        if (message->sender || strchr(message->text, ':'))
            TRY(note_sender(mail, roster, message, problem));
    }
    for (size_t i = 0; i < mail->n_messages; i++) {
        mail_message_t copy = *mail->messages[i];
        if (copy.sender || strchr(copy.text, ':') || (has_times && !mail_is_timed(&copy))) continue;
        if (!mail_find_sender(mail_arena(mail), &copy, roster->names, roster->count) ||
            !gyul_mail_reads_whole(copy.text))
            TRY(note_sender(mail, roster, mail->messages[i], problem));
    }
    qsort(roster->names, roster->count, sizeof *roster->names, compare_names);
    return STATUS_OK;
}

status_t gyul_mail_seat(mail_t *mail, referee_t *referee, problem_t *problem) {
    const setting_t *listed = &mail->settings[SETTING_PLAYERS];
    if (listed->text && referee->count)
        return mail_refuse(mail, listed->source, problem, "the position has the players already");
    roster_t roster = {0};
    if (listed->text) TRY(read_listed(mail, &roster, problem));
    if (!listed->text && !referee->count) TRY(gather_senders(mail, &roster, problem));
    for (size_t i = 0; i < roster.count; i++) referee_add_player(referee, roster.names[i], 0);
    if (referee->count) mail_find_senders(mail, referee->names, referee->count);
    if (referee->count && mail->n_messages) return STATUS_OK;
    return mail_refuse(
        mail, NOWHERE, problem,
        "no line has a player's name and answers, as in `Ava 9:02 246 359 gyul`, and the "
        "file is no JSON scenario. Orders for Hap Hunt need their position too: "
        "`hap adjudicate position.json orders.txt`.");
}
