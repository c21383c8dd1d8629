#include "clients/cli/mail/rounds.h"

#include <stdlib.h>

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"

typedef struct {
    size_t n_items;
    stamp_t *items;
} stamps_t;

status_t mail_number(mail_t *mail, const setting_t *setting, unsigned most, unsigned *number,
                     problem_t *problem) {
    const char *at = setting->text;
    int read;
    if (!at) return STATUS_OK;
    if (!scan_number(&at, 1, 6, &read) || *at || read < 1 || (unsigned)read > most) {
        return mail_refuse(mail, setting->source, problem, "%s is not a number from 1 to %u",
                           quoted(mail_arena(mail), setting->text), most);
    }
    *number = (unsigned)read;
    return STATUS_OK;
}

static status_t read_stamps(mail_t *mail, const setting_t *setting, stamps_t *stamps,
                            problem_t *problem) {
    *stamps = (stamps_t){0};
    for (const char *at = setting->text; at && *at; scan_any(&at, " \t,;.[]()")) {
        stamp_t stamp;
        scan_any(&at, " [(");
        if (stamp_from_cell(at, &stamp)) {
            at += strlen(at);
        } else if (!stamp_scan_loosely(&at, &stamp)) {
            return mail_refuse(mail, setting->source, problem,
                               "%s is not a time; write it as 9:05, 9:05 PM or 2026-03-01 21:05",
                               quoted(mail_arena(mail), at));
        }
        ARENA_PUSH(mail_arena(mail), stamps, items, stamp);
    }
    return STATUS_OK;
}

static int compare_rounds(const void *first, const void *second) {
    const mail_round_t *one = *(mail_round_t *const *)first;
    const mail_round_t *other = *(mail_round_t *const *)second;
    if (one->kind != other->kind) return (int)one->kind - (int)other->kind;
    return (int)one->number - (int)other->number;
}

static status_t add_test_round(mail_t *mail, problem_t *problem) {
    const setting_t *test = &mail->settings[SETTING_TEST];
    const char *at = test->text;
    if (!at || scan_word(&at, "no|false")) return STATUS_OK;
    if (scan_word(&at, "yes|true"))
        return mail_add_round(mail, ROUND_TEST, 0, test->source, &(mail_round_t *){0}, problem);
    return mail_refuse(mail, test->source, problem,
                       "write `test: yes` if the first round is the unscored test");
}

/* Whether the round's name has a line of its own, and is not just a cell in a row of mail. */
static bool has_heading(const mail_t *mail, const mail_round_t *round) {
    for (size_t i = 0; i < mail->n_messages; i++)
        if (mail->messages[i]->line == round->source.line) return false;
    return round->source.line && round->source.line != mail->settings[SETTING_TEST].source.line;
}

static bool has_times(const setting_t *settings) {
    return settings[SETTING_START].text || settings[SETTING_DEADLINE].text;
}

/* Hosts often write their first heading only when the second round begins, so mail above it is for
 * the round before. That round is added, unless the mail can be sorted into the others by time.
 * `is_lone` says that the host's settings leave room for just one scored round. */
static status_t place_mail_above_headings(mail_t *mail, bool is_lone, problem_t *problem) {
    if (!mail->n_rounds || !has_heading(mail, mail->rounds[0])) return STATUS_OK;
    const mail_round_t *first = mail->rounds[0];
    size_t above = 0;
    while (above < mail->n_messages && !mail->messages[above]->round) above++;
    if (!above || mail->messages[above - 1]->line > first->source.line) return STATUS_OK;
    bool is_all = above == mail->n_messages;
    bool can_sort = first->settings[SETTING_START].text ||
                    (first->settings[SETTING_DEADLINE].text && mail->n_rounds > 1);
    if (is_all && can_sort) return STATUS_OK;

    source_t source = AT_LINE(mail->messages[0]->line);
    const char *name = mail_round_name(mail, first);
    bool is_tiebreaker = first->kind == ROUND_TIEBREAKER;
    if (!is_tiebreaker && first->number <= mail->first_round) {
        if (is_all || mail->n_rounds > 1 || can_sort) return STATUS_OK;
        WARN_TO_MEND(mail->warnings, source,
                     "the mail above the first heading is counted for %s. Move it below that "
                     "heading, or give it its own.",
                     name);
        return STATUS_OK;
    }
    if (is_tiebreaker ? !is_lone || first->number > 1 : first->number > mail->first_round + 1) {
        return mail_refuse(mail, source, problem,
                           "this mail could be for any round before %s; put it under a heading "
                           "such as `Round %u`",
                           name, mail->first_round);
    }
    mail_round_t *before;
    TRY(mail_add_round(mail, ROUND_SCORED, mail->first_round, source, &before, problem));
    qsort(mail->rounds, mail->n_rounds, sizeof *mail->rounds, compare_rounds);
    for (size_t i = 0; i < above; i++) mail->messages[i]->round = before;
    bool is_doubtful = is_all || (has_times(first->settings) && !has_times(mail->settings));
    warnings_add(mail->warnings, is_doubtful, source,
                 "the mail above the first heading is taken for %s. To be sure, give it a heading.",
                 mail_round_name(mail, before));
    return STATUS_OK;
}

