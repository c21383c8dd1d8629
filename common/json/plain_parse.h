/* A short cut past jansson's parser, which costs more than the rest of a call's way through the
 * gateway. Private to common/json. */
#pragma once

#include <jansson.h>

#include "common/base/buffer.h"

/* The tree of JSON as programs usually write it: ASCII with no spaces or escapes, and small whole
 * numbers. NULL for all other text, sound or not, which is for jansson to judge. */
json_t *plain_parse(bytes_t text);
