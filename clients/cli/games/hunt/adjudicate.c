/* Applies the rules of Hap Hunt to a scenario, and then to any mail. */
#include "clients/cli/games/hunt/hunt.h"
#include "clients/cli/games/hunt/order_lines.h"
#include "clients/cli/games/hunt/submissions.h"
#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/read.h"
#include "clients/cli/mail/schedule.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"

static void append_holdings(const hunt_t *game, unsigned seat, adjudication_t *output) {
    const hunt_player_t *player = &game->players[seat];
    hunt_items_t items = {player->hand, player->moves, .powers = player->powers,
                          .tome = player->tome};
    for (int side = 0; side < CARDINAL_COUNT; side++)
        items.cardinals[side] = player->cardinals[side];
    buffer_printf(output->text, "- Score %s, holding %s.\n", tenths_text(player->score).text,
                  hunt_items_text(&items, output->log.arena));
}

static void append_report(const hunt_t *game, const char *heading, size_t first,
                          adjudication_t *output) {
    if (!output->text) return;
    if (output->text->size) buffer_append_text(output->text, "\n");
    size_t count = output->log.n_lines - first;
    hunt_report_text(game, heading, count ? output->log.lines + first : NULL, count, output->text);
    for (unsigned seat = 0; output->with_secrets && seat < game->player_count; seat++) {
        adjudicate_append_secrets(output, first, game->players[seat].name);
        append_holdings(game, seat, output);
    }
}

static char *heading_of(const hunt_t *game, arena_t *arena) {
    if (game->phase == HUNT_PREGAME) return "Hap Hunt, pregame";
    if (game->phase == HUNT_PLACEMENT) return "Hap Hunt, placement";
    if (game->phase == HUNT_FINISHED) return "Hap Hunt, finished";
    if (game->phase == HUNT_DRAFT)
        return arena_printf(arena, "Hap Hunt, draft round %u", game->round);
    return arena_printf(arena, "Hap Hunt, round %u of %u", game->round, game->last_round);
}

/* Closes the phase, and reports on the log from line `first` on. `haps` may be NULL. */
static status_t close_phase(const submissions_t *all, const hunt_haps_t *haps, size_t first,
                            problem_t *problem) {
    hunt_t *game = all->game;
    rules_log_t *log = &all->output->log;
    const char *heading = heading_of(game, log->arena);
    submissions_check(all);
    if (game->phase == HUNT_PREGAME) {
        hunt_close_pregame(game);
    } else if (game->phase == HUNT_DRAFT) {
        hunt_close_draft(game, all->picks, NULL, log);
    } else if (game->phase == HUNT_PLACEMENT) {
        hunt_close_placement(game, all->starts, log);
    } else {
        TRY(hunt_update(game, all->orders, haps, log, problem));
        submissions_check_log(all, first);
    }
    append_report(game, heading, first, all->output);
    return STATUS_OK;
}

/* When picks are drawn at random, the seed decides how many rounds the draft takes. So after a
 * draft, entries are skipped until one names a start square. */
static bool skip_until_start(const submissions_t *all, size_t index, size_t first) {
    adjudication_t *output = all->output;
    for (unsigned seat = 0; seat < all->game->player_count; seat++)
        if (all->starts[seat].has_square) return false;
    const Hap__V1__LogLine *line =
        rules_log_add(&output->log, 0, "skipped", KEY_HUNT_ADJUDICATE_NO_START, PARAMS());
    WARN(&output->warnings, AT_FIELD(output->log.arena, "rounds[%zu]", index), "%s It is skipped.",
         line->text);
    append_report(all->game, heading_of(all->game, output->log.arena), first, output);
    return true;
}

