/* Components of a type that nothing defines, kept as the text that their file had for them (see
 * core/dormant.h). */
#ifndef INSTAR_FILES_UNPARSED_H
#define INSTAR_FILES_UNPARSED_H

#include "core/dormant.h"
#include "files/file_types.h"
#include "json/json_keys.h"
#include "json/json_writer.h"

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
void unparsed_draft_free(unparsed_draft *draft, json_reader *json);

/* Keeps the value that is next in `json`. */
bool unparsed_keep_record(instar_engine *engine, json_reader *json, instar_string *record);

/* Writes the row's fields into an open { }. */
bool unparsed_write_fields(instar_engine *engine, json_writer *json, const unparsed_row *row,
                           reason *why);
bool unparsed_write_record(instar_engine *engine, json_writer *json, instar_string record,
                           reason *why);

/* Puts the row's text into the empty `text`, with the ids that its references have now. */
void unparsed_current_text(const instar_engine *engine, const unparsed_row *row, text_buffer *text);

/* Finds the next id in quotes from `*offset` on, and moves that past it. */
bool unparsed_next_id(instar_text text, size_t *offset, instar_uuid *id);

/* unparsed_wake.c */
unparsed_reader unparsed_wake;

#endif
