#include "common/store/redis_info.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"

const redis_safety_rule_t REDIS_SAFETY_RULES[] = {
    {"maxmemory-policy", "noeviction", "maxmemory_policy", "noeviction",
     "it drops matches when its memory is full"},
    {"appendonly", "yes", "aof_enabled", "1", "a restart loses everything since its last snapshot"},
};

void redis_ask_info(redis_t *redis, uint16_t slot, redis_done_fn *done, void *context) {
    const bytes_t sections[] = {text_bytes("memory"), text_bytes("persistence")};
    redis_call_t call = {.name = "INFO", .arguments = sections, .count = COUNT_OF(sections)};
    redis_call_slot(redis, slot, &call, done, context);
}

void redis_try_functions(redis_t *redis, uint16_t slot, redis_done_fn *done, void *context) {
    static redis_library_t library = {
        .source = "register('probe', function() return 1 end, {'no-writes'})"};
    redis_call_slot(redis, slot, &(redis_call_t){.library = &library, .name = "probe"}, done,
                    context);
}

const char *redis_info_text(const char *info, const char *field,
                            char value[REDIS_INFO_VALUE_SIZE]) {
    size_t length = strlen(field);
    *value = '\0';
    for (const char *line = info; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (strncmp(line, field, length) != 0 || line[length] != ':') continue;
        const char *text = line + length + 1;
        snprintf(value, REDIS_INFO_VALUE_SIZE, "%.*s", (int)strcspn(text, "\r\n"), text);
        break;
    }
    return value;
}

int64_t redis_info_number(const char *info, const char *field) {
    char value[REDIS_INFO_VALUE_SIZE];
    return strtoll(redis_info_text(info, field, value), NULL, 10);
}

bool redis_info_breaks(const char *info, const redis_safety_rule_t *rule,
                       char value[REDIS_INFO_VALUE_SIZE]) {
    redis_info_text(info, rule->field, value);
    if (!*value || strcmp(value, rule->safe_field_value) == 0) return false;
    /* INFO writes a switch as a number, and redis.conf as a word. */
    if (strcmp(value, "0") == 0) memcpy(value, "no", sizeof "no");
    return true;
}