static status_t run_entry(hunt_t *game, const Hap__V1__ScenarioRound *entry, size_t index,
                          bool had_draft, adjudication_t *output, problem_t *problem) {
    if (entry->n_symbols || entry->n_answers || *entry->kind) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s: Hap Hunt has trades and orders; for this, set game to gyul-hap",
                           entry->n_symbols   ? "symbols"
                           : entry->n_answers ? "answers"
                                              : "kind");
    }
    size_t first = output->log.n_lines;
    submissions_t all = {game, output};
    TRY(submissions_read_entry(&all, entry, index, problem));
    if (game->phase == HUNT_PLACEMENT && had_draft && skip_until_start(&all, index, first))
        return STATUS_OK;
    hunt_haps_t haps;
    if (game->phase == HUNT_ROUND && !hunt_haps_parse(entry->haps, entry->n_haps, &haps))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "haps: give each seat once, with three cards for each hap");
    return close_phase(&all, entry->n_haps ? &haps : NULL, first, problem);
}

static status_t read_mail(mail_t *mail, const Hap__V1__Scenario *scenario, problem_t *problem) {
    static const setting_key_t unused[] = {SETTING_BOARD, SETTING_PLAYERS, SETTING_ROUNDS,
                                           SETTING_TEST};
    if (!scenario->given)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given: it is missing; give a position with players");
    if (mail->deals)
        return mail_refuse(mail, (source_t){.flag = "deal"}, problem, "Hap Hunt has no use for it");
    mail->reads_as_mail = line_reads_as_mail;
    mail->field_titled = extra_titled;
    TRY(mail_read(mail, problem));
    for (size_t i = 0; i < COUNT_OF(unused); i++) {
        const setting_t *setting = &mail->settings[unused[i]];
        if (!setting->text) continue;
        WARN(mail->warnings, setting->source, "`%s` is passed over, as the position decides that.",
             setting_name(unused[i]));
        mail->settings[unused[i]] = (setting_t){0};
    }
    return STATUS_OK;
}

static status_t run_mail(hunt_t *game, mail_t *mail, adjudication_t *output, problem_t *problem) {
    char *names[HUNT_PLAYERS_MAX];
    mail_find_senders(mail, names, hunt_names(game, names));
    if (mail->n_messages == 0)
        return mail_refuse(mail, NOWHERE, problem, "no line is a player's order, such as `%s: N 2`",
                           names[0]);
    mail->first_round = game->round ? game->round : 1;
    TRY(mail_schedule(mail, 0, 0, problem));
    for (size_t i = 0; i < mail->n_rounds; i++) {
        const mail_round_t *round = mail->rounds[i];
        bool is_numbered = game->phase == HUNT_ROUND || game->phase == HUNT_DRAFT;
        bool fits = is_numbered ? round->kind == ROUND_SCORED && round->number == game->round
                                : game->phase != HUNT_FINISHED && mail->n_rounds == 1;
        if (!fits) {
            return mail_refuse(mail, round->source, problem,
                               "the mail is for %s, but the position is \"%s\"",
                               mail_round_name(mail, round), heading_of(game, output->log.arena));
        }
        size_t first = output->log.n_lines;
        submissions_t all = {game, output};
        submissions_read_mail(&all, round);
        TRY(close_phase(&all, NULL, first, problem));
    }
    return STATUS_OK;
}

status_t adjudicate_hunt(const Hap__V1__Scenario *scenario, adjudication_t *output,
                         problem_t *problem) {
    if (output->mail) TRY(read_mail(output->mail, scenario, problem));
    adjudicate_append_title(scenario, output);
    seed_t seed = seed_from_text(adjudicate_seed(scenario, output));
    hunt_t game;
    TRY_WITHIN(hunt_from_position(&game, scenario->given, &seed, problem), "given");
    bool had_draft = game.phase <= HUNT_DRAFT;
    if (scenario->n_rounds == 0 && !output->mail)
        append_report(&game, heading_of(&game, output->log.arena), 0, output);
    for (size_t i = 0; i < scenario->n_rounds; i++) {
        if (game.phase == HUNT_FINISHED) {
            return problem_set(
                problem, STATUS_INVALID_ARGUMENT,
                "rounds[%zu]: the match ended with round %u; remove the entries from "
                "here on",
                i, game.last_round);
        }
        TRY_WITHIN(run_entry(&game, scenario->rounds[i], i, had_draft, output, problem),
                   "rounds[%zu]", i);
    }
    if (output->mail) TRY(run_mail(&game, output->mail, output, problem));
    output->position = hunt_position(&game, output->log.arena);
    return STATUS_OK;
}
