/* What the title of a spreadsheet's column says about the column. */
#pragma once

#include "clients/cli/mail/mail.h"

#define GYUL_WORDS "gyul|gyeol|결"
#define NAME_WORDS                                                                                 \
    "name|player|houseguest|sender|from|who|user|username|author|nickname|surname|이름"

typedef enum {
    COLUMN_OTHER,
    COLUMN_NAME,
    COLUMN_TIME,
    COLUMN_DATE,
    COLUMN_ROUND,
    COLUMN_TEXT,    /* The only kind of which a message may have several. */
    COLUMN_RECORD,  /* An id or a score, which is no mail however much it looks like an answer. */
    COLUMN_SURNAME, /* It goes after the name. Only header_settle() gives this kind. */
    COLUMN_KINDS,
} column_kind_t;

typedef enum {
    TITLE_NO_ROUND,
    TITLE_ONE_ROUND,
    TITLE_UNCLEAR_ROUND, /* As in "Final round" or "Round 1 and 2". */
} title_round_t;

/* The title with spaces between words that were run together, as in "StartDate". */
char *title_spaced(arena_t *arena, const char *title);

/* Whether the title has one of `words`, which are separated by "|". */
bool title_has(const char *title, const char *words);

bool title_is_email(const char *title);

column_kind_t title_kind(arena_t *arena, const char *title);

/* Finds a round in a title such as "Round 2 answers", "R2", "2nd round" or "Tiebreaker". */
title_round_t title_round(const char *title, round_kind_t *kind, int *number);

/* Whether the title asks for a GYUL, as "Do you call GYUL?" does; and whether for nothing else. */
bool title_asks_for_gyul(const char *title);
bool title_asks_only_for_gyul(const char *title);
