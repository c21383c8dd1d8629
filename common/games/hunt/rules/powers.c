#include "common/games/hunt/rules/powers.h"

#include <string.h>

#include "common/base/message.h"
#include "common/games/hunt/powers/definition.h"

char *power_name(power_t power) {
    return (char *)power_def(power)->id;
}

status_t power_parse(const char *text, power_t *power, problem_t *problem) {
    word_t word = notation_word(text);
    size_t size = strlen(word.text);
    unsigned number = size ? word.text[size - 1] - '1' : CATEGORY_SIZE;
    for (unsigned i = number; number < CATEGORY_SIZE && i < POWER_COUNT; i += CATEGORY_SIZE) {
        if (strcmp(word.text, power_name(i)) != 0) continue;
        *power = i;
        return STATUS_OK;
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "\"%.40s\" is not a power; write card-, movement-, bonus-, restriction- or "
                       "interaction- and a number from 1 to 5, as in card-1",
                       text);
}

status_t powers_parse(char *const *texts, size_t count, power_set_t *powers, problem_t *problem) {
    power_set_t parsed = 0;
    for (size_t i = 0; i < count; i++) {
        power_t power = 0;
        TRY(power_parse(texts[i], &power, problem));
        if (parsed & power_bit(power)) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "%s is listed twice; there is one copy of each power",
                               power_name(power));
        }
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
    for (power_set_t category = (1 << CATEGORY_SIZE) - 1; category & ALL_POWERS;
         category <<= CATEGORY_SIZE) {
        if (powers & category) all |= category;
    }
    return all;
}

Hap__V1__PowerInfo **power_infos(arena_t *arena, size_t *count) {
    static char *const categories[] = {"card", "movement", "bonus", "restriction", "interaction"};
    Hap__V1__PowerInfo **infos = ARENA_ARRAY(arena, Hap__V1__PowerInfo *, POWER_COUNT);
    for (int power = 0; power < POWER_COUNT; power++) {
        const power_def_t *def = power_def(power);
        Hap__V1__PowerInfo *info = MESSAGE_NEW(arena, hap__v1__power_info);
        info->id = (char *)def->id;
        info->category = categories[power / CATEGORY_SIZE];
        info->title = (char *)def->title;
        info->text = (char *)def->text;
        info->active = def->active;
        if (def->warning) info->warning = (char *)def->warning;
        infos[power] = info;
    }
    *count = POWER_COUNT;
    return infos;
}
