#ifndef INSTAR_FILES_SCENE_FILE_H
#define INSTAR_FILES_SCENE_FILE_H

#include <instar/base.h>

/* instar_scene_save_text, with the file's name for messages. */
char *scene_save_as(instar_engine *engine, instar_scene scene, const char *name, size_t *length);

#endif
