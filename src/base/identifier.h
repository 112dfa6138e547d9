/* Identifiers: ASCII letters, digits and underscores, not starting with a digit. */
#ifndef INSTAR_BASE_IDENTIFIER_H
#define INSTAR_BASE_IDENTIFIER_H

#include <stdbool.h>
#include <string.h>

/* Of the one that the text starts with; zero if there is none. */
static inline size_t identifier_length(const char *text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return text[0] >= '0' && text[0] <= '9' ? 0 : strspn(text, letters);
}

static inline bool is_identifier(const char *text) {
    size_t length = identifier_length(text);
    return length > 0 && text[length] == '\0';
}

#endif
