/* The formats of a match's log. docs/storage.md describes each. */
#pragma once

enum {
    /* Entries hold only what was asked. common/record/format1 works out what was decided. */
    RECORD_FORMAT_1 = 1,
    /* The newest: entries also hold what was decided. */
    RECORD_FORMAT = 2,
};
