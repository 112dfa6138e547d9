/* Content as the text of a scene. Where a function fails, `why` has the cause. */
#ifndef INSTAR_FILES_CONTENT_WRITE_H
#define INSTAR_FILES_CONTENT_WRITE_H

#include "files/content.h"
#include "files/scene_write.h"

/* Writes items of "objects". */
bool content_write_objects(scene_writer *writer, const content *source);

/* Fills the empty buffer with a whole file. The caller frees it, also after a failure. */
bool content_write_text(const content *source, text_buffer *text, reason *why);

#endif
