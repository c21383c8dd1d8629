#include "common/record/format.h"

#include "common/match/commands/dispatch.h"
#include "common/record/format1/format1.h"

status_t format_check(const match_t *match, command_t *command, problem_t *problem) {
    bool is_format_1 =
        match_exists(match) ? match->settings.format == RECORD_FORMAT_1 : !command->entry->decided;
    return is_format_1 ? format1_check(match, command, problem)
                       : match_check(match, command, problem);
}

status_t format_prepare(const match_t *match, entry_t *entry, uint32_t readable, arena_t *arena,
                        uint32_t *record_format, problem_t *problem) {
    *record_format = match_exists(match) ? match->settings.format : readable;
    if (*record_format != RECORD_FORMAT_1) return STATUS_OK;
    if (format1_convert(match, entry, arena) && !entry->entered) return STATUS_OK;
    /* The newer record makes an old copy answer UNAVAILABLE, and not take the entry for damage. */
    *record_format = RECORD_FORMAT;
    if (readable == RECORD_FORMAT) return STATUS_OK;
    return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_UPGRADE_UNDER_WAY);
}
