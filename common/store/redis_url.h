/* Where Redis is, and how to log in. */
#pragma once

#include "common/base/status.h"

enum { REDIS_HOST_SIZE = 256, REDIS_CREDENTIAL_SIZE = 512 };

typedef struct {
    char host[REDIS_HOST_SIZE]; /* A name, an IP address, or the path of a Unix socket. */
    int port;                   /* 0 for a Unix socket. */
    int database;
    char user[REDIS_CREDENTIAL_SIZE];
    char password[REDIS_CREDENTIAL_SIZE];
} redis_url_t;

/* Reads redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE] or unix://[[USER]:PASSWORD@]/PATH[?db=N].
 * The problem never quotes the text, which may hold a password. */
MUST_CHECK status_t redis_url_parse(const char *text, redis_url_t *url, problem_t *problem);
