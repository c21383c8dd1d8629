/* Prints the board, the verdicts and the results of Gyul! Hap!. */
#include <stdio.h>

#include "clients/cli/games/gyul/gyul.h"
#include "clients/cli/games/tiles.h"
#include "common/base/memory.h"

void show_symbols(arena_t *arena, char *const *symbols, size_t count) {
    enum { TILE_WIDTH = 18 };
    static const char *const shapes[3] = {"★ ★ ★", "☾ ☾ ☾", "☀ ☀ ☀"};
    gyul_board_t board;
    if (gyul_board_parse(&board, symbols, count, NULL) != STATUS_OK) return;
    int lines = terminal_has_colour() ? 3 : 1;
    for (int row = 0; row < 3; row++) {
        if (row && lines > 1) putchar('\n');
        for (int line = 0; line < lines; line++) {
            for (int place = 3 * row; place < 3 * row + 3; place++) {
                card_t symbol = board.symbols[place];
                printf(line == 0 ? "  %d " : "    ", place + 1);
                fputs(tile_style(arena, symbol), stdout);
                if (line == 1) {
                    printf("%6s%s%7s", "", shapes[symbol / 9], "");
                } else {
                    printf(" %-*s", TILE_WIDTH - 1,
                           line == lines - 1 ? gyul_symbol_name(symbol) : "");
                }
                fputs(style(STYLE_PLAIN), stdout);
            }
            putchar('\n');
        }
    }
}

const char *verdict_words(const char *result, bool is_own) {
    static const struct {
        const char *result, *own, *others;
    } words[] = {
        {"hap", "a hap", "a hap"},
        {"repeat", "already on your sheet", "already on the sheet"},
        {"not-hap", "not a hap", "not a hap"},
        {"gyul", "right, there are no more", "right"},
        {"first-gyul", "right, and you are the first", "right, with the bonus"},
        {"early-gyul", "too early, there is a hap left", "too early"},
        {"closed", "your sheet is closed", "after the sheet had closed"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(words[i].result, result) == 0) return is_own ? words[i].own : words[i].others;
    return NULL;
}

void show_verdicts(Hap__V1__Verdict *const *verdicts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Verdict *verdict = verdicts[i];
        const char *words = verdict_words(verdict->result, true);
        const char *code = STYLE_OF_POINTS(verdict->points);
        if (words) {
            print_line(code, "  %s: %s (%+d)", verdict->answer, words, verdict->points);
        } else {
            print_line(code, "  %s: %s", verdict->answer, verdict->result);
        }
    }
}

void show_gyul_phase(arena_t *arena, const Hap__V1__View *view) {
    if (view->n_tiebreak) {
        print_line(STYLE_PLAIN, "Tied: %s",
                   list_text(arena, view->tiebreak, view->n_tiebreak, ", "));
    }
    if (view->window) show_window(arena, view);
    show_symbols(arena, view->symbols, view->n_symbols);
    if (view->sheet && view->sheet->n_verdicts) {
        print_line(STYLE_BOLD, "Your sheet");
        show_verdicts(view->sheet->verdicts, view->sheet->n_verdicts);
    }
}

char *scores_text(arena_t *arena, Hap__V1__Standing *const *lines, size_t count, bool with_sign) {
    words_t texts = {0};
    for (size_t i = 0; i < count; i++) {
        words_push(
            arena, &texts,
            arena_printf(arena, with_sign ? "%s %+g" : "%s %g", lines[i]->name, lines[i]->score));
    }
    return list_text(arena, texts.at, texts.count, ", ");
}

void show_gyul_outcome(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__GyulResult *result = view->last_round;
    if (!result || view_is_in(view, "round") || view->sheet) return;
    putchar('\n');
    print_line(STYLE_BOLD, "%s is over",
               result->round ? arena_printf(arena, "Round %u", result->round)
                             : "The test round, which does not count,");
    print_line(STYLE_PLAIN, "  Haps: %s", list_text(arena, result->haps, result->n_haps, " "));
    if (result->n_missed) {
        print_line(STYLE_WARNING, "  You missed: %s",
                   list_text(arena, result->missed, result->n_missed, " "));
    }
    if (view->settings && view->settings->gyul_rules &&
        view->settings->gyul_rules->verdicts_at_end) {
        show_verdicts(result->verdicts, result->n_verdicts);
    }
    print_line(STYLE_PLAIN, "  Points: %s",
               scores_text(arena, result->points, result->n_points, true));
    if (result->n_fastest)
        print_line(STYLE_PLAIN, "  Fastest: %s",
                   list_text(arena, result->fastest, result->n_fastest, ", "));
    if (has_window(view)) print_line(STYLE_FAINT, "  `report` has every round of the window.");
}
