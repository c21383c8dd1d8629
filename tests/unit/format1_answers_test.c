/* New answers to a Gyul! Hap! match that is stored in format 1. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "tests/support/sandbox.h"

static sandbox_t *open_round(uint32_t format) {
    sandbox_t *s = sandbox_new("gyul-hap");
    s->readable = format;
    CALL(s, AS_PLATFORM, "CreateMatch",
         "'game':'gyul-hap','seed':'s','gyulRules':{'skipTest':true}," TWO_SEATS);
    sandbox_skip_to(s, "round", 1);
    assert_int_equal(s->match->settings.format, format);
    return s;
}

static void p1_a_new_answer_counts_as_it_is_read_today(void **state) {
    (void)state;
    static const char *const typed_and_stored[][2] = {
        {"1. 357\\n2. 468\\n3. 129", "357 468 129"}, /* Format 1 reads other answers here. */
        {"10) 753\\n11) 결", "357 GYUL"},            /* It cannot read this one at all. */
        {"1. 결", "GYUL"},
        {"hap 5, 3, 2", "hap 5, 3, 2"},
    };
    for (size_t i = 0; i < COUNT_OF(typed_and_stored); i++) {
        sandbox_t *old = open_round(RECORD_FORMAT_1);
        sandbox_t *new = open_round(RECORD_FORMAT);
        const char *typed = typed_and_stored[i][0];
        assert_string_equal(
            sandbox_json(old, CALL(old, ANN, "SubmitAnswer", "'round':1,'text':'%s'", typed)),
            sandbox_json(new, CALL(new, ANN, "SubmitAnswer", "'round':1,'text':'%s'", typed)));

        entries_t log = sandbox_log_copy(old);
        assert_null(log.items[log.count - 1]->decided);
        assert_string_equal(log.items[log.count - 1]->submit_answer->text, typed_and_stored[i][1]);
        sandbox_destroy(&old);
        sandbox_destroy(&new);
    }
}

static void p1_what_only_format_1_could_read_is_refused_when_it_is_new(void **state) {
    (void)state;
    sandbox_t *s = open_round(RECORD_FORMAT_1);
    REFUSED(s, INVALID_ARGUMENT, "colon", ANN, "SubmitAnswer", "'round':1,'text':'2:15 357'");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p1_a_new_answer_counts_as_it_is_read_today),
        cmocka_unit_test(p1_what_only_format_1_could_read_is_refused_when_it_is_new),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
