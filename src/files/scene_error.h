/* Reports why a scene did not load:
 *     scenes/main.scene.json:14:27: "player" game.health.current: 140 is above the maximum, 100
 * Both functions return false. */
#ifndef INSTAR_FILES_SCENE_ERROR_H
#define INSTAR_FILES_SCENE_ERROR_H

#include "files/scene_read.h"

bool scene_fail_reading(instar_engine *engine, const char *file, json_reader *json,
                        const scene_place *place);
bool scene_fail_commit(instar_engine *engine, const char *file, json_reader *json,
                       const draft_problem *problem);

#endif
