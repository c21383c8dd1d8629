#include "common/record/picture_read.h"

#include "common/base/message.h"
#include "common/games/picture.h"

static bool names_a_phase(const Hap__V1__GetPictureRequest *request) {
    return request->round || !notation_is_blank(request->phase);
}

/* The closed phase whose picture is asked for, or NULL for the match as it stands. */
static status_t find_past_phase(const read_t *read, const phase_t **phase, problem_t *problem) {
    const Hap__V1__GetPictureRequest *request = read->request;
    const match_t *match = read->match;
    const game_record_t *record = match->game->record;
    *phase = names_a_phase(request) ? record->round_phase : NULL;
    if (!notation_is_blank(request->phase))
        TRY(read_reported_phase(read, request->phase, phase, problem));
    if (record->pictures_open_round && *phase == match->phase && request->round == match->round)
        *phase = NULL;
    return STATUS_OK;
}

status_t picture_read_check(const read_t *read, unsigned *parts, problem_t *problem) {
    const Hap__V1__GetPictureRequest *request = read->request;
    word_t format = notation_word(request->format);
    if (!notation_is_blank(request->format) && strcmp(format.text, "svg") != 0 &&
        strcmp(format.text, "png") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PICTURE_UNKNOWN_FORMAT,
                      .field = "format", .text = excerpt(request->format, 40).text);
    if (request->shown_seq && names_a_phase(request))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PICTURE_CARDS_OR_BOARD,
                      .field = "shownSeq");
    const phase_t *phase;
    TRY(find_past_phase(read, &phase, problem));
    *parts = (request->shown_seq ? HISTORY_EVENTS : 0) | (phase ? HISTORY_PICTURES : 0);
    return STATUS_OK;
}

/* It looks only at the viewer's own events, so nobody gets cards that were shown to others. */
static status_t draw_event(const read_t *read, const history_t *history, uint32_t seq,
                           buffer_t *svg, problem_t *problem) {
    const game_record_t *record = read->match->game->record;
    buffer_t encoded = {0};
    event_reader_t reader;
    if (event_reader_open(&reader, history_events(history), read->match, &read->viewer, seq - 1))
        event_reader_append(&reader, &encoded);
    const Hap__V1__ListEventsResponse *page =
        MESSAGE_UNPACK(read->arena, hap__v1__list_events_response, buffer_bytes(&encoded));
    buffer_fini(&encoded);
    if (page->n_events > 0 && record->event_picture &&
        record->event_picture(read->match, page->events[0], read->arena, svg))
        return STATUS_OK;
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_PICTURE_NO_SUCH_EVENT, .field = "shownSeq",
                  .count = seq);
}

static status_t draw(const read_t *read, const history_t *history, buffer_t *svg,
                     problem_t *problem) {
    const Hap__V1__GetPictureRequest *request = read->request;
    if (request->shown_seq) return draw_event(read, history, request->shown_seq, svg, problem);
    const phase_t *phase;
    TRY(find_past_phase(read, &phase, problem));
    if (phase) return history_picture(history, phase, request->round, svg, problem);
    return read->match->game->record->picture(read->match, read->arena, svg, problem);
}

status_t picture_read_answer(const read_t *read, const history_t *history, buffer_t *out,
                             problem_t *problem) {
    (void)out;
    buffer_t svg = {0};
    TRY(draw(read, history, &svg, problem));
    Hap__V1__GetPictureResponse *reply = (Hap__V1__GetPictureResponse *)read->reply;
    reply->svg = arena_string(read->arena, buffer_text(&svg));
    reply->caption = picture_caption(reply->svg, read->arena);
    buffer_fini(&svg);
    return STATUS_OK;
}
