/* What an editor needs to undo changes to instances and prefabs. Failures are reported. */
#ifndef INSTAR_FILES_PREFAB_EDIT_H
#define INSTAR_FILES_PREFAB_EDIT_H

#include "files/prefab_spawn.h"

/* Fills the empty buffer with a scene of the object, as a root, and its descendants. That is a
 * prefab, and of an instance it is the overrides. The caller frees it, also after a failure. */
bool prefab_text_from_object(instar_engine *engine, instar_object object, text_buffer *text);

/* Makes the object and its descendants what such a text says, all or nothing. What they have in
 * common keeps its handle. Refused inside a callback or a loop. */
bool prefab_restore_object(instar_engine *engine, instar_object object, instar_text text);

/* instar_prefab_load_text, which also gives the text to the store. */
bool prefab_replace(instar_engine *engine, const char *name, instar_text text);

#endif
