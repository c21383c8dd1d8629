/* `rules`: the powers and the spaces in plain words. */
#include <strings.h>

#include "clients/cli/games/hunt/hunt.h"
#include "clients/cli/games/hunt/spellings.h"

void show_power(const Hap__V1__PowerInfo *power, size_t number, bool with_warning) {
    with_warning = with_warning && *power->warning;
    print_line(STYLE_PLAIN, "  %s%2zu%s %s%s%s (%s): %s%s%s%s", style(STYLE_ACCENT), number,
               style(STYLE_PLAIN), style(STYLE_BOLD), power->title, style(STYLE_PLAIN), power->id,
               power->text, style(STYLE_WARNING), with_warning ? " Mind: " : "",
               with_warning ? power->warning : "");
}

status_t print_hunt_rules(command_run_t *run) {
    const char *topic = run->words.count ? spell_or_keep(run->arena, spell_power,
                                                         words_joined(run->arena, run->words, 0))
                                         : NULL;
    size_t count = 0;
    Hap__V1__PowerInfo **powers = power_infos(run->arena, &count);
    power_t power;
    if (topic && power_read(topic, &power)) {
        show_power(powers[power], power + 1U, true);
        return STATUS_OK;
    }
    bool wants_powers = !topic || strcasecmp(topic, "powers") == 0;
    bool wants_spaces = !topic || strcasecmp(topic, "spaces") == 0;
    if (!wants_powers && !wants_spaces) {
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                           "Ask for `powers`, `spaces`, or one power such as `card-1`.");
    }
    for (size_t i = 0; wants_powers && i < count; i++) show_power(powers[i], i + 1, true);
    Hap__V1__SpaceInfo **spaces = space_infos(run->arena, &count);
    for (size_t i = 0; wants_spaces && i < count; i++) {
        print_line(STYLE_PLAIN, "  (%u) %s%s:%s %s", spaces[i]->number, style(STYLE_BOLD),
                   spaces[i]->title, style(STYLE_PLAIN), spaces[i]->text);
    }
    return STATUS_OK;
}
