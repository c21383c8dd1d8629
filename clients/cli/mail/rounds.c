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

/* Adds rounds after the last until there are `count`. A scored round beyond those that the host
 * has set is a tiebreaker. */
static status_t complete_rounds(mail_t *mail, size_t count, problem_t *problem) {
    unsigned scored = MAIL_ROUNDS_MAX * 10;
    TRY(mail_number(mail, &mail->settings[SETTING_ROUNDS], MAIL_ROUNDS_MAX, &scored, problem));
    TRY(add_test_round(mail, problem));
    if (mail->n_rounds) qsort(mail->rounds, mail->n_rounds, sizeof *mail->rounds, compare_rounds);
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
