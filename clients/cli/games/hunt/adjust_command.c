/* The host's command that adjusts a player. */
#include <stdlib.h>
#include <strings.h>

#include "clients/cli/games/hunt/hunt.h"

#define EXAMPLE "adjust bob points +0.5 add SRB 2 remove TGW at C3 because I closed too early"

typedef enum { POINTS, ADD, REMOVE, AT, BECAUSE, CLAUSE_COUNT } clause_t;
static const char *const keywords[] = {"points", "add", "remove", "at", "because"};

/* Sorts the words after the name by the keyword that they follow. The reason may hold any word. */
static status_t read_clauses(const command_run_t *run, words_t clauses[CLAUSE_COUNT]) {
    words_t *open = NULL;
    for (size_t i = 1; i < run->words.count; i++) {
        const char *word = run->words.at[i];
        clause_t clause = open == &clauses[BECAUSE] ? CLAUSE_COUNT : POINTS;
        while (clause < CLAUSE_COUNT && strcasecmp(word, keywords[clause]) != 0) clause++;
        if (clause == CLAUSE_COUNT && open) {
            open->count++;
        } else if (clause == CLAUSE_COUNT || clauses[clause].at) {
            return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                               "\"%.40s\" is out of place. Write it like `" EXAMPLE "`.", word);
        } else {
            open = &clauses[clause];
            open->at = run->words.at + i + 1;
        }
    }
    for (clause_t clause = POINTS; clause < CLAUSE_COUNT; clause++)
        if (clauses[clause].at && !clauses[clause].count)
            return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Something must follow `%s`.",
                               keywords[clause]);
    if (clauses[BECAUSE].at) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "End with `because` and the reason, which everybody will see.");
}

/* The sign is required, since "points 3" could be taken to set the score. */
static status_t read_points(const command_run_t *run, words_t words, double *points) {
    if (!words.count) return STATUS_OK;
    const char *text = words_joined(run->arena, words, 0);
    char *end;
    *points = strtod(text, &end);
    if (strchr("+-", text[0]) && !text[1 + strspn(text + 1, "0123456789.")] && !*end)
        return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "\"%.40s\" is no change of score. Write it with its sign, as +0.5 or -2.",
                       text);
}

static status_t fill_adjust(command_run_t *run) {
    Hap__V1__AdjustPlayerRequest *request = run->request;
    words_t clauses[CLAUSE_COUNT] = {0};
    TRY(read_clauses(run, clauses));
    request->player = run->words.at[0];
    request->at = words_joined(run->arena, clauses[AT], 0);
    request->reason = words_joined(run->arena, clauses[BECAUSE], 0);
    TRY(read_points(run, clauses[POINTS], &request->points));
    TRY(read_items(run, clauses[ADD], &request->add));
    return read_items(run, clauses[REMOVE], &request->remove);
}

static status_t print_adjust_reply(command_run_t *run) {
    const Hap__V1__AdjustPlayerResponse *reply = run->reply;
    if (!reply->unchanged) return STATUS_OK;
    return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "%s",
                       list_text(run->arena, reply->warnings, reply->n_warnings, " "));
}

const cli_command_t hunt_adjust_commands[] = {
    {"adjust", "PLAYER ... because WHY", "Change a score, cards, powers, tome or square",
     "HostService/AdjustPlayer", "The player is adjusted, and everybody is told.", 2, WORDS_ANY,
     .is_control = true, .names_player = true, .fill = fill_adjust, .print = print_adjust_reply,
     .more =
         "Give any of `points +N` or `points -N`, `add ITEMS`, `remove ITEMS` and `at SQUARE`.\n"
         "Items are as in `offer`. Everybody sees the reason, and can tell which powers the\n"
         "player gets or loses. The match becomes unrated.\n\n"
         "  " EXAMPLE},
    {0},
};
