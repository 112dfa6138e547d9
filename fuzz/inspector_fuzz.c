/* Requests, from their headers to the edit that they make. The input is any number of them, with a
 * zero byte between: a line "METHOD PATH", a line for each header, an empty line and the body.
 * Nothing gets past the guard without the token, and every JSON answer is JSON. The editor has no
 * project, so no request reaches a file. */
#include "checks.h"
#include "target.h"

#include "inspector/service.h"
#include "tools/json_tree.h"

#include <instar/instar.h>

#define TOKEN "0123456789abcdef0123456789abcdef"

enum {
    PORT = 8000,
    MOST_REQUESTS = 16,
    MOST_TICKS = 100, /* a longer step is no finding, only slow */
};

static const instar_allocator allocator = {0};

static const char scene_text[] =
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": ["
    "{\"id\": \"00000000-0000-4000-8000-000000000001\", \"name\": \"a\","
    " \"components\": {\"Shape\": {}, \"ParticleEmitter\": {}}},"
    "{\"name\": \"b\", \"parent\": \"00000000-0000-4000-8000-000000000001\"}]}";

/* Ends the text at the first `mark`, and gives what follows it. */
static char *cut(char *text, char mark) {
    char *found = strchr(text, mark);
    if (!found) {
        return text + strlen(text);
    }
    *found = '\0';
    return found + 1;
}

static http_request parse(char *text, http_header headers[HTTP_MAX_HEADERS]) {
    char *line = cut(text, '\n');
    http_request request = {.method = text, .path = cut(text, ' '), .headers = headers};
    while (*line != '\0' && *line != '\n' && request.header_count < HTTP_MAX_HEADERS) {
        char *next = cut(line, '\n');
        char *value = cut(line, ':');
        headers[request.header_count++] = (http_header){line, value + strspn(value, " ")};
        line = next;
    }
    request.body = (instar_text){line, strlen(line)};
    return request;
}

static bool takes_long(const http_request *request) {
    json_tree tree = {0};
    json_problem problem;
    json_tree_parse(&tree, &allocator, request->body, &problem);
    bool is_long = false;
    for (size_t i = 0; i < tree.nodes.count; i++) {
        const json_node *node = &tree.nodes.items[i];
        is_long |= node->kind == JSON_NUMBER && node->key && strcmp(node->key, "ticks") == 0 &&
                   json_number_or(node, 0) > MOST_TICKS;
    }
    json_tree_free(&tree);
    return is_long;
}

static void require_json(const text_buffer *body) {
    json_tree tree = {0};
    json_problem problem;
    require(json_tree_parse(&tree, &allocator, (instar_text){body->data, body->length}, &problem));
    json_tree_free(&tree);
}

static void answer(const service *serving, char *text) {
    http_header headers[HTTP_MAX_HEADERS];
    http_request request = parse(text, headers);
    http_response response = {.status = HTTP_OK, .body.allocator = &allocator};
    const http_route *route = http_site_admit(&serving->site, &request, &response);
    if (route && !takes_long(&request)) {
        const char *proof = http_request_header(&request, "Authorization");
        require(proof && strstr(proof, TOKEN));
        route->handler(route->user, &request, &response);
    }
    require(response.status < HTTP_SERVER_ERROR && !response.body.failed);
    if (response.content_type && strcmp(response.content_type, HTTP_JSON) == 0) {
        require_json(&response.body);
    }
    text_buffer_free(&response.body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    require(instar_engine_set_mode(engine, INSTAR_MODE_EDIT));
    instar_scene scene = instar_scene_create(engine, "main");
    require(instar_scene_load_text(engine, scene, "main", scene_text, strlen(scene_text)));
    instar_editor *editor =
        instar_editor_create(engine, &(instar_editor_desc){.history_ticks = MOST_TICKS});
    char *text = memory_duplicate_text(&allocator, (const char *)data, size);
    service serving;
    require(editor && text && service_open(&serving, editor));
    serving.site.port = PORT;
    memcpy(serving.site.token, TOKEN, sizeof TOKEN);
    for (size_t at = 0, count = 0; at < size && count < MOST_REQUESTS; count++) {
        size_t length = strlen(text + at);
        answer(&serving, text + at);
        at += length + 1;
    }
    memory_free(&allocator, text);
    service_close(&serving);
    instar_editor_destroy(editor);
    instar_engine_destroy(engine);
    return 0;
}
