/* From a scene's text to a draft. */
#ifndef INSTAR_FILES_SCENE_READ_H
#define INSTAR_FILES_SCENE_READ_H

#include "core/scene_draft.h"
#include "json/json_reader.h"

#define SCENE_NO_POSITION SIZE_MAX

/* What was being read when something went wrong. */
typedef struct scene_place {
    size_t object;                    /* counted from zero, or SCENE_NO_POSITION */
    const instar_schema_info *schema; /* NULL outside a component */
    const char *key;                  /* of the component, or else of the object; may be NULL */
    size_t element;                   /* of an array field, or SCENE_NO_POSITION */
} scene_place;

/* On failure `json` has the problem, and `place` says what it is about. */
bool scene_read(instar_engine *engine, json_reader *json, scene_draft *draft, scene_place *place);

#endif
