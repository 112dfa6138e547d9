/* Reports why a scene did not load:
 *     scenes/main.scene.json:14:27: "player" game.health.current: 140 is above the maximum, 100
 */
#ifndef INSTAR_FILES_SCENE_ERROR_H
#define INSTAR_FILES_SCENE_ERROR_H

#include "files/scene_reader.h"

/* These two return false. The first reports the problem that `reader->json` has. */
bool scene_fail_reading(scene_reader *reader);
bool scene_fail_draft(scene_reader *reader, const draft_problem *problem, const uint32_t *origins);

/* The file, line, column and name of one of its objects, to start a message with. */
reason scene_object_place(scene_reader *reader, size_t object);

/* See json_recover. The reader goes on while every problem is being listed. */
static inline bool scene_recover(scene_reader *reader, size_t depth) {
    return json_recover(reader->json, depth);
}

/* The second reader, set to the value at `offset`. NULL if there is no memory. */
json_reader *scene_look_at(scene_reader *reader, size_t offset);

#endif
