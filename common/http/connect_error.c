#include "common/http/connect_error.h"

#include <sodium.h>
#include <string.h>

#include "common/json/json.h"

void connect_write_base64(bytes_t bytes, buffer_t *out) {
    enum { VARIANT = sodium_base64_VARIANT_ORIGINAL_NO_PADDING };
    size_t size = sodium_base64_encoded_len(bytes.size, VARIANT);
    char *end = (char *)buffer_reserve(out, size);
    out->size += strlen(sodium_bin2base64(end, size, bytes.data, bytes.size, VARIANT));
}

void connect_write_error(status_t status, const problem_t *problem, buffer_t *out) {
    const ProtobufCMessageDescriptor *type = &hap__v1__refusal__descriptor;
    buffer_t refusal = {0};
    problem_pack(problem, &refusal);
    buffer_printf(out, "{\"code\":\"%s\",\"message\":", status_name(status));
    json_write_string(problem->text, strlen(problem->text), out);
    buffer_printf(out, ",\"details\":[{\"type\":\"%s\",\"value\":\"", type->name);
    connect_write_base64(buffer_bytes(&refusal), out);
    buffer_append_text(out, "\",\"debug\":");
    if (!json_write_wire(type, buffer_bytes(&refusal), out)) buffer_append_text(out, "{}");
    buffer_append_text(out, "}]}");
    buffer_fini(&refusal);
}
