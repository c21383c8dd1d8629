/* The mail that a host got from the players: a pasted inbox or a spreadsheet, with the host's own
 * lines among it. docs/adjudicate.md describes the file. A game takes these steps, in order:
 *
 *   mail_read()          finds the host's settings, the headings of rounds and the messages
 *   mail_find_senders()  gives each message its seat
 *   mail_schedule()      gives each round its messages, in the order of their times
 *
 * Whatever a step leaves out gets a warning. Everything lies in the warnings' arena. */
#pragma once

#include "clients/cli/base/text.h"
#include "clients/cli/mail/stamp.h"
#include "clients/cli/offline/warnings.h"

enum {
    MAIL_BYTES_MAX = 2 * 1024 * 1024,
    MAIL_LINE_BYTES_MAX = 8000,
    MAIL_MESSAGES_MAX = 10000,
    MAIL_ROUNDS_MAX = 100,
};

typedef enum {
    SETTING_BOARD,
    SETTING_START,
    SETTING_DEADLINE,
    SETTING_MINUTES,
    ROUND_SETTING_COUNT, /* Under a heading, the settings above are for that round alone. */
    SETTING_PLAYERS = ROUND_SETTING_COUNT,
    SETTING_SEED,
    SETTING_TITLE,
    SETTING_ROUNDS,
    SETTING_TEST,
    SETTING_DATES,
    SETTING_COUNT,
} setting_key_t;

typedef struct {
    const char *text; /* NULL if it is not given. */
    source_t source;
    size_t room; /* For text_extended(). */
} setting_t;

/* In the order of play. */
typedef enum { ROUND_TEST, ROUND_SCORED, ROUND_TIEBREAKER } round_kind_t;

typedef enum { MAIL_ON_TIME, MAIL_EARLY, MAIL_LATE, MAIL_UNTIMED } mail_timing_t;

typedef struct {
    unsigned line;
    char *sender; /* NULL while `text` still begins with the name, if there is one. */
    char *text;
    stamp_t stamp;
    struct mail_round *round; /* Until it is scheduled, its heading or NULL. */
    unsigned seat;
    int64_t time_ms;
    mail_timing_t timing;
    bool is_edited;   /* The chat says that it was changed after its time. */
    bool names_round; /* Its row or its column gives its round, and no heading does. */
} mail_message_t;

typedef struct mail_round {
    round_kind_t kind;
    unsigned number; /* From 1 among the rounds of its kind; 0 for the test round. */
    source_t source;
    setting_t settings[ROUND_SETTING_COUNT];
    stamp_t start, deadline;
    int64_t start_ms, deadline_ms; /* INT64_MIN and INT64_MAX stand for none. */
    size_t n_messages;
    mail_message_t **messages;
} mail_round_t;

typedef struct mail {
    /* The caller sets these, and any `settings` that flags gave. Those win over the file's. */
    warnings_t *warnings;
    const char *text; /* From mail_decode(). */
    bool deals;       /* The host asked for boards. */
    words_t names;    /* The position's players. mail_read() adds those that the host lists. */

    /* The game sets these. The first says whether a text is nothing but answers or orders. */
    bool (*reads_as_mail)(const struct mail *mail, const char *text);
    /* Optional: the part of an order that a column's title names, or NULL. */
    const char *(*field_titled)(arena_t *arena, const char *title);
    bool (*is_board_line)(const char *line); /* Optional: it holds nothing but symbols. */
    const char *heading_prefix; /* Optional: what its own printed headings begin with. */
    bool players_are_senders;   /* Nobody listed them. */
    unsigned first_round;       /* The number of the first that has no heading. */

    setting_t settings[SETTING_COUNT];
    size_t n_rounds;
    mail_round_t **rounds;
    unsigned unplayed; /* The scored rounds that were dropped from the end, as they have no mail. */
    size_t n_messages;
    mail_message_t **messages; /* In the order of their lines. */
    bool is_table;
    bool is_at_fault; /* The last problem is about the mail, and not about a scenario. */
} mail_t;

static inline arena_t *mail_arena(const mail_t *mail) {
    return mail->warnings->arena;
}

static inline bool mail_is_timed(const mail_message_t *message) {
    return message->stamp.text[0] != '\0';
}

/* Sets a problem that begins with the source, and returns INVALID_ARGUMENT. */
status_t mail_refuse(mail_t *mail, source_t source, problem_t *problem, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The round of that kind and number, which is added if it is new. */
MUST_CHECK status_t mail_add_round(mail_t *mail, round_kind_t kind, unsigned number,
                                   source_t source, mail_round_t **round, problem_t *problem);

/* The same for a round as a spreadsheet names it. Round 0 is the test round, and a tiebreaker with
 * the number 0 is the first. */
MUST_CHECK status_t mail_add_named_round(mail_t *mail, round_kind_t kind, unsigned number,
                                         unsigned line, mail_round_t **round, problem_t *problem);

MUST_CHECK status_t mail_add_message(mail_t *mail, mail_message_t message, problem_t *problem);

/* Whether the text, or any word of it, reads as an answer or an order. */
bool mail_is_hinted_at(const mail_t *mail, const char *text);

/* The one of `names` that the text is, in any letter case, or NULL. */
const char *mail_known_name(const mail_t *mail, const char *text);

/* "the test round", "round 2" or "tiebreaker 1". */
char *round_name(arena_t *arena, round_kind_t kind, unsigned number);
char *mail_round_name(const mail_t *mail, const mail_round_t *round);
