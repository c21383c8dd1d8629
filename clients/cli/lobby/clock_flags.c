#include "clients/cli/lobby/clock_flags.h"

#include "clients/cli/files/spelling.h"
#include "clients/cli/match/local_time.h"
#include "clients/cli/match/schedule_text.h"
#include "common/base/message.h"

void clock_flags_apply(const clock_flags_t *flags, Hap__V1__CreateMatchRequest *request,
                       arena_t *arena) {
    if (flags->preset) request->preset = (char *)flags->preset;
    if (flags->no_early_close) {
        request->early_close_choice_case =
            HAP__V1__CREATE_MATCH_REQUEST__EARLY_CLOSE_CHOICE_EARLY_CLOSE;
        request->early_close = false;
    }
    if (flags->extensions != EXTENSIONS_NOT_GIVEN) {
        request->extensions_choice_case =
            HAP__V1__CREATE_MATCH_REQUEST__EXTENSIONS_CHOICE_EXTENSIONS;
        request->extensions = flags->extensions;
    }
    if (!request->schedule && (flags->at || flags->zone || flags->first_day || flags->skip))
        request->schedule = MESSAGE_NEW(arena, hap__v1__schedule);
    schedule_t *schedule = request->schedule;
    if (!schedule) return;
    if (flags->at) schedule->at = spell_or_keep(arena, spell_time_of_day, flags->at);
    if (flags->zone) schedule->zone = (char *)flags->zone;
    if (!*schedule->zone) schedule->zone = local_zone_name(arena);
    if (flags->first_day) schedule->first_day = spell_or_keep(arena, spell_day, flags->first_day);
    if (flags->skip) schedule_text_add_skips(arena, words_read(arena, flags->skip, 0), schedule);
}
