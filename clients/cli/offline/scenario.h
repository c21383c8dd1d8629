/* Plays a scenario through a game's rules, for `hap adjudicate` and the rule tests. */
#pragma once

#include <stdbool.h>

#include "clients/cli/offline/warnings.h"
#include "common/base/buffer.h"
#include "common/games/log.h"
#include "hap/v1/scenario.pb-c.h"

typedef struct {
    rules_log_t log;   /* The caller sets its arena, which holds the results. */
    buffer_t *text;    /* The report is appended here, unless it is NULL. */
    bool with_secrets; /* The report also has each player's private part. */
    struct mail *mail; /* What was sent after the scenario's own rounds, unless it is NULL. */

    warnings_t warnings;
    Hap__V1__Position *position;
    size_t n_standings; /* These are for a game whose scores are public. */
    Hap__V1__Standing **standings;
    size_t n_tiebreak;
    char **tiebreak;
    const char *title;
    Hap__V1__Scenario *dealt; /* In place of all the above, if boards were asked for. */
} adjudication_t;

/* On failure, the problem starts with the path of the field at fault, unless the mail is. */
typedef status_t adjudicate_fn(const Hap__V1__Scenario *scenario, adjudication_t *output,
                               problem_t *problem);

/* Checks what all scenarios share, and hands this one to the game that it names. */
MUST_CHECK adjudicate_fn adjudicate_scenario;

/* Checks a given player of a game that has only names and whole scores, against the `count` names
 * before theirs, and gives a copy of the name. */
MUST_CHECK status_t adjudicate_read_player(const Hap__V1__Player *given, char *const *names,
                                           size_t count, arena_t *arena, char **name,
                                           problem_t *problem);

/* Appends one player's secret lines, from the log's line `first` on, under a heading. */
void adjudicate_append_secrets(const adjudication_t *output, size_t first, const char *player);

/* Begins the report with the title that the mail gives, or else the scenario's. */
void adjudicate_append_title(const Hap__V1__Scenario *scenario, adjudication_t *output);

/* The seed that the mail gives, or else the scenario's. */
const char *adjudicate_seed(const Hap__V1__Scenario *scenario, const adjudication_t *output);
