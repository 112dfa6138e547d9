/* What a server offers, and the checks that every request passes before a handler sees it. */
#ifndef INSTAR_HTTP_SITE_H
#define INSTAR_HTTP_SITE_H

#include "base/embedded.h"
#include "http/message.h"

enum {
    HTTP_TOKEN_BYTES = 16,
    HTTP_TOKEN_SIZE = 2 * HTTP_TOKEN_BYTES + 1, /* in hexadecimal, with a final zero */
    HTTP_MAX_BODY_BYTES = 8 << 20,
    HTTP_MAX_HEADERS = 100,
};

typedef struct http_route {
    const char *path; /* one that ends in a slash stands for all below it too */
    http_handler *handler;
    void *user;
} http_route;

/* Everything that it points to is borrowed. */
typedef struct http_site {
    const http_route *routes; /* each needs `Authorization: Bearer TOKEN` */
    size_t route_count;
    const embedded_file *files; /* served without the token; "/" is index.html. May be NULL. */
    char token[HTTP_TOKEN_SIZE];
    http_header hint; /* sent along with each 401, unless its name is NULL */
    uint16_t port;    /* that `Host` and `Origin` must name */
} http_site;

/* Writes random hexadecimal digits. False if the system has no randomness to give. */
bool http_make_token(char token[HTTP_TOKEN_SIZE]);

/* Looks at all but the body. Gives the route that is to get the request; or NULL, and then the
 * response is complete: a refusal, or one of the files. */
const http_route *http_site_admit(const http_site *site, const http_request *request,
                                  http_response *response);

void http_refuse_large_body(http_response *response);

#endif
