/* From a scene's text to a draft. Each function here reports its own failure. */
#ifndef INSTAR_FILES_SCENE_READ_H
#define INSTAR_FILES_SCENE_READ_H

#include "files/scene_reader.h"

#include <instar/scene_request.h>

/* Reads the text, which it borrows, into `reader->draft`: finished, and in today's layouts. Close
 * the reader also after a failure.
 *
 * While every problem is being listed it succeeds in spite of them, so one of the next two has to
 * give the verdict. */
bool scene_reader_open(scene_reader *reader, instar_engine *engine, instar_scene_source source,
                       const scene_extension *extension);

/* `draft` is the reader's, or one made from it. Then `origins` has, for each of its objects, the
 * position of the file's object that is to blame for it; otherwise it is NULL. */
bool scene_reader_commit(scene_reader *reader, scene_draft *draft, const uint32_t *origins,
                         instar_scene scene);

/* Refuses what a commit would if no other scene were loaded. */
bool scene_reader_check(scene_reader *reader, scene_draft *draft, const uint32_t *origins);

/* After a good verdict it logs what was migrated and what is dormant. Otherwise it withdraws the
 * dormant types that were registered since the reader was opened, unless they have instances. To
 * keep the draft, take it and set `reader->draft` to NULL. */
void scene_reader_close(scene_reader *reader);

#endif
