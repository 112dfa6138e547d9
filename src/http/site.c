#include "http/site.h"

#include "base/number_text.h"
#include "base/platform.h"

enum {
    DEFAULT_HTTP_PORT = 80,
};

bool http_make_token(char token[HTTP_TOKEN_SIZE]) {
    uint8_t bytes[HTTP_TOKEN_BYTES];
    if (!platform_random_bytes(bytes, sizeof bytes)) {
        return false;
    }
    for (size_t i = 0; i < sizeof bytes; i++) {
        (void)snprintf(token + 2 * i, sizeof "ff", "%02x", bytes[i]);
    }
    return true;
}

/* Any other name may be one that a web page has pointed at this machine. */
static bool is_own_address(const http_site *site, const char *address) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    char port[sizeof ":65535"];
    (void)snprintf(port, sizeof port, ":%u", site->port);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (http_starts_with(address, names[i])) {
            const char *rest = address + strlen(names[i]);
            return strcmp(rest, port) == 0 || (*rest == '\0' && site->port == DEFAULT_HTTP_PORT);
        }
    }
    return false;
}

static bool check_addresses(const http_site *site, const http_request *request,
                            http_response *response) {
    static const char scheme[] = "http://";
    const char *host = http_request_header(request, "Host");
    if (!host || !is_own_address(site, host)) {
        http_refuse(response, HTTP_FORBIDDEN,
                    "the Host header must be 127.0.0.1 or localhost, with this server's port");
        return false;
    }
    const char *origin = http_request_header(request, "Origin");
    if (origin &&
        !(http_starts_with(origin, scheme) && is_own_address(site, origin + strlen(scheme)))) {
        http_refuse(response, HTTP_FORBIDDEN,
                    "a page from another origin may not call this server");
        return false;
    }
    return true;
}

/* Takes the same time however many digits are right. */
static bool has_token(const http_site *site, const http_request *request) {
    static const char scheme[] = "Bearer ";
    const char *given = http_request_header(request, "Authorization");
    if (!given || !http_starts_with(given, scheme)) {
        return false;
    }
    given += strlen(scheme);
    given += strspn(given, " ");
    if (strlen(given) != HTTP_TOKEN_SIZE - 1) {
        return false;
    }
    volatile unsigned difference = 0;
    for (size_t i = 0; i < HTTP_TOKEN_SIZE - 1; i++) {
        difference = difference | (unsigned char)(given[i] ^ site->token[i]);
    }
    return difference == 0;
}

static const char *content_type_of(const char *path) {
    static const http_header types[] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++) {
        if (strcmp(extension, types[i].name) == 0) {
            return types[i].value;
        }
    }
    return "application/octet-stream";
}

static const embedded_file *find_file(const http_site *site, const http_request *request) {
    bool is_read = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (!is_read || !site->files || request->path[0] != '/') {
        return NULL;
    }
    const char *path = request->path[1] == '\0' ? "index.html" : request->path + 1;
    for (const embedded_file *file = site->files; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            return file;
        }
    }
    return NULL;
}

static bool announces_large_body(const http_request *request) {
    const char *length = http_request_header(request, "Content-Length");
    double bytes = 0;
    return length && number_parse_double(length, strlen(length), &bytes) &&
           bytes > HTTP_MAX_BODY_BYTES;
}

void http_refuse_large_body(http_response *response) {
    char why[sizeof "a request's body may have up to 1024 MiB"];
    (void)snprintf(why, sizeof why, "a request's body may have up to %d MiB",
                   HTTP_MAX_BODY_BYTES >> 20);
    http_refuse(response, HTTP_CONTENT_TOO_LARGE, why);
}

static bool route_matches(const http_route *route, const char *path) {
    size_t length = strlen(route->path);
    return strncmp(route->path, path, length) == 0 &&
           (path[length] == '\0' || route->path[length - 1] == '/');
}

const http_route *http_site_admit(const http_site *site, const http_request *request,
                                  http_response *response) {
    if (!check_addresses(site, request, response)) {
        return NULL;
    }
    const embedded_file *file = find_file(site, request);
    if (file) {
        response->content_type = content_type_of(file->path);
        text_append_bytes(&response->body, file->data, file->length);
        return NULL;
    }
    if (!has_token(site, request)) {
        http_refuse(response, HTTP_UNAUTHORIZED,
                    "send \"Authorization: Bearer TOKEN\", with the token that the game printed");
        response->extra = site->hint;
        return NULL;
    }
    if (announces_large_body(request)) {
        http_refuse_large_body(response);
        return NULL;
    }
    for (size_t i = 0; i < site->route_count; i++) {
        if (route_matches(&site->routes[i], request->path)) {
            return &site->routes[i];
        }
    }
    http_refuse(response, HTTP_NOT_FOUND, "there is nothing at this address");
    return NULL;
}
