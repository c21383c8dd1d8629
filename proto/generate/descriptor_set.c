/* Writes the descriptor set that the gateway serves. protoc notes the place of every token in a
 * file, which makes up most of what it writes; only the places of our own comments are kept.
 *
 * Usage: descriptor_set DESCRIPTOR_SET OUTPUT */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/generate/descriptors.h"

static void keep_only_comments(Google__Protobuf__SourceCodeInfo *source, bool is_ours) {
    size_t kept = 0;
    for (size_t i = 0; i < source->n_location; i++) {
        Google__Protobuf__SourceCodeInfo__Location *location = source->location[i];
        if (is_ours && (location->leading_comments || location->n_leading_detached_comments))
            source->location[kept++] = location;
        else
            protobuf_c_message_free_unpacked(&location->base, NULL);
    }
    source->n_location = kept;
}

int main(int argc, char **argv) {
    FILE *out = argc == 3 ? fopen(argv[2], "wb") : NULL;
    if (!out) errx(2, "usage: descriptor_set DESCRIPTOR_SET OUTPUT");
    descriptors_load(argv[1]);
    for (size_t f = 0; f < set->n_file; f++)
        keep_only_comments(set->file[f]->source_code_info, is_public(set->file[f]));

    uint8_t *packed = malloc(protobuf_c_message_get_packed_size(&set->base));
    if (!packed) err(1, "malloc");
    size_t size = protobuf_c_message_pack(&set->base, packed);
    size_t written = fwrite(packed, 1, size, out);
    free(packed);
    return written != size || fclose(out) != 0;
}
