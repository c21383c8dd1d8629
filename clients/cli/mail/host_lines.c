#include "clients/cli/mail/host_lines.h"

#include "clients/cli/mail/namesakes.h"
#include "clients/cli/mail/scan.h"
#include "common/base/memory.h"

#define DECORATION " \t#*=-_~:.,()[]"

static const struct {
    const char *name;
    const char *spellings;
    bool is_list; /* A second line adds to the first. */
} settings[SETTING_COUNT] = {
    [SETTING_BOARD] = {"board", "board|boards|symbols", true},
    [SETTING_START] = {"start", "start time|start|starts|started|opens", true},
    [SETTING_DEADLINE] = {"deadline", "deadline|deadlines|due|end time|end|ends|closes", true},
    [SETTING_MINUTES] = {"minutes", "minutes"},
    [SETTING_PLAYERS] = {"players", "players|houseguests", true},
    [SETTING_SEED] = {"seed", "seed"},
    [SETTING_TITLE] = {"title", "title"},
    [SETTING_ROUNDS] = {"rounds", "rounds"},
    [SETTING_TEST] = {"test", "test"},
    [SETTING_DATES] = {"dates", "dates"},
};

const char *setting_name(setting_key_t key) {
    return settings[key].name;
}

setting_key_t setting_scan(const char **at) {
    setting_key_t key = 0;
    while (key < SETTING_COUNT && !scan_word(at, settings[key].spellings)) key++;
    return key;
}

static status_t store(mail_t *mail, mail_round_t *heading, setting_key_t key, const char *value,
                      unsigned line, problem_t *problem) {
    const char *name = settings[key].name;
    if (mail->settings[key].source.flag) {
        if (strcmp(mail->settings[key].text, value) != 0)
            WARN(mail->warnings, AT_LINE(line), "--%s is used in place of this line.", name);
        return STATUS_OK;
    }
    bool is_for_round = heading && key < ROUND_SETTING_COUNT;
    setting_t *setting = is_for_round ? &heading->settings[key] : &mail->settings[key];
    if (!setting->text) {
        *setting = (setting_t){value, AT_LINE(line)};
    } else if (settings[key].is_list && strlen(setting->text) <= 4 * MAIL_LINE_BYTES_MAX) {
        setting->text = text_extended(mail_arena(mail), setting->text, &setting->room, ", ", value);
    } else if (strcmp(setting->text, value) != 0) {
        return mail_refuse(mail, AT_LINE(line), problem, "line %u has given the %s already",
                           setting->source.line, name);
    }
    return STATUS_OK;
}

/* Without a colon, a line that begins with "Start" or "Seed" could be somebody's mail. */
static bool reads_as_value(const mail_t *mail, setting_key_t key, const char *value) {
    stamp_t stamp;
    if (key == SETTING_START || key == SETTING_DEADLINE) return stamp_scan_loosely(&value, &stamp);
    if (key == SETTING_BOARD) return !*value || (mail->is_board_line && mail->is_board_line(value));
    if (key == SETTING_PLAYERS) return strchr(value, ',') && !strchr(value, ':');
    return key != SETTING_TEST && *value && !strpbrk(value, " :");
}

static status_t read_setting(mail_t *mail, const char *line, unsigned number, mail_round_t *heading,
                             bool *is_read, problem_t *problem) {
    *is_read = mail->is_board_line && mail->is_board_line(line);
    if (*is_read) return store(mail, heading, SETTING_BOARD, line, number, problem);
    const char *start = line;
    setting_key_t key = setting_scan(&line);
    if (key == SETTING_COUNT) return STATUS_OK;
    const char *word = arena_text(mail_arena(mail), start, (size_t)(line - start));
    if (namesake_sent(mail, word, line)) {
        if (key == SETTING_SEED) namesake_check_seed(mail, word, line, number);
        return STATUS_OK;
    }
    scan_any(&line, " \t");
    bool is_marked = strspn(line, ":=,;") > 0;
    const char *value = trimmed(mail_arena(mail), line, strlen(line), " \t:=,;\"");
    *is_read = is_marked || reads_as_value(mail, key, value);
    if (*is_read) namesake_check_setting(mail, word, value, number);
    if (!*is_read || (!*value && key == SETTING_BOARD)) return STATUS_OK;
    if (*value) return store(mail, heading, key, value, number, problem);
    return mail_refuse(mail, AT_LINE(number), problem, "give the %s on this line, after the colon",
                       settings[key].name);
}

