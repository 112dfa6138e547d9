#include "http/server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>

enum {
    KEPT_RESPONSE_BYTES = 1 << 20, /* a larger buffer is given back after use */
};

struct http_server {
    const instar_allocator *allocator;
    const http_site *site;
    struct MHD_Daemon *daemon;
    text_buffer spare_body;
    bool has_progress;
};

/* A request whose body is still arriving. */
typedef struct exchange {
    const http_route *route; /* NULL for a file, which is looked up again at the end */
    text_buffer body;
    bool is_too_large;
} exchange;

typedef struct header_list {
    http_header items[HTTP_MAX_HEADERS];
    size_t count;
    bool is_too_long;
} header_list;

/* Trusted Types make the browser refuse any text as markup, whatever the page's code does. */
static const http_header safety_headers[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

static enum MHD_Result list_header(void *user, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    header_list *headers = user;
    headers->is_too_long = headers->count == HTTP_MAX_HEADERS;
    if (headers->is_too_long) {
        return MHD_NO;
    }
    headers->items[headers->count++] = (http_header){name, value ? value : ""};
    return MHD_YES;
}

static bool add_header(struct MHD_Response *reply, http_header header) {
    return !header.name || !header.value ||
           MHD_add_response_header(reply, header.name, header.value) == MHD_YES;
}

static bool add_headers(struct MHD_Response *reply, const http_response *response) {
    const char *challenge = response->status == HTTP_UNAUTHORIZED ? "Bearer" : NULL;
    bool is_added = add_header(reply, (http_header){"Content-Type", response->content_type}) &&
                    add_header(reply, (http_header){"WWW-Authenticate", challenge}) &&
                    add_header(reply, response->extra);
    for (size_t i = 0; is_added && i < COUNT_OF(safety_headers); i++) {
        is_added = add_header(reply, safety_headers[i]);
    }
    return is_added;
}

static enum MHD_Result send_response(struct MHD_Connection *connection, http_response *response) {
    if (response->body.failed) {
        http_refuse(response, HTTP_SERVER_ERROR, "out of memory");
    }
    struct MHD_Response *reply = MHD_create_response_from_buffer(
        response->body.length, response->body.data, MHD_RESPMEM_MUST_COPY);
    if (!reply) {
        return MHD_NO;
    }
    enum MHD_Result result = add_headers(reply, response)
                                 ? MHD_queue_response(connection, response->status, reply)
                                 : MHD_NO;
    MHD_destroy_response(reply);
    return result;
}

/* A refusal goes out before the body is read, which also ends the connection. */
static enum MHD_Result begin_exchange(http_server *server, struct MHD_Connection *connection,
                                      const http_request *request, http_response *response,
                                      void **state) {
    const http_route *route = http_site_admit(server->site, request, response);
    if (response->status != HTTP_OK) {
        return send_response(connection, response);
    }
    exchange *begun = memory_allocate(server->allocator, sizeof *begun);
    if (!begun) {
        return MHD_NO;
    }
    *begun = (exchange){.route = route, .body.allocator = server->allocator};
    *state = begun;
    return MHD_YES;
}

/* No response can be sent in the middle of a body, so the rest of a large one is dropped. */
static void receive_body(exchange *current, const char *bytes, size_t length) {
    current->is_too_large |= length > HTTP_MAX_BODY_BYTES - current->body.length;
    if (current->route && !current->is_too_large) {
        text_append_bytes(&current->body, bytes, length);
    }
}

static void finish_exchange(const http_server *server, const exchange *current,
                            http_request *request, http_response *response) {
    if (!current->route) {
        http_site_admit(server->site, request, response);
    } else if (current->is_too_large) {
        http_refuse_large_body(response);
    } else if (current->body.failed) {
        response->body.failed = true;
    } else {
        request->body = (instar_text){text_buffer_text(&current->body), current->body.length};
        current->route->handler(current->route->user, request, response);
    }
}

/* Called once for the headers, once for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_length, void **state) {
    (void)version;
    http_server *server = user;
    server->has_progress = true;
    if (*state && *piece_length > 0) {
        receive_body(*state, piece, *piece_length);
        *piece_length = 0;
        return MHD_YES;
    }
    header_list headers = {0};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, list_header, &headers);
    http_request request = {method, path, headers.items, headers.count, {"", 0}};
    http_response response = {.status = HTTP_OK, .body = server->spare_body};
    enum MHD_Result result = MHD_NO;
    if (headers.is_too_long) {
        http_refuse(&response, HTTP_TOO_MANY_HEADERS, "the request has too many headers");
        result = send_response(connection, &response);
    } else if (!*state) {
        result = begin_exchange(server, connection, &request, &response, state);
    } else {
        finish_exchange(server, *state, &request, &response);
        result = send_response(connection, &response);
    }
    if (response.body.capacity > KEPT_RESPONSE_BYTES) {
        text_buffer_free(&response.body);
    }
    text_buffer_clear(&response.body);
    server->spare_body = response.body;
    return result;
}

static void on_completed(void *user, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode cause) {
    (void)connection;
    (void)cause;
    const http_server *server = user;
    exchange *ended = *state;
    if (ended) {
        text_buffer_free(&ended->body);
        memory_free(server->allocator, ended);
        *state = NULL;
    }
}

/* A new connection's request is often there already, and need not wait for the next poll. */
static void on_connection(void *user, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    (void)connection;
    (void)state;
    http_server *server = user;
    server->has_progress |= event == MHD_CONNECTION_NOTIFY_STARTED;
}

static struct MHD_Daemon *start_daemon(http_server *server, uint16_t port) {
    struct sockaddr_in loopback = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_SOCK_ADDR, 0, &loopback},
        {MHD_OPTION_CONNECTION_LIMIT, HTTP_MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HTTP_CONNECTION_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, HTTP_IDLE_SECONDS, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_AUTO, port, NULL, NULL, on_request, server, MHD_OPTION_ARRAY,
                            options, MHD_OPTION_NOTIFY_COMPLETED, on_completed, server,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_END);
}

http_server *http_server_start(const instar_allocator *allocator, http_site *site,
                               platform_error *problem) {
    http_server *server = memory_allocate(allocator, sizeof *server);
    if (!server) {
        *problem = (platform_error){PLATFORM_FAULT_OUT_OF_MEMORY, "out of memory"};
        return NULL;
    }
    *server =
        (http_server){.allocator = allocator, .site = site, .spare_body.allocator = allocator};
    errno = 0;
    server->daemon = start_daemon(server, site->port);
    const union MHD_DaemonInfo *bound =
        server->daemon ? MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT) : NULL;
    if (!bound) {
        problem->fault = PLATFORM_FAULT_OTHER;
        (void)snprintf(problem->text, sizeof problem->text, "%s",
                       errno == EADDRINUSE ? "another program is using it"
                       : errno == EACCES   ? "this user may not use it"
                                           : "no socket could be opened");
        http_server_stop(server);
        return NULL;
    }
    site->port = bound->port;
    return server;
}

void http_server_stop(http_server *server) {
    if (!server) {
        return;
    }
    if (server->daemon) {
        MHD_stop_daemon(server->daemon);
    }
    text_buffer_free(&server->spare_body);
    memory_free(server->allocator, server);
}

static bool has_work(const http_server *server) {
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    return server->has_progress ||
           (MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES && milliseconds == 0);
}

void http_server_poll(http_server *server, double seconds) {
    double deadline = platform_clock() + seconds;
    do {
        server->has_progress = false;
        MHD_run(server->daemon);
    } while (has_work(server) && platform_clock() < deadline);
}
