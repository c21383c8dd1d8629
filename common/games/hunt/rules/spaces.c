#include "common/games/hunt/rules/spaces.h"

#include <assert.h>

#include "common/base/message.h"
#include "common/games/hunt/rules/game.h"

static const struct {
    char *title;
    char *text;
} spaces[SPACE_COUNT + 1] = {
    [SPACE_TELEPORT_1] = {"Portal 1", "Your next move starts from space 2."},
    [SPACE_TELEPORT_2] = {"Portal 2", "Your next move starts from space 1."},
    [SPACE_MARKET] = {"Market", "Score 1 point for every full five Hap Cards that you hold, then "
                                "lose them all, however few."},
    [SPACE_CARDS] = {"Treasure", "Get two random Hap Cards, which count from the next update."},
    [SPACE_MOVE_CARD] = {"Supplies", "Get a random move card, 1 to 3."},
    [SPACE_ATTACK] = {"Ambush", "Your next order may name another player: you lose 1 point and "
                                "they lose 2."},
    [SPACE_POWER] = {"Library", "Your next order may take any power that nobody holds. A third "
                                "power overpowers you."},
    [SPACE_LANDMARK] = {"Landmark", "At the end, the player who landed here most often scores 4 "
                                    "points. A tie pays nobody."},
    [SPACE_SHRINE] = {"Shrine", "A tome's holder must land here, and on no other special space. It "
                                "does nothing else."},
};

Hap__V1__SpaceInfo **space_infos(arena_t *arena, size_t *count) {
    Hap__V1__SpaceInfo **infos = ARENA_ARRAY(arena, Hap__V1__SpaceInfo *, SPACE_COUNT);
    for (unsigned space = 1; space <= SPACE_COUNT; space++) {
        Hap__V1__SpaceInfo *info = MESSAGE_NEW(arena, hap__v1__space_info);
        info->number = space;
        info->title = spaces[space].title;
        info->text = spaces[space].text;
        infos[space - 1] = info;
    }
    *count = SPACE_COUNT;
    return infos;
}

const char *space_text(unsigned space) {
    assert(space >= 1 && space <= SPACE_COUNT);
    return spaces[space].text;
}
