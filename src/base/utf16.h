/* UTF-16, in which Windows tools save text. */
#ifndef INSTAR_BASE_UTF16_H
#define INSTAR_BASE_UTF16_H

#include "base/text_buffer.h"

/* For text that starts with a byte-order mark or with an ASCII character. */
bool is_utf16(instar_text text);

/* Appends such text as UTF-8, mark included. False if it stopped at half a character. */
bool utf16_convert(instar_text text, text_buffer *converted);

#endif
