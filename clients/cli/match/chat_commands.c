/* The commands for chat. */
#include "clients/cli/match/command.h"
#include "common/base/notation.h"

static status_t fill_tell(command_run_t *run) {
    Hap__V1__SendChatRequest *request = run->request;
    request->to = run->words.at[0];
    request->text = words_joined(run->arena, run->words, 1);
    if (!notation_is_blank(request->to)) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Name the player to tell.");
}

const cli_command_t chat_commands[] = {
    {"say", "TEXT", "Write to the table", "TableService/SendChat", "Sent.", 1, WORDS_ANY, 1,
     .text_field = "text"},
    {"tell", "PLAYER TEXT", "Write to one player in private", "TableService/SendChat", "Sent.", 2,
     WORDS_ANY, 2, .fill = fill_tell},
    {"mute", "PLAYER", "Stop a player's messages to you", "TableService/Mute", "Muted.", 1,
     WORDS_ANY, .text_field = "player"},
    {"unmute", "PLAYER", "Get them again", "TableService/Mute", "No longer muted.", 1, WORDS_ANY,
     .text_field = "player", .true_field = "unmute"},
    {0},
};
