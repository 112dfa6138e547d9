/* A scene as text. */
#ifndef INSTAR_FILES_SCENE_WRITE_H
#define INSTAR_FILES_SCENE_WRITE_H

#include "core/errors.h"

/* Fills the empty buffer `text` from a live scene. The caller frees it, also after a failure. */
bool scene_write(instar_engine *engine, instar_scene scene, text_buffer *text, reason *why);

#endif
