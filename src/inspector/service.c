#include "inspector/service.h"

#include "base/platform.h"
#include "inspector/page_tools.h"
#include "tools/tools.h"

#if INSTAR_WITH_MCP
#include "mcp/http.h"
#endif

#include <instar/object.h>

#include <math.h>

#define TOOLS_PATH "/api/tools/"

/* How much of the host's time the viewport, and each other panel, may take while a large world
 * plays. A small one leaves time to spare, and is worth seeing at every frame. */
#define PICTURE_SHARE 0.0018
#define PANEL_SHARE 0.0003
#define SMALL_WORLD_TIMES 10

/* What a request costs outside its handler, roughly. */
#define SOCKET_SECONDS 50e-6
#define BYTE_SECONDS 1e-9

#define LONGEST_REST_SECONDS 1.0

extern const embedded_file inspector_page[];

/* Tells the page how long to wait before it asks this again, so that it keeps to its share. */
static void ask_for_rest(service *serving, http_response *response, double cost, double share) {
    if (instar_editor_get_status(serving->editor).state == INSTAR_EDITOR_PLAYING) {
        size_t objects = instar_object_count(instar_editor_engine(serving->editor));
        share *= objects <= SMALL_WORLD ? SMALL_WORLD_TIMES : 1;
        cost += SOCKET_SECONDS + (double)response->body.length * BYTE_SECONDS;
        double seconds = fmin(cost / share, LONGEST_REST_SECONDS);
        number_format_unsigned((uint64_t)(seconds * 1000), serving->rest);
        response->extra = (http_header){"Instar-Rest", serving->rest};
    }
}

/* A tool that refuses has still answered, so that is a 200 with "error" in it. */
static void serve_tool(void *user, const http_request *request, http_response *response) {
    service *serving = user;
    if (!http_require_method(request, response, "POST")) {
        return;
    }
    double began = platform_clock();
    const char *name = request->path + strlen(TOOLS_PATH);
    if (tools_call(serving->tools, name, request->body, &response->body) == TOOL_UNKNOWN) {
        response->status = HTTP_NOT_FOUND;
    }
    response->content_type = HTTP_JSON;
    ask_for_rest(serving, response, platform_clock() - began, PANEL_SHARE);
}

static void answer_with_picture(service *serving, const json_node *given, http_response *response) {
    instar_engine *engine = instar_editor_engine(serving->editor);
    instar_editor_status status = instar_editor_get_status(serving->editor);
    picture_request wanted = {
        .window = {json_number_or(json_member(given, "left"), 0),
                   json_number_or(json_member(given, "right"), 0),
                   json_number_or(json_member(given, "bottom"), 0),
                   json_number_or(json_member(given, "top"), 0)},
        .selected = page_object(engine, json_member(given, "selected")),
        .has_markers = json_bool_or(json_member(given, "markers"), false),
        .is_playing = status.state == INSTAR_EDITOR_PLAYING,
    };
    response->content_type = "application/octet-stream";
    double cost = picture_write(&serving->pictures, engine, &wanted, &response->body);
    ask_for_rest(serving, response, cost, PICTURE_SHARE);
}

static void serve_picture(void *user, const http_request *request, http_response *response) {
    service *serving = user;
    if (!http_require_method(request, response, "POST")) {
        return;
    }
    json_tree tree = {0};
    json_problem problem;
    const json_node *given =
        json_tree_parse(&tree, tools_allocator(serving->tools), request->body, &problem);
    if (json_is(given, JSON_OBJECT)) {
        answer_with_picture(serving, given, response);
    } else {
        http_refuse(response, HTTP_BAD_REQUEST, given ? "expected a JSON object" : problem.text);
    }
    json_tree_free(&tree);
}

static void add_route(service *opened, const char *path, http_handler *handler, void *user) {
    opened->routes[opened->site.route_count++] = (http_route){path, handler, user};
}

bool service_open(service *opened, instar_editor *editor) {
    *opened = (service){.editor = editor,
                        .site = {.routes = opened->routes, .files = inspector_page},
                        .tools = instar_tools_create(editor)};
    if (!opened->tools || !page_tools_add(opened)) {
        return false;
    }
    if (!http_make_token(opened->site.token) || !http_make_token(opened->run) ||
        !http_make_token(opened->restart_key)) {
        return engine_fail(instar_editor_engine(editor), INSTAR_ERROR_REFUSED,
                           "cannot start the inspector: the system gives no random numbers");
    }
    add_route(opened, TOOLS_PATH, serve_tool, opened);
    add_route(opened, "/api/picture", serve_picture, opened);
#if INSTAR_WITH_MCP
    add_route(opened, "/mcp", mcp_http_serve, opened->tools);
#endif
    return true;
}

void service_close(service *opened) {
    if (opened->tools) {
        picture_source_free(tools_allocator(opened->tools), &opened->pictures);
        instar_tools_destroy(opened->tools);
    }
}
