/* The component types that one file names, and how their instances are read. */
#ifndef INSTAR_FILES_FILE_TYPES_H
#define INSTAR_FILES_FILE_TYPES_H

#include "core/migration.h"
#include "files/scene_reader.h"

typedef struct file_type {
    char name[INSTAR_MAX_NAME_BYTES + 1]; /* as the file has it */
    size_t record_offset;                 /* zero if the file records no schema for it */
    size_t first_offset;                  /* of the first key that named it */
    size_t count;                         /* of its instances so far */

    component_type *type; /* NULL until it is bound */
    const schema *layout; /* today's */
    bool has_tables;
    bool has_earlier_names; /* it or one of its fields was found through `was` */
    instar_string record;   /* for an unparsed type: the text of the record */

    schema *recorded; /* NULL unless its instances migrate */
    migration_plan plan;
    char *old_row, *moved_row, *new_row; /* the second is as the rules leave it, before `migrate` */
    const char
        *inherited_row; /* while an override is read: what the old row has where it is silent */
} file_type;

/* Notes where the records are in the value of "schemas". */
bool file_types_read_records(scene_reader *reader, const json_token *first);

/* The type that a key names, which is dormant if nothing defines it. NULL on failure. It then reads
 * the next token into `first`, since that tells whether an unknown type is a relationship. */
file_type *file_type_find(scene_reader *reader, const json_token *key, json_token *first);

/* Makes `entry` read instances into `layout` that were written under the record next in `json`. */
bool file_type_use_record(instar_engine *engine, file_type *entry, json_reader *json);
void file_type_release(const instar_allocator *allocator, file_type *entry);

/* Logs what has migrated and what is dormant. */
void file_types_report(scene_reader *reader);
void file_types_free(scene_reader *reader);

static inline bool file_type_is_unparsed(const file_type *entry) {
    return (entry->layout->info.flags & INSTAR_SCHEMA_UNPARSED) != 0;
}

#endif
