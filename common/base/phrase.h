/* Everything that the server says to a player is a phrase: a key of the catalogue, and the values
 * that fill its sentence in. The English text is rendered from the two.
 *
 * Each key in catalogue/en is a constant here, so "event.resumed" is KEY_EVENT_RESUMED, and a key
 * that the catalogue lacks does not compile. The values are the fields of Params in phrase.proto.
 */
#pragma once

#include "catalogue_keys.h"
#include "common/base/arena.h"
#include "common/base/buffer.h"
#include "hap/v1/phrase.pb-c.h"

typedef Hap__V1__Phrase phrase_t;
typedef Hap__V1__Params params_t;

/* Values that last until the end of the block: PARAMS(.card = name, .count = 2), or PARAMS(). */
#define PARAMS(...)                                                                                \
    (&(params_t){.base = PROTOBUF_C_MESSAGE_INIT(&hap__v1__params__descriptor), __VA_ARGS__})

/* A phrase that lasts as long, to be a value of another: .cause = PHRASE(KEY_SPACE, .space = 4). */
#define PHRASE(phrase_key, ...)                                                                    \
    (&(phrase_t){.base = PROTOBUF_C_MESSAGE_INIT(&hap__v1__phrase__descriptor),                    \
                 .key = phrase_key_name(phrase_key),                                               \
                 .params = PARAMS(__VA_ARGS__)})

/* Such as "event.resumed". It is static, and typed to fit protobuf fields. */
char *phrase_key_name(phrase_key_t key);

/* Copies into the arena. Single strings and phrases within are copied too, but lists of strings
 * or numbers are not: they must be constants, or in the arena already. */
params_t *params_copy(arena_t *arena, const params_t *params);
phrase_t *phrase_new(arena_t *arena, phrase_key_t key, const params_t *params);
#define PHRASE_NEW(arena, key, ...) phrase_new(arena, key, PARAMS(__VA_ARGS__))

/* Appends the English sentence. `params` may be NULL. */
void phrase_render(phrase_key_t key, const params_t *params, buffer_t *out);

/* The same, in the arena. */
char *phrase_text(arena_t *arena, phrase_key_t key, const params_t *params);
char *phrase_text_of(arena_t *arena, const phrase_t *phrase);

/* Fills in the `key`, `params` and `text` of an Event, a LogLine or a Duty. */
#define PHRASE_SET(arena, message, phrase_key, values)                                             \
    ((message)->key = phrase_key_name(phrase_key), (message)->params = params_copy(arena, values), \
     (message)->text = phrase_text(arena, phrase_key, (message)->params))

/* A list of phrases with their texts, as a message's `warning_phrases` and `warnings` hold them.
 * Start with `phrases_t list = {.arena = arena}`. */
typedef struct {
    arena_t *arena;
    size_t count;
    phrase_t **phrases;
    char **texts;
} phrases_t;

void phrases_add(phrases_t *list, phrase_key_t key, const params_t *params);
#define PHRASES_ADD(list, key, ...) phrases_add(list, key, PARAMS(__VA_ARGS__))

/* Sets both of a message's lists of warnings. */
#define SET_WARNINGS(message, list)                                                                \
    do {                                                                                           \
        const phrases_t warnings_ = (list);                                                        \
        (message)->n_warnings = (message)->n_warning_phrases = warnings_.count;                    \
        (message)->warnings = warnings_.texts;                                                     \
        (message)->warning_phrases = warnings_.phrases;                                            \
    } while (0)
