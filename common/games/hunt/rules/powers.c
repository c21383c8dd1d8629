#include "common/games/hunt/rules/powers.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/powers/definition.h"
#include "common/match/game.h"

static const struct {
    char *name;
    const power_def_t *const *powers;
} categories[] = {
    {"card", card_powers},
    {"movement", movement_powers},
    {"bonus", bonus_powers},
    {"restriction", restriction_powers},
    {"interaction", interaction_powers},
};

/* An index of the categories' lists. It is built before main() and never changes afterwards. */
static struct {
    const power_def_t *defs[POWERS_MAX];
    uint8_t category_of[POWERS_MAX];
    power_set_t in_category[COUNT_OF(categories)];
    power_set_t all;
    uint32_t newest_version;
} registry = {.newest_version = SHARED_RULES_VERSION};

__attribute__((constructor)) static void build_registry(void) {
    for (size_t category = 0; category < COUNT_OF(categories); category++) {
        for (const power_def_t *const *def = categories[category].powers; *def; def++) {
            power_t power = (*def)->number;
            assert(power < POWERS_MAX && !registry.defs[power]);
            registry.defs[power] = *def;
            registry.category_of[power] = category;
            registry.in_category[category] |= power_bit(power);
            registry.all |= power_bit(power);
            if ((*def)->since_version > registry.newest_version)
                registry.newest_version = (*def)->since_version;
        }
    }
    assert(!(registry.all & (registry.all + 1))); /* No number is skipped. */
}

const power_def_t *power_def(power_t power) {
    assert(power < POWERS_MAX && registry.defs[power]);
    return registry.defs[power];
}

uint32_t hunt_rules_version(void) {
    return registry.newest_version;
}

power_set_t powers_all(void) {
    return registry.all;
}

power_set_t powers_in_version(uint32_t rules_version) {
    power_set_t powers = registry.all;
    for (power_set_t rest = powers; rest && rules_version < registry.newest_version;) {
        power_t power = powers_pop(&rest);
        if (power_def(power)->since_version > rules_version) powers &= ~power_bit(power);
    }
    return powers;
}

char *power_name(power_t power) {
    return (char *)power_def(power)->id;
}

/* The advice has one range of numbers, or one for each category if their sizes differ. */
static status_t refuse_unknown(power_set_t known, const char *text, problem_t *problem) {
    arena_t arena = {0};
    phrases_t ranges = {.arena = &arena};
    unsigned size = powers_count(known & registry.in_category[0]);
    for (size_t i = 0; i < COUNT_OF(categories); i++) {
        unsigned count = powers_count(known & registry.in_category[i]);
        PHRASES_ADD(&ranges, KEY_HUNT_NOTATION_POWER_RANGE, .value = categories[i].name,
                    .max = count);
        if (count != size) size = 0;
    }
    status_t status = REFUSE(problem, STATUS_INVALID_ARGUMENT,
                             size ? KEY_HUNT_NOTATION_POWER : KEY_HUNT_NOTATION_POWER_BY_CATEGORY,
                             .text = excerpt(text, 40).text, .max = size,
                             .n_parts = size ? 0 : ranges.count, .parts = ranges.phrases);
    arena_fini(&arena);
    return status;
}

status_t power_parse_among(power_set_t known, const char *text, power_t *power,
                           problem_t *problem) {
    word_t word = notation_word(text);
    for (power_set_t rest = known; rest;) {
        power_t candidate = powers_pop(&rest);
        if (strcmp(word.text, power_name(candidate)) != 0) continue;
        *power = candidate;
        return STATUS_OK;
    }
    return problem ? refuse_unknown(known, text, problem) : STATUS_INVALID_ARGUMENT;
}

status_t power_parse(const char *text, power_t *power, problem_t *problem) {
    return power_parse_among(registry.all, text, power, problem);
}

status_t powers_parse(char *const *texts, size_t count, power_set_t *powers, problem_t *problem) {
    return powers_parse_among(registry.all, texts, count, powers, problem);
}

status_t powers_parse_among(power_set_t known, char *const *texts, size_t count,
                            power_set_t *powers, problem_t *problem) {
    power_set_t parsed = 0;
    for (size_t i = 0; i < count; i++) {
        power_t power = 0;
        TRY(power_parse_among(known, texts[i], &power, problem));
        if (parsed & power_bit(power))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_POWER_TWICE,
                          .power = power_name(power));
        parsed |= power_bit(power);
    }
    *powers = parsed;
    return STATUS_OK;
}

char **power_names(power_set_t powers, arena_t *arena, size_t *count) {
    *count = powers_count(powers);
    if (!powers) return NULL;
    char **names = ARENA_ARRAY(arena, char *, *count);
    for (size_t i = 0; powers; i++) names[i] = power_name(powers_pop(&powers));
    return names;
}

power_set_t powers_categories(power_set_t powers) {
    power_set_t all = 0;
    while (powers) all |= registry.in_category[registry.category_of[powers_pop(&powers)]];
    return all;
}

char *power_title(power_t power, arena_t *arena) {
    return phrase_text(arena, power_def(power)->title, NULL);
}

Hap__V1__PowerInfo **power_infos(arena_t *arena, size_t *count) {
    *count = powers_count(registry.all);
    Hap__V1__PowerInfo **infos = ARENA_ARRAY(arena, Hap__V1__PowerInfo *, *count);
    for (size_t power = 0; power < *count; power++) {
        const power_def_t *def = power_def(power);
        Hap__V1__PowerInfo *info = MESSAGE_NEW(arena, hap__v1__power_info);
        info->id = (char *)def->id;
        info->category = categories[registry.category_of[power]].name;
        info->title = power_title(power, arena);
        info->text = phrase_text(arena, def->text, NULL);
        info->active = def->active;
        if (def->warning) info->warning = phrase_text(arena, def->warning, NULL);
        infos[power] = info;
    }
    return infos;
}