/* Adds rounds after the last until there are `count`. A scored round beyond those that the host
 * has set is a tiebreaker. */
static status_t complete_rounds(mail_t *mail, size_t count, problem_t *problem) {
    unsigned scored = MAIL_ROUNDS_MAX * 10;
    TRY(mail_number(mail, &mail->settings[SETTING_ROUNDS], MAIL_ROUNDS_MAX, &scored, problem));
    TRY(add_test_round(mail, problem));
    if (mail->n_rounds) qsort(mail->rounds, mail->n_rounds, sizeof *mail->rounds, compare_rounds);
    bool is_lone =
        mail->first_round == 1 && (mail->settings[SETTING_ROUNDS].text ? scored == 1 : count == 1);
    TRY(place_mail_above_headings(mail, is_lone, problem));
    while (mail->n_rounds < count) {
        const mail_round_t *last = mail->n_rounds ? mail->rounds[mail->n_rounds - 1] : NULL;
        round_kind_t kind = last && last->kind == ROUND_TIEBREAKER ? last->kind : ROUND_SCORED;
        unsigned number = last && last->number ? last->number + 1 : mail->first_round;
        TRY(mail_add_round(mail, kind, number, NOWHERE, &(mail_round_t *){0}, problem));
    }
    for (size_t i = 0; i < mail->n_rounds; i++) {
        mail_round_t *round = mail->rounds[i];
        if (round->kind != ROUND_SCORED || round->number <= scored) continue;
        round->kind = ROUND_TIEBREAKER;
        round->number -= scored;
    }
    return STATUS_OK;
}

/* `shared` are the times that stand under no heading. */
static status_t take_stamp(mail_t *mail, size_t index, setting_key_t key, stamps_t shared,
                           problem_t *problem) {
    mail_round_t *round = mail->rounds[index];
    setting_t *setting = &round->settings[key];
    stamps_t own;
    TRY(read_stamps(mail, setting, &own, problem));
    if (own.n_items + (index < shared.n_items) > 1) {
        return mail_refuse(mail, setting->source, problem, "%s has more than one %s",
                           mail_round_name(mail, round), setting_name(key));
    }
    stamp_t *stamp = key == SETTING_START ? &round->start : &round->deadline;
    if (own.n_items) *stamp = own.items[0];
    if (index < shared.n_items) {
        *stamp = shared.items[index];
        *setting = mail->settings[key];
    }
    return STATUS_OK;
}

status_t mail_list_rounds(mail_t *mail, size_t board_count, problem_t *problem) {
    stamps_t starts;
    stamps_t deadlines;
    TRY(read_stamps(mail, &mail->settings[SETTING_START], &starts, problem));
    TRY(read_stamps(mail, &mail->settings[SETTING_DEADLINE], &deadlines, problem));
    size_t count = board_count ? board_count : 1;
    if (starts.n_items > count) count = starts.n_items;
    if (deadlines.n_items > count) count = deadlines.n_items;
    TRY(complete_rounds(mail, count, problem));
    for (size_t i = 0; i < mail->n_rounds; i++) {
        TRY(take_stamp(mail, i, SETTING_START, starts, problem));
        TRY(take_stamp(mail, i, SETTING_DEADLINE, deadlines, problem));
    }
    return STATUS_OK;
}
