#include "common/http/gzip.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "common/base/refusal.h"

enum { SIZE_FIELD_SIZE = 4, ONLY_GZIP = 16 + MAX_WBITS };

size_t gzip_inflated_size(bytes_t gzip, size_t size_max) {
    size_t size = 0;
    for (size_t i = 1; i <= SIZE_FIELD_SIZE && i <= gzip.size; i++) {
        size = size << 8 | gzip.data[gzip.size - i];
    }
    return size < size_max ? size : size_max;
}

status_t gzip_inflate(arena_t *arena, bytes_t *bytes, size_t size_max, problem_t *problem) {
    if (bytes->size == 0) return STATUS_OK;
    /* One byte more shows whether the stream goes on past its size. */
    size_t room = gzip_inflated_size(*bytes, size_max) + 1;
    uint8_t *inflated = arena_alloc(arena, room);
    z_stream stream = {.next_in = bytes->data,
                       .avail_in = (uInt)bytes->size,
                       .next_out = inflated,
                       .avail_out = (uInt)room};
    if (inflateInit2(&stream, ONLY_GZIP) != Z_OK) abort(); /* It is out of memory. */
    int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    size_t size = room - stream.avail_out;
    if (size > size_max) {
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_HTTP_BODY_TOO_BIG, .max = size_max);
    }
    if (result != Z_STREAM_END || stream.avail_in) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_BAD_GZIP);
    }
    *bytes = (bytes_t){inflated, size};
    return STATUS_OK;
}
