#include "common/runtime/settings.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/base/typos.h"
#include "common/runtime/log.h"
#include "common/runtime/settings_table.h"

enum { NAME_SIZE = 64, FILE_SIZE_MAX = 16 * 1024, TYPO_EDITS_MAX = 2, SHORT_NAME_LENGTH = 12 };

static const char PREFIX[] = "HAP_";
static const char FILE_SUFFIX[] = "_FILE";
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) text[--length] = '\0';
    return text;
}

/* Kubernetes sets NAME_PORT=tcp://ADDRESS:PORT in every pod for each Service in its namespace, so a
 * Service called `hap` or `hap-admin` sets what looks like one of our settings. */
static bool is_service_link(const char *entry) {
    const char *equals = strchr(entry, '=');
    const char *suffix = strstr(entry, "_PORT=");
    if (!suffix || suffix + strlen("_PORT") != equals) return false;
    return strncmp(equals, "=tcp://", 7) == 0 || strncmp(equals, "=udp://", 7) == 0 ||
           strncmp(equals, "=sctp://", 8) == 0;
}

/* NULL if the variable is absent or blank, as compose files pass unset ones on as empty. */
static char *look_up(arena_t *arena, char *const *environment, const char *name) {
    size_t length = strlen(name);
    for (; *environment; environment++) {
        if (strncmp(*environment, name, length) != 0 || (*environment)[length] != '=') continue;
        if (is_service_link(*environment)) {
            log_warn("%.100s is ignored: it looks like what Kubernetes sets for a Service. Set %s "
                     "to a number, or `enableServiceLinks: false` on the pod.",
                     *environment, name);
            return NULL;
        }
        char *value = trim(arena_string(arena, *environment + length + 1));
        return *value ? value : NULL;
    }
    return NULL;
}

status_t settings_read_file(arena_t *arena, const char *path, char **value, problem_t *problem) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return problem_set(problem, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_INVALID_ARGUMENT,
                           "cannot read %s: %s", path, strerror(errno));
    }
    char text[FILE_SIZE_MAX + 1];
    size_t size = fread(text, 1, sizeof text, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "cannot read %s: %s", path,
                           strerror(error));
    }
    if (size > FILE_SIZE_MAX || memchr(text, '\0', size)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s must be UTF-8 text of at most %d bytes", path, FILE_SIZE_MAX);
    }
    text[size] = '\0';
    size_t mark = strlen(BYTE_ORDER_MARK);
    *value = arena_string(arena, trim(text + (strncmp(text, BYTE_ORDER_MARK, mark) ? 0 : mark)));
    return **value ? STATUS_OK : problem_set(problem, STATUS_INVALID_ARGUMENT, "%s is empty", path);
}

static text_list_t split(arena_t *arena, const char *text) {
    text_list_t list = {0};
    char *rest = arena_string(arena, text);
    for (char *item; (item = strsep(&rest, ",\r\n"));) {
        item = trim(item);
        if (!*item) continue;
        list.items = arena_grow(arena, list.items, list.count, sizeof *list.items);
        list.items[list.count++] = item;
    }
    return list;
}

static bool parse_choice(arena_t *arena, const char *choices, const char *text, int64_t *index) {
    text_list_t list = split(arena, choices);
    for (size_t i = 0; i < list.count; i++) {
        if (strcasecmp(list.items[i], text) != 0) continue;
        *index = (int64_t)i;
        return true;
    }
    return false;
}

bool settings_parse_number(const char *text, int64_t min, int64_t max, int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return errno == 0 && end != text && *end == '\0' && *number >= min && *number <= max;
}

static bool is_address(const char *text) {
    struct in6_addr address;
    return inet_pton(AF_INET, text, &address) == 1 || inet_pton(AF_INET6, text, &address) == 1;
}

/* Stores the value in its field, and says whether it has the row's type and bounds. */
static bool parse(settings_t *settings, const setting_t *setting, const char *text) {
    void *field = (char *)settings + setting->offset;
    int64_t index = 0;
    switch (setting->type) {
    case SETTING_TEXT:
        *(const char **)field = text;
        return !*text || (int64_t)strlen(text) >= setting->min;
    case SETTING_ADDRESS:
        if (strcasecmp(text, "localhost") == 0) text = "127.0.0.1";
        *(const char **)field = text;
        return !*text || is_address(text);
    case SETTING_LIST: {
        text_list_t list = split(&settings->arena, text);
        *(text_list_t *)field = list;
        for (size_t i = 0; i < list.count; i++) {
            if ((int64_t)strlen(list.items[i]) < setting->min) return false;
        }
        return true;
    }
    case SETTING_NUMBER:
        *(int64_t *)field = -1;
        return !*text || settings_parse_number(text, setting->min, setting->max, field);
    case SETTING_CHOICE:
        return parse_choice(&settings->arena, setting->choices, text, field);
    case SETTING_SWITCH:
        if (!parse_choice(&settings->arena, "off,on,false,true,no,yes,0,1", text, &index)) break;
        *(bool *)field = index % 2;
        return true;
    }
    return false;
}

