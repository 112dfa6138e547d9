/* The state of reading one scene file, which the files that read its parts share. Where one of
 * their functions fails, `json` has the problem and `place` says what it is about. */
#ifndef INSTAR_FILES_SCENE_READER_H
#define INSTAR_FILES_SCENE_READER_H

#include "core/engine.h"
#include "core/scene_draft.h"
#include "files/scene_options.h"
#include "json/json_reader.h"

#define SCENE_NO_POSITION SIZE_MAX

typedef struct scene_reader scene_reader;

typedef struct scene_place {
    size_t object;                    /* counted from zero, or SCENE_NO_POSITION */
    const instar_schema_info *schema; /* NULL outside a component */
    const char *key;                  /* of the component, or else of the object; may be NULL */
    size_t element;                   /* of an array field, or SCENE_NO_POSITION */
} scene_place;

/* Reads what makes an object an instance of a prefab. */
typedef struct scene_extension {
    void *user;
    /* For the keys "prefab", "overrides", "added", "removed" and "parts". */
    bool (*read_member)(void *user, scene_reader *reader, const char *key, const json_token *first);
    /* Follows each object that had one of those. */
    bool (*end_object)(void *user, scene_reader *reader, bool has_name, bool has_active,
                       bool has_components);
    /* Optional. It gets the draft's latest component as the file had it, if that had to migrate.
     * Its references are none. False means that there was no memory. */
    bool (*note_old_row)(void *user, scene_reader *reader, schema *recorded, const void *row);
} scene_extension;

/* A reference in the component that was read last. Its bytes in the row are still none. */
typedef struct row_reference {
    const instar_field_info *field;
    size_t element;
    instar_uuid target;
} row_reference;

typedef struct id_in_text {
    char text[INSTAR_UUID_TEXT_SIZE]; /* empty if there is none */
    size_t offset;
} id_in_text;

/* What a message needs to know of an object in the text. */
typedef struct found_object {
    size_t offset; /* zero for none */
    const instar_schema_info *sought;
    size_t component_offset; /* of the last key that names that schema; zero if none does */
    char name[JSON_EXCERPT_SIZE];
    id_in_text id, parent;
} found_object;

struct scene_reader {
    instar_engine *engine;
    const char *name; /* of the file */
    json_reader *json;
    scene_draft *draft;
    const scene_extension *extension;
    scene_place place;
    ARRAY(row_reference) references;

    ARRAY(struct file_type *) types;
    hash_index types_by_name;
    size_t type_count_before; /* the engine's */

    ARRAY(uint32_t) object_offsets;
    json_reader *second;       /* for a look at another part of the text */
    found_object latest_found; /* since one object may have many problems */
    scene_progress progress;
    size_t problem_count; /* that have been reported */
    bool goes_on;         /* after a problem */
    bool is_accepted;
};

#endif
