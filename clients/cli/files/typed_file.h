/* Reads the JSON files that people write for `hap`: settings and scenarios. It rewrites what they
 * typed into the API's strict form, and leaves all judging of that to the API's own code. */
#pragma once

#include <jansson.h>

#include "common/base/message.h"

/* Gives the object's member that is spelt with the letters `written` the name of a field of `type`.
 * Only a list becomes a repeated field, and only another value a single one, so one word can stand
 * for both. Returns false if there is no such member, or the field is given too. */
bool typed_file_rename(const ProtobufCMessageDescriptor *type, json_t *object, const char *written,
                       const char *name);

/* Reads the contents into a new message in `arena`; `message` is the address of a pointer to that
 * type. The outermost fields named in `skipped`, which is NULL or ends in NULL, are not read. A
 * problem begins with its line. docs/cli.md lists the forms that are understood. */
MUST_CHECK status_t typed_file_parse(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                                     bytes_t contents, const char *const *skipped, void *message,
                                     problem_t *problem);
