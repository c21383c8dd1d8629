#include "common/match/clock_rules.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/match.h"

bool clock_rules_are_asked(const Hap__V1__CreateMatchRequest *request) {
    clock_choices_t choices = clock_choices_of(request);
    return !clock_choices_are_empty(&choices) || !notation_is_blank(request->preset);
}

clock_choices_t clock_choices_of(const Hap__V1__CreateMatchRequest *request) {
    clock_choices_t choices = HAP__V1__SET_CLOCK_RULES_REQUEST__INIT;
    choices.schedule = request->schedule;
    if (request->early_close_choice_case) {
        choices.early_close_choice_case =
            HAP__V1__SET_CLOCK_RULES_REQUEST__EARLY_CLOSE_CHOICE_EARLY_CLOSE;
        choices.early_close = request->early_close;
    }
    if (request->extensions_choice_case) {
        choices.extensions_choice_case =
            HAP__V1__SET_CLOCK_RULES_REQUEST__EXTENSIONS_CHOICE_EXTENSIONS;
        choices.extensions = request->extensions;
    }
    return choices;
}

bool clock_choices_are_empty(const clock_choices_t *choices) {
    return !choices->schedule && !choices->no_schedule && !choices->early_close_choice_case &&
           !choices->extensions_choice_case;
}

void clock_rules_change(match_t *match, const clock_choices_t *choices, arena_t *arena) {
    if (clock_choices_are_empty(choices)) return;
    const schedule_t *schedule = choices->schedule;
    if (!schedule && !choices->no_schedule) schedule = clock_rules_schedule(match, arena);
    bytes_t packed = schedule ? message_encode(arena, &schedule->base) : text_bytes("");

    clock_rules_t *rules = memory_new(sizeof *rules + packed.size);
    rules->changes = match->clock_rules ? match->clock_rules->changes + 1 : 1;
    rules->extensions =
        choices->extensions_choice_case ? choices->extensions : clock_rules_extensions(match);
    rules->closes_early =
        choices->early_close_choice_case ? choices->early_close : clock_rules_close_early(match);
    rules->schedule_size = packed.size;
    if (packed.size) memcpy(rules->schedule, packed.data, packed.size);
    free(match->clock_rules);
    match->clock_rules = rules;
}

void clock_rules_pass_on(const match_t *match, Hap__V1__CreateMatchRequest *request,
                         arena_t *arena) {
    if (!match->clock_rules) return;
    /* A schedule that has been dropped since may be all that set the pace. */
    request->pace = match_pace(match);
    request->schedule = clock_rules_schedule(match, arena);
    if (request->schedule) request->schedule->first_day = "";
    request->early_close_choice_case =
        HAP__V1__CREATE_MATCH_REQUEST__EARLY_CLOSE_CHOICE_EARLY_CLOSE;
    request->early_close = clock_rules_close_early(match);
    request->extensions_choice_case = HAP__V1__CREATE_MATCH_REQUEST__EXTENSIONS_CHOICE_EXTENSIONS;
    request->extensions = clock_rules_extensions(match);
}

bool clock_rules_close_early(const match_t *match) {
    return !match->clock_rules || match->clock_rules->closes_early;
}

unsigned clock_rules_extensions(const match_t *match) {
    if (match->clock_rules) return match->clock_rules->extensions;
    if (game_has_turns(match->game)) return 0;
    return match->settings.correspondence ? 1 : 0; /* G4 */
}

unsigned clock_rules_extensions_left(const match_t *match, unsigned seat) {
    unsigned allowed = clock_rules_extensions(match), used = match->seats[seat].extensions_used;
    return allowed > used ? allowed - used : 0;
}

bool clock_rules_have_schedule(const match_t *match) {
    return match->clock_rules && match->clock_rules->schedule_size > 0;
}

schedule_t *clock_rules_schedule(const match_t *match, arena_t *arena) {
    if (!clock_rules_have_schedule(match)) return NULL;
    bytes_t packed = {match->clock_rules->schedule, match->clock_rules->schedule_size};
    return MESSAGE_UNPACK(arena, hap__v1__schedule, packed);
}

int64_t clock_rules_deadline_ms(const match_t *match, effects_t *effects) {
    if (!clock_rules_have_schedule(match) || match->phase == &PHASE_OPEN) return 0;
    entry_t *entry = effects->entry;
    if (effects->zones) {
        const schedule_t *schedule = clock_rules_schedule(match, effects->arena);
        if (!entry->decided) entry->decided = MESSAGE_NEW(effects->arena, hap__v1__decisions);
        entry->decided->deadline_ms =
            schedule_deadline_ms(schedule, effects->zones, match->now_ms, effects->arena);
        effects->lacks_zone = entry->decided->deadline_ms == 0;
    }
    return entry && entry->decided ? entry->decided->deadline_ms : 0;
}
