/* Ids for the objects that a file typed by hand leaves without one. Functions here that return
 * false have run out of memory. */
#ifndef INSTAR_FILES_CONTENT_IDS_H
#define INSTAR_FILES_CONTENT_IDS_H

#include "files/content.h"

/* Each of these also gives components their derived ids, and indexes the content. */

/* For a scene that loads: only its instances need theirs before the commit. */
bool content_ids_for_load(content *all);

/* For a prefab. An object is known by its parent, its name and its place among its namesakes, so it
 * has the same id at each reading. */
bool content_ids_by_name(content *all);

/* For two readings of a loaded scene's file. An object that is known in the same way in the old one
 * and in the scene gets the id that it has there. */
bool content_ids_from_scene(content *old, content *new, uint32_t scene);

#endif