static status_t check_further(settings_t *settings, const setting_t *setting, const char *text,
                              problem_t *problem) {
    if (!setting->check || !*text) return STATUS_OK;
    if (setting->type != SETTING_LIST) return setting->check(text, problem);
    text_list_t list = split(&settings->arena, text);
    for (size_t i = 0; i < list.count; i++) TRY(setting->check(list.items[i], problem));
    return STATUS_OK;
}

static status_t refuse(const setting_t *setting, const char *text, problem_t *problem) {
    buffer_t values = {0};
    setting_describe_values(setting, &values);
    if (!*text) {
        problem_set(problem, STATUS_INVALID_ARGUMENT, "not set, and it has no default; give %s",
                    values.size ? buffer_text(&values) : "a value");
    } else if (setting->is_secret) {
        problem_set(problem, STATUS_INVALID_ARGUMENT, "give %s", buffer_text(&values));
    } else {
        problem_set(problem, STATUS_INVALID_ARGUMENT, "\"%.80s\" is not accepted; give %s", text,
                    buffer_text(&values));
    }
    buffer_fini(&values);
    return STATUS_INVALID_ARGUMENT;
}

static status_t load_one(settings_t *settings, const setting_t *setting, char *const *environment,
                         unsigned programs, problem_t *problem) {
    arena_t *arena = &settings->arena;
    char *value = look_up(arena, environment, setting->name);
    const char *file_name = arena_printf(arena, "%s%s", setting->name, FILE_SUFFIX);
    const char *path = setting->is_secret ? look_up(arena, environment, file_name) : NULL;
    if (path && value) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s is set too; keep one of the two",
                           file_name);
    }
    if (path && settings_read_file(arena, path, &value, problem) != STATUS_OK) {
        return problem_prefix(problem, STATUS_INVALID_ARGUMENT, "%s", file_name);
    }
    const char *text = value ? value : setting->fallback;
    if (!text && (setting->programs & programs)) return refuse(setting, "", problem);
    if (!text) text = "";
    if (!parse(settings, setting, text)) return refuse(setting, text, problem);
    return check_further(settings, setting, text, problem);
}

/* Other HAP_ names belong to clients and tests, so only a near miss of a setting is refused. */
static status_t check_name(const char *name, problem_t *problem) {
    char meant[NAME_SIZE] = "";
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        for (int as_file = 0; as_file <= SETTINGS[i].is_secret; as_file++) {
            char known[NAME_SIZE];
            snprintf(known, sizeof known, "%s%s", SETTINGS[i].name, as_file ? FILE_SUFFIX : "");
            if (strcmp(name, known) == 0) return STATUS_OK;
            int edits = strlen(known) < SHORT_NAME_LENGTH ? 1 : TYPO_EDITS_MAX;
            if (is_within_edits(name, known, *meant ? 1 : edits)) memcpy(meant, known, NAME_SIZE);
        }
    }
    if (!*meant) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s is not a setting; did you mean %s?",
                       name, meant);
}

/* Only timers send webhooks, so the other services need neither the secret nor the file. */
static status_t check_webhook(const settings_t *settings, unsigned programs, problem_t *problem) {
    if (settings->webhook_url[0] && settings->webhook_secrets.count == 0)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "HAP_WEBHOOK_SECRET: not set, and HAP_WEBHOOK_URL needs one; make it "
                           "with `echo whsec_$(openssl rand -base64 32)`");
    if (!settings->webhook_url[0] && settings->webhook_secrets.count > 0 && (programs & FOR_TIMER))
        log_warn("HAP_WEBHOOK_SECRET is set and HAP_WEBHOOK_URL is not, so the deployment's "
                 "webhook is off");
    if (settings->webhook_ca_file[0] && access(settings->webhook_ca_file, R_OK) != 0)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "HAP_WEBHOOK_CA_FILE: cannot read %s: %s", settings->webhook_ca_file,
                           strerror(errno));
    return STATUS_OK;
}

status_t settings_load(settings_t *settings, char *const *environment, unsigned programs,
                       problem_t *problem) {
    *settings = (settings_t){0};
    for (char *const *entry = environment; *entry; entry++) {
        if (strncasecmp(*entry, PREFIX, strlen(PREFIX)) != 0 || is_service_link(*entry)) continue;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        TRY(check_name(name, problem));
    }
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        status_t status = load_one(settings, &SETTINGS[i], environment, programs, problem);
        if (status != STATUS_OK) return problem_prefix(problem, status, "%s", SETTINGS[i].name);
    }
    if (programs & (FOR_TIMER | FOR_UP)) TRY(check_webhook(settings, programs, problem));
    size_t length = strlen(settings->public_url);
    while (length > 0 && settings->public_url[length - 1] == '/') length--;
    settings->public_url = arena_text(&settings->arena, settings->public_url, length);
    return STATUS_OK;
}

void settings_fini(settings_t *settings) {
    arena_fini(&settings->arena);
}
