/* A table of results, printed in columns or as a JSON array of objects. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* `rows` is an array of objects with the same keys, whose values are strings or integers; this
 * takes it. In columns, `if_empty` stands for a table with no row. */
void rows_print(json_t *rows, bool is_json, const char *if_empty);
