/* Command-line flags and help, for every subcommand. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* What `hap` exits with, besides 0. */
enum { EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* One flag. Set one of `on`, `text` and `number`; it keeps its value if the flag is absent. */
typedef struct {
    const char *name;  /* Without the dashes. */
    const char *value; /* What help calls the value, such as "DIR"; NULL for a switch. */
    const char *help;
    bool *on;
    const char **text;
    uint32_t *number;
    uint32_t min;
    uint32_t max;
} flag_t;

typedef struct {
    const char *usage;        /* After "hap ", such as "replay FILE [flags]". */
    const char *about;        /* Printed by --help under the usage. */
    const flag_t *flags;      /* Ends with {0}. May be NULL. */
    const flag_t *more_flags; /* Likewise, for flags that commands share. */
    int words_min;            /* The least and the most arguments that it takes, besides flags. */
    int words_max;
} syntax_t;

/* Reads `--name VALUE`, `--name=VALUE` and switches, in any place until `--`. argv[0] is the
 * subcommand. Moves the other words to argv[1] onwards and returns their number. It ends the
 * program after printing the help (`--help`, `-h`) or naming a mistake. */
int flags_parse(const syntax_t *syntax, int argc, char **argv);
