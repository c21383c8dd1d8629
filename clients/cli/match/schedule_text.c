#include "clients/cli/match/schedule_text.h"

#include <strings.h>

#include "clients/cli/files/spelling.h"
#include "clients/cli/match/local_time.h"

/* Takes the words up to the next `from` or `skip` off the front. */
static words_t take_part(words_t *words) {
    words_t part = {words->at, 0};
    for (; words->count > 0; words->at++, words->count--, part.count++)
        if (strcasecmp(*words->at, "from") == 0 || strcasecmp(*words->at, "skip") == 0) break;
    return part;
}

void schedule_text_add_skips(arena_t *arena, words_t words, schedule_t *schedule) {
    words_t days = {0}, added = spell_words(arena, spell_day, words);
    for (size_t i = 0; i < schedule->n_skip_days; i++)
        words_push(arena, &days, schedule->skip_days[i]);
    for (size_t i = 0; i < added.count; i++) {
        if (strcasecmp(added.at[i], "none") == 0)
            days = (words_t){0};
        else if (strcasecmp(added.at[i], "and") != 0 && !has_text(days.at, days.count, added.at[i]))
            words_push(arena, &days, added.at[i]);
    }
    schedule->skip_days = days.at;
    schedule->n_skip_days = days.count;
}

/* A time may take two words, as `9 pm` does, and whatever follows it is the zone. */
static void read_time_and_zone(arena_t *arena, words_t words, schedule_t *schedule) {
    words = words_split(arena, words, ", ");
    size_t used = 0;
    if (words.count > 0 && strspn(words.at[0], "0123456789") > 0) {
        const char *pair = words_joined(arena, (words_t){words.at, words.count > 1 ? 2 : 1}, 0);
        used = words.count > 1 && spell_time_of_day(arena, pair) ? 2 : 1;
        schedule->at = spell_or_keep(arena, spell_time_of_day, used == 2 ? pair : words.at[0]);
    }
    if (used < words.count) schedule->zone = words_joined(arena, words, used);
}

status_t schedule_text_read(arena_t *arena, words_t words, schedule_t *schedule,
                            problem_t *problem) {
    read_time_and_zone(arena, take_part(&words), schedule);
    while (words.count > 0) {
        const char *keyword = *words.at++;
        words.count--;
        words_t part = take_part(&words);
        if (part.count == 0)
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "Give a day after `%s`, such as 2027-01-04.", keyword);
        if (strcasecmp(keyword, "skip") == 0)
            schedule_text_add_skips(arena, part, schedule);
        else
            schedule->first_day = spell_or_keep(arena, spell_day, words_joined(arena, part, 0));
    }
    return STATUS_OK;
}

char *schedule_text(arena_t *arena, const schedule_t *schedule) {
    const char *skipped = list_text(arena, schedule->skip_days, schedule->n_skip_days, ", ");
    return arena_printf(arena, "%s, %s time%s%s%s%s", schedule->at, schedule->zone,
                        *schedule->first_day ? ", from " : "", schedule->first_day,
                        schedule->n_skip_days ? ", but not on " : "",
                        schedule->n_skip_days ? skipped : "");
}
