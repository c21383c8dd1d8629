/* The folder in which `hap up` keeps its secrets, its Redis and its process ids. */
#pragma once

#include "common/base/arena.h"

#define DEFAULT_DATA "data"

typedef struct {
    arena_t *arena;   /* Holds the paths and secrets that the functions below return. */
    const char *path; /* Absolute. */
} data_folder_t;

/* Makes the folder, and those above it, where missing. Set `arena` first. */
MUST_CHECK status_t data_folder_open(data_folder_t *folder, const char *path, problem_t *problem);

char *data_folder_path(data_folder_t *folder, const char *name);

/* Takes the folder until this process and the children that it starts from now on have ended. */
MUST_CHECK status_t data_folder_lock(data_folder_t *folder, problem_t *problem);

/* The secret in the file of that name, which is made at random if it is missing. */
MUST_CHECK status_t data_folder_secret(data_folder_t *folder, const char *name, char **secret,
                                       problem_t *problem);

/* Replaces a file in one step by one line that only its owner can read. */
MUST_CHECK status_t write_private_file(const char *path, const char *line, problem_t *problem);
