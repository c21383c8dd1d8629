#include "common/match/corrections.h"

#include "common/match/limits.h"
#include "common/match/rating.h"
#include "common/match/text.h"

status_t corrections_admit_reason(const char *reason, problem_t *problem) {
    if (notation_is_blank(reason))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CORRECTION_NO_REASON,
                      .field = "reason");
    return text_check_line("reason", reason, REASON_CHARACTERS_MAX, problem);
}

void corrections_mark(match_t *match, const effects_t *effects) {
    match->is_corrected = true;
    if (effects->is_by_playing_host) {
        match->is_spoiled_by_host = true;
        return;
    }
    /* As a control, this very command may just have unrated it, for a reason that says less. */
    if (match->unrated == RATED) match->unrated_for_good = RATED;
    rating_cancel(match, UNRATED_CORRECTED);
}
