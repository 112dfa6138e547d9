/* Taking a text apart at a separator. */
#ifndef INSTAR_BASE_TEXT_SPLIT_H
#define INSTAR_BASE_TEXT_SPLIT_H

#include <instar/base.h>

#include <string.h>

/* Gives what stands before the first `end`, or all, and leaves what follows that in `text`. */
static inline instar_text text_take_until(instar_text *text, char end) {
    const char *found = memchr(text->data, end, text->length);
    instar_text taken = {text->data, found ? (size_t)(found - text->data) : text->length};
    size_t passed = taken.length + (found != NULL);
    *text = (instar_text){text->data + passed, text->length - passed};
    return taken;
}

#endif
