/* The rows that settings.c reads by and settings_help.c prints. */
#pragma once

#include "common/runtime/settings.h"

typedef enum {
    SETTING_TEXT,    /* const char *, of at least `min` bytes if it is set */
    SETTING_LIST,    /* text_list_t, each item of at least `min` bytes */
    SETTING_NUMBER,  /* int64_t, from `min` to `max` */
    SETTING_SWITCH,  /* bool */
    SETTING_CHOICE,  /* int64_t, the index of the value in `choices` */
    SETTING_ADDRESS, /* const char *, an IPv4 or IPv6 address */
} setting_type_t;

typedef struct {
    const char *name;
    setting_type_t type;
    size_t offset;
    unsigned programs;
    const char
        *fallback; /* The default, as it would be written; NULL makes the setting required. */
    const char *help;
    int64_t min;
    int64_t max;
    const char *choices; /* Such as "auto, on". */
    bool is_secret;      /* Never echoed, and also read from the file that NAME_FILE names. */
    /* A further check of a text, or of each item of a list. The problem says what is accepted. */
    status_t (*check)(const char *value, problem_t *problem);
} setting_t;

extern const setting_t SETTINGS[];
extern const size_t SETTING_COUNT;

/* What the row accepts, such as "a whole number from 0 to 65535"; empty for any text. */
void setting_describe_values(const setting_t *setting, buffer_t *out);
