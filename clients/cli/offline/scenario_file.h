/* Reads a JSON file for `hap adjudicate`: a scenario, a rule case, what `--json` printed, or a bare
 * position. The last two may have a scenario's other fields added. */
#pragma once

#include "common/base/message.h"
#include "hap/v1/scenario.pb-c.h"

typedef struct {
    bytes_t contents;
    Hap__V1__Scenario *scenario;
    /* Where the file has the scenario's `given`, if it is a printed position: "position", or "" at
     * the top. Otherwise NULL. */
    const char *position_path;
    bool says_boards; /* In place of `rounds`. */
    bool says_calls;  /* In place of `answers`. */
} scenario_file_t;

/* A problem begins with its line. */
MUST_CHECK status_t scenario_file_read(scenario_file_t *file, arena_t *arena, bytes_t contents,
                                       problem_t *problem);

/* Turns text that begins with a path in the scenario into "line 3: path...", as the file has it. */
char *scenario_file_locate(const scenario_file_t *file, arena_t *arena, const char *text);
