#ifndef INSTAR_TOOLS_TEXT_SEARCH_H
#define INSTAR_TOOLS_TEXT_SEARCH_H

#include <instar/base.h>

/* Ignores the case of ASCII letters. */
bool text_contains(instar_text text, const char *part);

#endif
