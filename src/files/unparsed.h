/* Components of a type that nothing defines, kept as the text that their file had for them (see
 * core/dormant.h).
 *
 * In an instance of a prefab that text has layers: the prefab's fields, and then each override of
 * them with the record of its own file. Save games hold such texts. */
#ifndef INSTAR_FILES_UNPARSED_H
#define INSTAR_FILES_UNPARSED_H

#include "core/dormant.h"
#include "files/file_types.h"
#include "json/json_keys.h"
#include "json/json_writer.h"

#include <instar/prefab.h>

enum {
    UNPARSED_MOST_LAYERS = INSTAR_MAX_PREFAB_DEPTH + 1,
};

typedef struct unparsed_layer {
    instar_text record, fields;
} unparsed_layer;

/* Returns how many layers the text has. The first one's record is the row's, and is left empty. */
size_t unparsed_split(instar_text text, unparsed_layer layers[UNPARSED_MOST_LAYERS]);

/* Appends what stands before the fields of a further layer. */
void unparsed_begin_layer(text_buffer *text, instar_text record);

/* The text of one component, while its fields are read. */
typedef struct unparsed_draft {
    text_buffer text;
    json_writer json;
    json_key_set keys;
} unparsed_draft;

void unparsed_begin(unparsed_draft *draft, instar_engine *engine);
bool unparsed_add_field(unparsed_draft *draft, json_reader *json, const json_token *key);
/* Fills the row and the reader's references. `first` is the token to blame. */
bool unparsed_finish(unparsed_draft *draft, scene_reader *reader, const json_token *first,
                     const file_type *entry, void *row);
void unparsed_draft_free(unparsed_draft *draft);

/* Keeps the value that is next in `json`. */
bool unparsed_keep_record(instar_engine *engine, json_reader *json, instar_string *record);

/* Writes the row's fields into an open { }, each from the last layer that has it. */
bool unparsed_write_fields(instar_engine *engine, json_writer *json, const unparsed_row *row,
                           reason *why);
bool unparsed_write_record(instar_engine *engine, json_writer *json, instar_string record,
                           reason *why);

/* Puts the row's text into the empty `text`, with the ids that its references have now. */
void unparsed_current_text(const instar_engine *engine, const unparsed_row *row, text_buffer *text);

/* Finds the next id in quotes from `*offset` on, and moves that past it. */
bool unparsed_next_id(instar_text text, size_t *offset, instar_uuid *id);

/* Puts `id`, unless it is none, in the place of `written`, whose closing quote is before `end`. */
void unparsed_replace_id(char *end, instar_uuid written, instar_uuid id);

/* unparsed_wake.c */
unparsed_reader unparsed_wake;

#endif
