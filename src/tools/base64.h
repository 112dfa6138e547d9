#ifndef INSTAR_TOOLS_BASE64_H
#define INSTAR_TOOLS_BASE64_H

#include "base/text_buffer.h"

void base64_append(text_buffer *text, const void *bytes, size_t length);

#endif
