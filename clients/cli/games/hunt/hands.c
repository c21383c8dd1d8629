/* `hands`: every player's secrets, for a host who sees all. */
#include <stdio.h>

#include "clients/cli/games/hunt/hunt.h"
#include "common/json/json.h"

static const char *submission_text(arena_t *arena, const Hap__V1__View *view,
                                   const Hap__V1__Player *player) {
    if (player->frozen) return "frozen";
    if (player->order) return order_text(arena, player->order);
    if (player->n_picks) return list_text(arena, player->picks, player->n_picks, " ");
    if (*player->start) return player->start;
    bool owes_nothing = view_is_over(view) || (view_is_in(view, "draft") && !player->picks_owed);
    return owes_nothing ? "-" : "not yet";
}

/* A name comes last in its row, since a terminal may draw it wider or narrower than its length. */
static void show_table(arena_t *arena, const Hap__V1__View *view) {
    const char *title = view_is_in(view, "draft")       ? "Picks"
                        : view_is_in(view, "placement") ? "Start"
                                                        : "Order";
    const char **submissions = ARENA_ARRAY(arena, const char *, view->n_players);
    size_t width = strlen(title);
    for (size_t i = 0; i < view->n_players; i++) {
        submissions[i] = submission_text(arena, view, view->players[i]);
        if (strlen(submissions[i]) > width) width = strlen(submissions[i]);
    }
    printf("  Score  At  Cardinal  Move cards  %-*s  Player\n", (int)width, title);
    for (size_t i = 0; i < view->n_players; i++) {
        const Hap__V1__Player *player = view->players[i];
        printf("  %5g  %-2s  %-8s  %-10s  %-*s  %s%s\n", player->score,
               *player->at ? player->at : "-",
               list_text(arena, player->cardinals, player->n_cardinals, " "),
               numbers_text(arena, player->moves, player->n_moves, " "), (int)width, submissions[i],
               player->name, player->tome ? ", with a tome" : "");
    }
}

void show_hands(arena_t *arena, const Hap__V1__View *view) {
    print_line(STYLE_BOLD, "Secret, for the host alone. Do not post this part:");
    show_table(arena, view);
    for (size_t i = 0; i < view->n_players; i++) {
        const Hap__V1__Player *player = view->players[i];
        print_line(STYLE_BOLD, "%s", player->name);
        show_hand(arena, player, "  ");
        show_powers(arena, player, "  ");
        show_warnings(player->warnings, player->n_warnings);
    }
}

static status_t print_hands(command_run_t *run) {
    const Hap__V1__View *view = run->view;
    if (!view->n_players) {
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION,
                           "There are no hands to see. That takes the host's link, to a match "
                           "that has players and was made with \"hostSees\": \"all\".");
    }
    if (run->as_json) {
        for (size_t i = 0; i < view->n_players; i++)
            print_json(&view->players[i]->base, JSON_ONE_LINE);
        return STATUS_OK;
    }
    show_hands(run->arena, view);
    show_hunt_offers(run->arena, view);
    return STATUS_OK;
}

const cli_command_t hunt_host_commands[] = {
    {"hands", "", "Show every score, hand, order and offer", .print = print_hands,
     .more = "It is for the host of a Hap Hunt that was made with \"hostSees\": \"all\"."},
    {0},
};
