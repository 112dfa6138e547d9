/* A scene as text. Where a function fails, the writer's `why` has the cause. */
#ifndef INSTAR_FILES_SCENE_WRITE_H
#define INSTAR_FILES_SCENE_WRITE_H

#include "core/engine.h"
#include "files/scene_options.h"
#include "json/json_writer.h"

typedef struct used_type {
    bool is_used;
    instar_string record; /* of an unparsed type */
} used_type;

typedef struct scene_writer {
    instar_engine *engine;
    json_writer json;
    reason *why;
    size_t object_total; /* if the body sets it, progress is reported */
    scene_progress progress;
    ARRAY(instar_component) components; /* of the current object */
    ARRAY(used_type) types;             /* by tag */
} scene_writer;

/* Writes the items of "objects". */
typedef bool scene_body(scene_writer *writer, void *user);

/* Fills the empty buffer `text` with a whole file. The caller frees it, also after a failure. */
bool scene_write(instar_engine *engine, const char *name, text_buffer *text, scene_body *body,
                 void *user, reason *why);

bool scene_write_object(scene_writer *writer, instar_object object);

/* Writes a row's fields into an open { }, and records its schema. */
bool scene_write_fields(scene_writer *writer, const component_type *type, const void *row);

/* Has the type's schema recorded. For an unparsed one that is `record`, from one of its rows. */
bool scene_writer_use(scene_writer *writer, const component_type *type, instar_string record);

#endif
