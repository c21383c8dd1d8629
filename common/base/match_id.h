/* A match id is its game's letter and 15 characters of a-z and 2-7, so a call can be routed without
 * a look-up, and an id is safe in a key, a URL or a log. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MATCH_ID_LENGTH = 16, MATCH_ID_SIZE = MATCH_ID_LENGTH + 1 };

typedef enum { GAME_HUNT, GAME_GYUL, GAME_COUNT } game_kind_t;

/* "hap-hunt" or "gyul-hap". */
const char *game_name(game_kind_t game);

/* Ignores letter case and outer spaces. */
bool game_parse(const char *text, game_kind_t *game);

/* The same key, creator and request id always give the same id. */
void match_id_derive(char id[MATCH_ID_SIZE], game_kind_t game, const uint8_t key[32],
                     const char *creator, const char *request_id);

bool match_id_is_valid(const char *id);

/* Of a valid id. */
game_kind_t match_id_game(const char *id);

/* Turns a valid id into the one that the same creator and request id give for the other game. */
void match_id_switch_game(char id[MATCH_ID_SIZE]);
