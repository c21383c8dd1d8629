#include "common/runtime/zones.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/base/typos.h"
#include "common/runtime/tzif.h"

enum { NAME_SIZE = 64, FILE_BYTES_MAX = 256 * 1024, SHORT_NAME_LENGTH = 6 };

/* Gives no bytes unless it is a plain file of a likely size. They end with a 0 that is not counted.
 */
static bytes_t read_file(const char *name, arena_t *arena) {
    const char *folder = getenv("TZDIR");
    if (!folder || !*folder) folder = "/usr/share/zoneinfo";
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    struct stat about;
    bool is_likely =
        stat(path, &about) == 0 && S_ISREG(about.st_mode) && about.st_size <= FILE_BYTES_MAX;
    FILE *file = is_likely ? fopen(path, "rbe") : NULL;
    if (!file) return text_bytes("");
    uint8_t *data = arena_alloc(arena, (size_t)about.st_size + 1);
    size_t size = fread(data, 1, (size_t)about.st_size, file);
    fclose(file);
    return (bytes_t){data, size};
}

/* Each part of a zone's name begins with a capital, and has no dot. That keeps a user's text inside
 * the folder, and away from what else is there: `localtime`, `right/` and the tables. */
static bool is_zone_name(const char *name) {
    if (strlen(name) >= NAME_SIZE) return false;
    for (const char *at = name;; at++) {
        if (!isupper((unsigned char)*at)) return false;
        while (isalnum((unsigned char)*at) || (*at && strchr("_+-", *at))) at++;
        if (*at != '/') return *at == '\0';
    }
}

static const void *open_zone(const char *name, arena_t *arena) {
    /* These two have files, which keep winter time all year. Few who write them mean that. */
    if (strcmp(name, "EST") == 0 || strcmp(name, "MST") == 0) return NULL;
    return is_zone_name(name) ? tzif_parse(read_file(name, arena), arena) : NULL;
}

static const char *zone_of_short_name(const char *name) {
    static const struct {
        const char *zone, *names[4];
    } known[] = {
        {"America/New_York", {"ET", "EST", "EDT", "Eastern"}},
        {"America/Chicago", {"CT", "CST", "CDT", "Central"}},
        {"America/Denver", {"MT", "MST", "MDT", "Mountain"}},
        {"America/Los_Angeles", {"PT", "PST", "PDT", "Pacific"}},
        {"Europe/London", {"BST", "UK"}},
        {"Europe/Paris", {"CET", "CEST"}},
        {"Asia/Seoul", {"KST", "Korea"}},
        {"Asia/Tokyo", {"JST"}},
        {"Australia/Sydney", {"AEST", "AEDT"}},
        {"UTC", {"UTC", "GMT", "Z"}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        for (size_t j = 0; j < COUNT_OF(known[i].names) && known[i].names[j]; j++)
            if (strcasecmp(known[i].names[j], name) == 0) return known[i].zone;
    return NULL;
}

static const char *city_of(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

/* zone.tab lists the zones, each in the third column of a line. Only their cities are compared, as
 * people often leave the continent out or get it wrong. */
static const char *nearest_zone(const char *name, arena_t *arena) {
    const char *nearest = zone_of_short_name(name);
    if (nearest) return nearest;
    const char *city = city_of(name);
    if (strlen(city) >= NAME_SIZE) return NULL;
    int edits = strlen(city) < SHORT_NAME_LENGTH ? 1 : 2;
    bytes_t table = read_file("zone.tab", arena);
    char *rest = arena_string(arena, (const char *)table.data);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        char zone[NAME_SIZE];
        if (*line == '#' || sscanf(line, "%*s %*s %63s", zone) != 1) continue;
        /* After a match, only a nearer one is of interest. */
        for (; edits >= 0 && is_within_edits(city, city_of(zone), edits); edits--)
            nearest = arena_string(arena, zone);
    }
    return nearest;
}

const zones_t system_zones = {open_zone, tzif_offset, nearest_zone};
