/* An HTTP server on loopback that has no thread and never waits: it works only while it is polled,
 * so handlers run between frames on the host's thread. */
#ifndef INSTAR_HTTP_SERVER_H
#define INSTAR_HTTP_SERVER_H

#include "base/platform.h"
#include "http/site.h"

enum {
    HTTP_MAX_CONNECTIONS = 64,
    HTTP_CONNECTION_BYTES = 64 << 10, /* holds a request's line and headers */
    HTTP_IDLE_SECONDS = 30,           /* then a silent connection is closed */
};

typedef struct http_server http_server;

/* Listens on 127.0.0.1 at the site's port; for port zero it picks a free one and writes it there.
 * Borrows the site and the allocator. After a failure, `problem` holds the cause. */
http_server *http_server_start(const instar_allocator *allocator, http_site *site,
                               platform_error *problem);

/* NULL is allowed. */
void http_server_stop(http_server *server);

/* Reads, answers and writes until nothing is ready or `seconds` have passed. A handler that has
 * begun runs to its end. */
void http_server_poll(http_server *server, double seconds);

#endif
