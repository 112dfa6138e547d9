#include "http/message.h"

#include <string.h>

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool http_starts_with(const char *text, const char *start) {
    size_t i = 0;
    while (start[i] != '\0' && lower_case(text[i]) == lower_case(start[i])) {
        i++;
    }
    return start[i] == '\0';
}

const char *http_request_header(const http_request *request, const char *name) {
    for (size_t i = 0; i < request->header_count; i++) {
        const http_header *header = &request->headers[i];
        if (http_starts_with(header->name, name) && header->name[strlen(name)] == '\0') {
            return header->value;
        }
    }
    return NULL;
}

void http_refuse(http_response *response, unsigned status, const char *why) {
    response->status = status;
    response->content_type = "text/plain; charset=utf-8";
    text_buffer_clear(&response->body);
    text_append_format(&response->body, "%s\n", why);
}

bool http_require_method(const http_request *request, http_response *response, const char *method) {
    if (strcmp(request->method, method) == 0) {
        return true;
    }
    http_refuse(response, HTTP_METHOD_NOT_ALLOWED, "the Allow header names this address's method");
    response->extra = (http_header){"Allow", method};
    return false;
}
