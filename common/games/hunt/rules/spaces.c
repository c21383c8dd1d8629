#include "common/games/hunt/rules/spaces.h"

#include <assert.h>

#include "common/base/message.h"
#include "common/games/hunt/rules/game.h"

static const struct {
    phrase_key_t title;
    phrase_key_t text;
} spaces[SPACE_COUNT + 1] = {
    [SPACE_TELEPORT_1] = {KEY_HUNT_SPACE_1_TITLE, KEY_HUNT_SPACE_1_TEXT},
    [SPACE_TELEPORT_2] = {KEY_HUNT_SPACE_2_TITLE, KEY_HUNT_SPACE_2_TEXT},
    [SPACE_MARKET] = {KEY_HUNT_SPACE_3_TITLE, KEY_HUNT_SPACE_3_TEXT},
    [SPACE_CARDS] = {KEY_HUNT_SPACE_4_TITLE, KEY_HUNT_SPACE_4_TEXT},
    [SPACE_MOVE_CARD] = {KEY_HUNT_SPACE_5_TITLE, KEY_HUNT_SPACE_5_TEXT},
    [SPACE_ATTACK] = {KEY_HUNT_SPACE_6_TITLE, KEY_HUNT_SPACE_6_TEXT},
    [SPACE_POWER] = {KEY_HUNT_SPACE_7_TITLE, KEY_HUNT_SPACE_7_TEXT},
    [SPACE_LANDMARK] = {KEY_HUNT_SPACE_8_TITLE, KEY_HUNT_SPACE_8_TEXT},
    [SPACE_SHRINE] = {KEY_HUNT_SPACE_9_TITLE, KEY_HUNT_SPACE_9_TEXT},
};

Hap__V1__SpaceInfo **space_infos(arena_t *arena, size_t *count) {
    Hap__V1__SpaceInfo **infos = ARENA_ARRAY(arena, Hap__V1__SpaceInfo *, SPACE_COUNT);
    for (unsigned space = 1; space <= SPACE_COUNT; space++) {
        Hap__V1__SpaceInfo *info = MESSAGE_NEW(arena, hap__v1__space_info);
        info->number = space;
        info->title = phrase_text(arena, spaces[space].title, NULL);
        info->text = phrase_text(arena, spaces[space].text, NULL);
        infos[space - 1] = info;
    }
    *count = SPACE_COUNT;
    return infos;
}

phrase_key_t space_text_key(unsigned space) {
    assert(space >= 1 && space <= SPACE_COUNT);
    return spaces[space].text;
}
