#include "common/match/report.h"

#include "common/match/gyul_table.h"
#include "common/match/offers.h"
#include "common/match/phase.h"
#include "common/match/standings.h"

static void append_words(buffer_t *out, const char *label, char *const *words, size_t count) {
    buffer_append_text(out, label);
    for (size_t i = 0; i < count; i++) buffer_printf(out, " %s", words[i]);
    buffer_append_text(out, count ? "\n" : " none\n");
}

static void append_standings(const match_t *match, arena_t *arena, buffer_t *out) {
    size_t count = 0;
    Hap__V1__Standing **standings = standings_of(match, arena, &count);
    if (count == 0) return;
    buffer_append_text(out,
                       match->phase == PHASE_FINISHED ? "\nFinal standings\n" : "\nStandings\n");
    standings_text(standings, count, out);
}

static void append_gyul_round(const match_t *match, const char *heading, arena_t *arena,
                              buffer_t *out) {
    const Hap__V1__GyulResult *result = standings_last_round(match, NOBODY, arena);
    const char *kind = result->round == 0                       ? " (the test, unscored)"
                       : result->round > match->settings.rounds ? " (a tiebreaker)"
                                                                : "";
    buffer_printf(out, "%s%s\n```\n", heading, kind);
    gyul_board_text(&match->gyul->last.board, out);
    buffer_append_text(out, "```\n");
    append_words(out, "Haps:", result->haps, result->n_haps);
    buffer_append_text(out, "\nThis round\n");
    standings_text(result->points, result->n_points, out);
}

void report_public(const match_t *match, phase_t phase, uint32_t round, buffer_t *out) {
    arena_t arena = {0};
    const char *title = match->settings.title;
    const char *heading = title
                              ? arena_printf(&arena, "%s: %s", title, phase_text(phase, round).text)
                              : arena_string(&arena, phase_title(phase, round).text);
    if (match->gyul) {
        append_gyul_round(match, heading, &arena, out);
    } else {
        size_t count = 0;
        Hap__V1__LogLine **lines =
            update_lines_read(&match->hunt->lines, LINES_PUBLIC, &arena, &count);
        hunt_report_text(&match->hunt->game, heading, lines, count, out);
    }
    append_standings(match, &arena, out);
    arena_fini(&arena);
}

/* Each field that is set, as its name and value. */
static void append_order(const Hap__V1__Order *order, buffer_t *out) {
    const char *separator = "";
    for (unsigned i = 0; i < hap__v1__order__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &hap__v1__order__descriptor.fields[i];
        const char *values = (const char *)order + field->offset;
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(const size_t *)((const char *)order + field->quantifier_offset);
            values = *(const char *const *)values;
        }
        bool is_text = field->type == PROTOBUF_C_TYPE_STRING;
        if (count == 0 || (is_text ? !**(char *const *)values : !*(const uint32_t *)values))
            continue;
        buffer_printf(out, "%s%s", separator, field->name);
        separator = ", ";
        for (size_t n = 0; n < count && field->type != PROTOBUF_C_TYPE_BOOL; n++) {
            if (is_text)
                buffer_printf(out, " %s", ((char *const *)values)[n]);
            else
                buffer_printf(out, " %u", ((const uint32_t *)values)[n]);
        }
    }
}

static void reveal_hunt(const replay_t *replay, arena_t *arena, buffer_t *out) {
    const match_t *match = replay->match;
    size_t count = 0;
    const hunt_trade_t *trades = replay_trades(replay, &count);
    for (size_t i = 0; replay->phase != PHASE_DRAFT && i < count; i++)
        buffer_printf(out, "- %s %s\n", match->seats[trades[i].from].name,
                      offer_deed(match, &trades[i], arena));
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const Hap__V1__Order *order = replay_submission(replay, seat, arena);
        buffer_printf(out, "- %s submitted %s", match->seats[seat].name, order ? "" : "nothing");
        if (order) append_order(order, out);
        buffer_append_text(out, ".\n");
    }
    Hap__V1__LogLine **lines =
        update_lines_read(&match->hunt->lines, LINES_ALL & ~LINES_PUBLIC, arena, &count);
    for (size_t i = 0; i < count; i++) buffer_printf(out, "- %s\n", lines[i]->text);
}

static void reveal_gyul(const match_t *match, buffer_t *out) {
    const gyul_round_t *round = &match->gyul->last;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(round->players & seat_bit(seat))) continue;
        const marked_sheet_t *sheet = &round->sheets[seat];
        buffer_printf(out, "- %s answered", match->seats[seat].name);
        for (size_t i = 0; i < sheet->mark_count; i++)
            buffer_printf(out, "%s %s (%s)", i ? "," : "",
                          gyul_answer_text(sheet->marks[i].answer).text,
                          gyul_verdict_name(sheet->marks[i].verdict));
        buffer_append_text(out, sheet->mark_count ? ".\n" : " nothing.\n");
    }
}

void report_revealed(const replay_t *replay, buffer_t *out) {
    arena_t arena = {0};
    report_public(replay->match, replay->phase, replay->round, out);
    buffer_printf(out, "\nSecrets of %s\n", phase_text(replay->phase, replay->round).text);
    if (replay->match->gyul)
        reveal_gyul(replay->match, out);
    else
        reveal_hunt(replay, &arena, out);
    arena_fini(&arena);
}
