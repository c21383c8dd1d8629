/* Questions about one Redis primary, which the services and `hap admin doctor` both ask. They need
 * no administrative command, which the documented ACL and managed products deny. */
#pragma once

#include "common/store/redis.h"

enum { REDIS_INFO_VALUE_SIZE = 128, REDIS_SAFETY_RULE_COUNT = 2 };

/* A setting that must have one value, or else Redis can lose matches. */
typedef struct {
    const char *setting;    /* Its name in redis.conf. */
    const char *safe_value; /* Likewise. */
    const char *field;      /* Where INFO shows it. */
    const char *safe_field_value;
    const char *danger; /* What can happen otherwise, as a clause. */
} redis_safety_rule_t;

extern const redis_safety_rule_t REDIS_SAFETY_RULES[REDIS_SAFETY_RULE_COUNT];

/* The reply is the part of INFO's text that the safety rules need. */
void redis_ask_info(redis_t *redis, uint16_t slot, redis_done_fn *done, void *context);

/* Loads and calls a function that does nothing. STATUS_INTERNAL means that this Redis, or this
 * user, cannot run functions. */
void redis_try_functions(redis_t *redis, uint16_t slot, redis_done_fn *done, void *context);

/* Copies a field's value, which is empty if there is no such field, and returns `value`. */
const char *redis_info_text(const char *info, const char *field, char value[REDIS_INFO_VALUE_SIZE]);

/* 0 if there is no such field. */
int64_t redis_info_number(const char *info, const char *field);

/* Whether INFO shows that the rule is broken. If so, `value` is the setting's present value. */
bool redis_info_breaks(const char *info, const redis_safety_rule_t *rule,
                       char value[REDIS_INFO_VALUE_SIZE]);