static bool scan_round_number(const char **at, int *number) {
    static const char *const names[] = {"one", "two",   "three", "four", "five",
                                        "six", "seven", "eight", "nine", "ten"};
    for (*number = 1; *number <= (int)COUNT_OF(names); ++*number)
        if (scan_word(at, names[*number - 1])) return true;
    return scan_number(at, 1, 3, number);
}

bool round_name_scan(const char **at, round_kind_t *kind, int *number) {
    const char *end = *at;
    *number = 0;
    if (scan_word(&end, "the test round|test run round|test round|test run|practice round")) {
        *kind = ROUND_TEST;
    } else if (scan_word(&end, "tiebreaker round|tiebreaker|tiebreak|tie-breaker|tie breaker")) {
        *kind = ROUND_TIEBREAKER;
    } else if (scan_word(&end, "round")) {
        *kind = ROUND_SCORED;
    } else {
        return false;
    }
    const char *digits = end + strspn(end, " \t:#,");
    bool has_number = *kind != ROUND_TEST && scan_round_number(&digits, number) &&
                      !(digits[0] == ':' && is_digit(digits[1]));
    if (!has_number) *number = 0;
    if (*kind == ROUND_SCORED && !has_number) return false;
    if (*kind == ROUND_SCORED && *number == 0) *kind = ROUND_TEST;
    *at = has_number ? digits : end;
    if (scan_text(at, " of ")) scan_any(at, "0123456789");
    return true;
}

static unsigned count_of_kind(const mail_t *mail, round_kind_t kind) {
    unsigned count = 0;
    for (size_t i = 0; i < mail->n_rounds; i++) count += mail->rounds[i]->kind == kind;
    return count;
}

/* A heading may go on with its times, as in "Round 1: 9:00 to 9:05", or with one setting. */
static status_t read_heading(mail_t *mail, const char *line, unsigned number,
                             mail_round_t **heading, bool *is_read, problem_t *problem) {
    round_kind_t kind;
    int count;
    scan_any(&line, DECORATION);
    if (mail->heading_prefix && scan_text(&line, mail->heading_prefix)) scan_any(&line, DECORATION);
    if (!round_name_scan(&line, &kind, &count)) return STATUS_OK;
    stamp_t times[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        scan_any(&line, DECORATION);
        if (scan_word(&line, "from|to|until")) scan_any(&line, " ");
        stamp_scan_loosely(&line, &times[i]);
    }
    scan_any(&line, DECORATION);
    const char *rest = line;
    if (*line && setting_scan(&rest) >= ROUND_SETTING_COUNT) return STATUS_OK;

    if (kind == ROUND_TIEBREAKER && count == 0) count = (int)count_of_kind(mail, kind) + 1;
    TRY(mail_add_round(mail, kind, (unsigned)count, AT_LINE(number), heading, problem));
    for (size_t i = 0; i < 2 && times[i].text[0]; i++) {
        TRY(store(mail, *heading, i ? SETTING_DEADLINE : SETTING_START,
                  arena_string(mail_arena(mail), times[i].text), number, problem));
    }
    *is_read = true;
    return *line ? read_setting(mail, line, number, *heading, is_read, problem) : STATUS_OK;
}

status_t host_line_read(mail_t *mail, const char *line, unsigned number, mail_round_t **heading,
                        bool *is_read, problem_t *problem) {
    *is_read = false;
    TRY(read_heading(mail, line, number, heading, is_read, problem));
    return *is_read ? STATUS_OK : read_setting(mail, line, number, *heading, is_read, problem);
}
