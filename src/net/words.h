/* A component as the network sees it: a list of 32-bit words, made from its replicated fields.
 *
 * A number's words change little when it does. A reference is its target's id. A string, sequence
 * or table is one shared word: the engine's handle, in whose place the value itself is sent. */
#ifndef INSTAR_NET_WORDS_H
#define INSTAR_NET_WORDS_H

#include "core/engine.h"

enum {
    MOST_ELEMENT_WORDS = 4,
};

/* The owner gets the fields that are its alone, and nothing rounded, so that it can predict. */
typedef enum view_name {
    VIEW_PUBLIC,
    VIEW_OWNER,
    VIEW_COUNT,
} view_name;

typedef enum word_coding {
    CODING_INTEGER,
    CODING_WORDS, /* floats and vectors, as they lie in memory */
    CODING_ROUNDED,
    CODING_ID,
    CODING_REFERENCE,
    CODING_SHARED,
} word_coding;

typedef struct word_field {
    const instar_field_info *info;
    word_coding coding;
    uint32_t first_word, element_words, element_count;
    double steps_per_unit; /* for CODING_ROUNDED */
} word_field;

typedef struct word_layout {
    ARRAY(word_field) fields;
    uint32_t word_count;
    uint32_t *defaults;
    bool has_references;
} word_layout;

/* `precisions` has one for each of the schema's fields. Free the layout even if this fails. */
bool word_layout_make(const instar_engine *engine, word_layout *layout,
                      const instar_schema_info *info, const double *precisions, view_name view);
void word_layout_free(const instar_allocator *allocator, word_layout *layout);

/* The field that a word belongs to. */
const word_field *word_layout_field(const word_layout *layout, uint32_t word);

void words_from_element(const instar_engine *engine, const word_field *field, const void *bytes,
                        uint32_t *words);

/* Gives an element as its own schema stores it, unchecked. Not for references. */
void words_to_element(const word_field *field, const uint32_t *words, void *bytes);

instar_uuid words_to_id(const uint32_t *words);

#endif
