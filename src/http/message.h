/* A request and its response as plain data, so that a handler needs no socket to be tested. */
#ifndef INSTAR_HTTP_MESSAGE_H
#define INSTAR_HTTP_MESSAGE_H

#include "base/text_buffer.h"

enum {
    HTTP_OK = 200,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_METHOD_NOT_ALLOWED = 405,
    HTTP_CONTENT_TOO_LARGE = 413,
    HTTP_TOO_MANY_HEADERS = 431,
    HTTP_SERVER_ERROR = 500,
};

#define HTTP_JSON "application/json"

typedef struct http_header {
    const char *name, *value;
} http_header;

/* Valid while the handler runs. */
typedef struct http_request {
    const char *method;
    const char *path; /* without the query */
    const http_header *headers;
    size_t header_count;
    instar_text body; /* `data` is never NULL */
} http_request;

/* A handler gets it with status 200 and an empty body. If the body has `failed`, 500 is sent. */
typedef struct http_response {
    unsigned status;
    const char *content_type; /* static text, or NULL for no body */
    http_header extra;        /* one more header, whose text outlasts the handler; may be zero */
    text_buffer body;
} http_response;

typedef void http_handler(void *user, const http_request *request, http_response *response);

/* The first header of that name in any case, or NULL. */
const char *http_request_header(const http_request *request, const char *name);

/* Compares ASCII letters in any case, whatever the locale. */
bool http_starts_with(const char *text, const char *start);

/* Replaces the response with the status and a line of plain text. */
void http_refuse(http_response *response, unsigned status, const char *why);

/* False, with 405 as the response, unless the request has that method. `method` is static text. */
bool http_require_method(const http_request *request, http_response *response, const char *method);

#endif
