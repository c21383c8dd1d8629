#include "clients/cli/mail/namesakes.h"

#include "clients/cli/mail/scan.h"

#define AROUND_TEXT " \t:=,;|-()[]\""

static bool is_only_times(const char *value) {
    do scan_any(&value, AROUND_TEXT);
    while (stamp_scan_loosely(&value, &(stamp_t){0}));
    return !*value;
}

/* What a message would say, without its time. */
static const char *text_of(arena_t *arena, const char *value, bool *is_timed) {
    const char *end;
    const char *start = stamp_find(value, &(stamp_t){0}, &end);
    *is_timed = start != NULL;
    if (start) value = arena_printf(arena, "%.*s %s", (int)(start - value), value, end);
    return trimmed(arena, value, strlen(value), AROUND_TEXT);
}

bool namesake_sent(const mail_t *mail, const char *word, const char *value) {
    if (!mail_known_name(mail, word) || is_only_times(value)) return false;
    bool is_timed;
    const char *text = text_of(mail_arena(mail), value, &is_timed);
    return is_timed || mail->reads_as_mail(mail, text);
}

void namesake_check_seed(mail_t *mail, const char *word, const char *value, unsigned line) {
    bool is_timed;
    const char *text = text_of(mail_arena(mail), value, &is_timed);
    if (is_timed || mail->settings[SETTING_SEED].text || strchr(text, ' ')) return;
    WARN_TO_MEND(mail->warnings, AT_LINE(line),
                 "%s is taken for %s's mail, and not for the seed. To be sure, give the seed above "
                 "it or with --seed.",
                 quoted(mail_arena(mail), text), mail_known_name(mail, word));
}

void namesake_check_setting(mail_t *mail, const char *word, const char *value, unsigned line) {
    if (has_text(mail->names.at, mail->names.count, word)) {
        WARN_TO_MEND(mail->warnings, AT_LINE(line),
                     "this is taken for a setting, and not for %s's mail. If that is right, write "
                     "the setting's name in another letter case.",
                     word);
    }
    if (mail->names.count || is_only_times(value)) return;
    /* A host may well write `seed: 123`, so that alone is not doubted. */
    bool is_timed;
    const char *text = text_of(mail_arena(mail), value, &is_timed);
    bool is_like_mail = is_timed ? mail_is_hinted_at(mail, text)
                                 : mail->reads_as_mail(mail, text) &&
                                       (isupper((unsigned char)*word) || strchr(text, ' '));
    if (!is_like_mail) return;
    WARN_TO_MEND(mail->warnings, AT_LINE(line),
                 "this is taken for a setting, but could be the mail of a player called %s. List "
                 "the players after `players:`.",
                 word);
}
