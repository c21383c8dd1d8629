/* The commands about a player's own seat. */
#include "clients/cli/match/command.h"

const cli_command_t seat_commands[] = {
    {"ready", "", "Let this phase close early, if the host allows that", "TableService/SetReady",
     "You are ready."},
    {"wait", "", "Take `ready` back", "TableService/SetReady", "The phase waits for you.",
     .true_field = "wait"},
    {"extension", "", "Add 12 hours, if you have an extension left",
     "TableService/RequestExtension"},
    {"leave", "", "Give up your seat before the match starts", "LobbyService/LeaveMatch",
     "You have left.", .leaves_seat = true},
    {"resign", "", "Leave your seat to a bot, and take last place", "TableService/Resign",
     "You have resigned. A bot plays on.", .leaves_seat = true},
    {"concede", "", "End the match now and lose it, with one rival left", "TableService/Concede",
     "You have conceded. The match is over."},
    {"claim-win", "", "End the match now and win it, if all others have forfeited",
     "TableService/ClaimWin", "You have won. The match is over."},
    {0},
};
