/* The three ids of a user. The user id is the platform's own, behind a prefix. Its hash, the player
 * key, names the user in Redis, so no text of theirs is in a key. The player id is that hash
 * enciphered, so that the public cannot guess user ids from it, and a new HAP_SECRET loses no
 * rating. */
#pragma once

#include "common/auth/token.h"
#include "hap/internal/v1/caller.pb-c.h"

enum { PLAYER_ID_LENGTH = 32, BAN_SECONDS_MAX = 3650 * 24 * 3600 };

/* How long an erasure is remembered, to stop work that was under way from bringing the user back.
 */
#define ERASURE_MEMORY_MS (24 * 3600 * INT64_C(1000))

/* In hex. */
typedef struct {
    char text[PLAYER_ID_LENGTH + 1];
} player_key_t;

/* A platform's user or a guest; not "", nor a stand-in of the server's, which starts with "s:". */
bool user_is_person(const char *user_id);
bool user_is_guest(const char *user_id);
bool user_is_platforms(const char *user_id);

#define PLATFORM_USER_PREFIX "u:"

/* From the id that the platform knows a user by to the user id, and back. The second gives "" for
 * NULL, and for anybody who is not the platform's user. */
char *user_from_platform_id(const char *platform_id, arena_t *arena);
char *user_platform_id(const char *user_id);

/* The stand-ins that make QuickMatch's tables and rematches. The old match's id follows the second.
 */
#define QUEUE_CREATOR "s:queue"
#define REMATCH_CREATOR "s:rematch:"

/* In a log, an erased user's id becomes this and a number, so that the seat is still known to have
 * been a user's. No real id can start like it, as those hold no control character. */
#define ERASED_USER_PREFIX "\x7f"
bool user_is_erased(const char *user_id);

/* Whom a call is about: the user who calls, or the one that a key names as `named`. */
MUST_CHECK status_t user_of_call(const Hap__Internal__V1__Caller *caller, const char *named,
                                 arena_t *arena, const char **user_id, problem_t *problem);

player_key_t player_key(const char *user_id);

/* "" if `key` is not a player key. */
char *player_id_of(const keys_t *keys, const char *key, arena_t *arena);

/* For a user who comes without a name, such as "Player 3fa9". Their id is not for other players to
 * see, so it is made of their player id. */
void user_default_name(const keys_t *keys, const char *user_id, char name[USER_NAME_SIZE]);

MUST_CHECK status_t player_id_parse(const keys_t *keys, const char *player_id, player_key_t *key,
                                    problem_t *problem);

/* Whom a call with a `playerId` and a `userId` is about. Without the first, see user_of_call(). */
MUST_CHECK status_t player_of_call(const keys_t *keys, const Hap__Internal__V1__Caller *caller,
                                   const char *player_id, const char *named, arena_t *arena,
                                   player_key_t *key, problem_t *problem);
