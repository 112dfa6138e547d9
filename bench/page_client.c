#include "page_client.h"

#include "base/array.h"
#include "base/text_buffer.h"
#include "report.h"

#include <math.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    FEEDS = 6,
    READ_BYTES = 1 << 16,
};

typedef struct feed {
    int socket;
    double every, asked_at, next_at;
    double rest_before;
    bool is_waiting;
    size_t answers;
    text_buffer request, response;
} feed;

struct page_client {
    feed feeds[FEEDS];
};

static const instar_allocator allocator = {0};

static feed open_feed(const char *link, double every, const char *path, const char *body) {
    unsigned long port = strtoul(strrchr(link, ':') + 1, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    feed opened = {.socket = socket(AF_INET, SOCK_STREAM, 0),
                   .every = every,
                   .next_at = -INFINITY,
                   .request.allocator = &allocator,
                   .response.allocator = &allocator};
    bench_require(opened.socket >= 0 &&
                      connect(opened.socket, (struct sockaddr *)&address, sizeof address) == 0,
                  "connecting");
    text_append_format(
        &opened.request,
        "POST /api/%s HTTP/1.1\r\nHost: 127.0.0.1:%lu\r\nAuthorization: Bearer %s\r\n"
        "Content-Length: %zu\r\n\r\n%s",
        path, port, strchr(link, '=') + 1, strlen(body), body);
    return opened;
}

page_client *page_client_open(const char *link, instar_uuid selected, const char *window) {
    char id[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(selected, id);
    text_buffer picture = {.allocator = &allocator};
    text_buffer object = {.allocator = &allocator};
    text_append_format(&picture, "{%s, \"selected\": \"%s\"}", window, id);
    text_append_format(&object, "{\"object\": \"%s\", \"whole\": true}", id);
    page_client *page = malloc(sizeof *page);
    bench_require(page && !picture.failed && !object.failed, "memory");
    *page = (page_client){{
        open_feed(link, 0.015, "picture", picture.data),
        open_feed(link, 0.125, "tools/object_get", object.data),
        open_feed(link, 0.2, "tools/page_pulse", "{}"),
        open_feed(link, 0.2, "tools/editor_status", "{}"),
        open_feed(link, 0.3, "tools/page_rows", "{\"first\": 50000, \"count\": 80}"),
        open_feed(link, 0.4, "tools/page_log", "{}"),
    }};
    text_buffer_free(&picture);
    text_buffer_free(&object);
    return page;
}

static double header_number(const char *response, const char *name) {
    const char *found = strstr(response, name);
    return found ? strtod(found + strlen(name), NULL) : 0;
}

static void receive(feed *each) {
    static char bytes[READ_BYTES];
    ssize_t length = 0;
    while ((length = recv(each->socket, bytes, sizeof bytes, MSG_DONTWAIT)) > 0) {
        text_append_bytes(&each->response, bytes, (size_t)length);
    }
    const char *text = text_buffer_text(&each->response);
    const char *end = strstr(text, "\r\n\r\n");
    const char *body = end ? end + strlen("\r\n\r\n") : NULL;
    if (!body ||
        (double)(text + each->response.length - body) < header_number(text, "Content-Length:")) {
        return;
    }
    bench_require(strstr(text, "HTTP/1.1 200") == text && !strstr(body, "{\"error\""), text);
    double rest = header_number(text, "Instar-Rest:") / 1000;
    each->next_at = each->asked_at + fmax(each->every, fmin(rest, each->rest_before));
    each->rest_before = rest;
    each->is_waiting = false;
    each->answers++;
    text_buffer_clear(&each->response);
}

void page_client_run(page_client *page, double now) {
    for (feed *each = page->feeds; each < page->feeds + FEEDS; each++) {
        if (each->is_waiting) {
            receive(each);
        }
        if (!each->is_waiting && now >= each->next_at) {
            ssize_t sent = send(each->socket, each->request.data, each->request.length, 0);
            bench_require(sent == (ssize_t)each->request.length, "sending");
            each->is_waiting = true;
            each->asked_at = now;
        }
    }
}

void page_client_close(page_client *page) {
    for (feed *each = page->feeds; each < page->feeds + FEEDS; each++) {
        bench_require(each->answers > 1, "getting answers");
        close(each->socket);
        text_buffer_free(&each->request);
        text_buffer_free(&each->response);
    }
    free(page);
}
