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

/* Locks the folder until this process, and the children that it starts afterwards, have ended. */
MUST_CHECK status_t data_folder_lock(data_folder_t *folder, problem_t *problem);

/* Reads the secret in the file of that name. If there is no such file, it writes a random one. */
MUST_CHECK status_t data_folder_secret(data_folder_t *folder, const char *name, char **secret,
                                       problem_t *problem);

/* Atomically replaces a file with one line of text, which only its owner can read. */
MUST_CHECK status_t write_private_file(const char *path, const char *line, problem_t *problem);
