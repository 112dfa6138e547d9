/* Comparing a text that has a length, and may hold zeros, with a C string. */
#ifndef INSTAR_BASE_TEXT_COMPARE_H
#define INSTAR_BASE_TEXT_COMPARE_H

#include <instar/base.h>

static inline bool text_is(instar_text text, const char *word) {
    size_t i = 0;
    while (i < text.length && word[i] != '\0' && word[i] == text.data[i]) {
        i++;
    }
    return i == text.length && word[i] == '\0';
}

#endif
