#include "services/gateway/site.h"

#include <dirent.h>
#include <limits.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"
#include "services/gateway/schema.h"

enum { FILE_SIZE_MAX = 8 << 20, TAG_BYTES = 16, OK = 200, NOT_MODIFIED = 304, NOT_FOUND = 404 };

static const char gzip_suffix[] = ".gz";

/* One encoding of a file: plain or compressed. */
typedef struct {
    http_response_t response;
    const char *tag;
} variant_t;

typedef struct {
    variant_t plain;
    variant_t gzip; /* With no tag if there is none. */
} file_t;

static const char *type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".txt", "text/plain; charset=utf-8"},
        {".json", "application/json"},
        {".map", "application/json"},
        {".webmanifest", "application/manifest+json"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".ico", "image/x-icon"},
        {".woff2", "font/woff2"},
    };
    const char *suffix = strrchr(name, '.');
    for (size_t i = 0; suffix && name[0] != '.' && i < COUNT_OF(types); i++) {
        if (strcmp(suffix, types[i][0]) == 0) return types[i][1];
    }
    return NULL;
}

/* The files' names carry no hash, so a browser must ask each time whether they changed. */
static const char *shared_headers(arena_t *arena, const text_list_t *origins) {
    const char *ancestors = "'self'";
    for (size_t i = 0; i < origins->count; i++) {
        ancestors = arena_printf(arena, "%s %s", ancestors, origins->items[i]);
    }
    return arena_printf(arena,
                        "Content-Security-Policy: default-src 'self'; img-src 'self' data: blob:; "
                        "connect-src 'self'; object-src 'none'; base-uri 'none'; "
                        "form-action 'none'; frame-ancestors %s\r\n"
                        "Referrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff\r\n"
                        "Cache-Control: no-cache\r\nVary: Accept-Encoding\r\n",
                        ancestors);
}

static bool read_file(arena_t *arena, const char *path, bytes_t *contents) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > FILE_SIZE_MAX) {
        return false;
    }
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    uint8_t *data = arena_alloc(arena, (size_t)about.st_size);
    *contents = (bytes_t){data, fread(data, 1, (size_t)about.st_size, file)};
    fclose(file);
    return contents->size == (size_t)about.st_size;
}

static variant_t make_variant(arena_t *arena, bytes_t contents, const char *type,
                              const char *headers) {
    uint8_t hash[TAG_BYTES];
    char hex[2 * TAG_BYTES + 1];
    crypto_generichash(hash, sizeof hash, contents.data, contents.size, NULL, 0);
    const char *tag =
        arena_printf(arena, "\"%s\"", sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
    return (variant_t){{OK, type, arena_printf(arena, "%sETag: %s\r\n", headers, tag), contents,
                        .is_body_lasting = true},
                       tag};
}

static bool load_variant(arena_t *arena, const char *path, const char *type, const char *headers,
                         variant_t *variant) {
    bytes_t contents;
    if (!read_file(arena, path, &contents)) return false;
    *variant = make_variant(arena, contents, type, headers);
    return true;
}

static void load_file(site_t *site, const char *folder, const char *name, const char *headers) {
    arena_t *arena = &site->arena;
    const char *type = type_of(name);
    if (!type) return;
    const char *path = arena_printf(arena, "%s/%s", folder, name);
    file_t *file = ARENA_ARRAY(arena, file_t, 1);
    if (!load_variant(arena, path, type, headers, &file->plain)) {
        log_warn("%s is not served: it must be a readable file of at most %d MiB", path,
                 FILE_SIZE_MAX >> 20);
        return;
    }
    load_variant(arena, arena_printf(arena, "%s%s", path, gzip_suffix), type,
                 arena_printf(arena, "%sContent-Encoding: gzip\r\n", headers), &file->gzip);
    hash_map_put(&site->files, text_bytes(name), file);
}

static const char *default_folder(arena_t *arena) {
    char program[PATH_MAX] = "";
    size_t size = sizeof program;
    char *slash = uv_exepath(program, &size) == 0 ? strrchr(program, '/') : NULL;
    if (slash) *slash = '\0';
    return arena_printf(arena, "%s/../share/hap-hall/web", program);
}

static void add_file(site_t *site, const char *name, bytes_t contents, const char *type,
                     const char *headers) {
    file_t *file = ARENA_ARRAY(&site->arena, file_t, 1);
    file->plain = make_variant(&site->arena, contents, type, headers);
    hash_map_put(&site->files, text_bytes(name), file);
}

/* These are the same in every deployment, so a viewer on any site may read them. */
static void add_schema(site_t *site, const char *shared) {
    const char *headers =
        arena_printf(&site->arena, "%sAccess-Control-Allow-Origin: *\r\n", shared);
    add_file(site, "openapi.json", schema_openapi, "application/json", headers);
    add_file(site, "schema.binpb", schema_descriptor_set, "application/x-protobuf", headers);
}

/* What the web client and `hap` need to know of the settings, and may know without a token. */
static void add_description(site_t *site, const settings_t *settings, const char *headers) {
    const char *json = arena_printf(&site->arena, "{\"publicUrl\":\"%s\",\"guests\":%s}\n",
                                    settings->public_url, settings->guests ? "true" : "false");
    add_file(site, "site.json", text_bytes(json), "application/json", headers);
}

status_t site_load(site_t *site, const settings_t *settings, problem_t *problem) {
    const char *folder = *settings->web_dir ? settings->web_dir : default_folder(&site->arena);
    DIR *listing = opendir(folder);
    if (!listing && *settings->web_dir) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "HAP_WEB_DIR: cannot open %s: %s.",
                           folder, strerror(errno));
    }
    const char *headers = shared_headers(&site->arena, &settings->allowed_origins);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        load_file(site, folder, entry->d_name, headers);
    }
    if (listing) closedir(listing);
    add_description(site, settings, headers);
    add_schema(site, headers);
    return STATUS_OK;
}

void site_fini(site_t *site) {
    hash_map_fini(&site->files);
    arena_fini(&site->arena);
}

void site_serve(const site_t *site, http_exchange_t *exchange, const http_request_t *request) {
    const char *name = request->path + (request->path[0] == '/');
    const file_t *file = hash_map_get(&site->files, text_bytes(*name ? name : "index.html"));
    if (!file) {
        const char *text = *name ? "There is no such page. The web client is at /, and calls are "
                                   "POST /hap.v1.SERVICE/METHOD.\n"
                                 : "Hap Hall is running, but was built without its web client, "
                                   "which needs npm. Calls are POST /hap.v1.SERVICE/METHOD.\n";
        http_respond(exchange, &(http_response_t){NOT_FOUND, "text/plain; charset=utf-8", NULL,
                                                  text_bytes(text)});
        return;
    }
    bool takes_gzip = file->gzip.tag && http_request_lists(request, "accept-encoding", "gzip");
    const variant_t *variant = takes_gzip ? &file->gzip : &file->plain;
    const char *known = http_request_header(request, "if-none-match");
    if (known && strstr(known, variant->tag)) {
        http_respond(exchange,
                     &(http_response_t){NOT_MODIFIED, .headers = variant->response.headers});
    } else {
        http_respond(exchange, &variant->response);
    }
}
