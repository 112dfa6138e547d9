/* Fingerprints of the loaded scripts, by which a file can tell that the code has changed. */
#ifndef INSTAR_SIM_SCRIPT_PRINTS_H
#define INSTAR_SIM_SCRIPT_PRINTS_H

#include "base/array.h"
#include "base/text_buffer.h"

typedef struct script_print {
    char *name;
    uint64_t hash;
} script_print;

/* In order of name. A zeroed one is empty. */
typedef struct script_prints {
    ARRAY(script_print) all;
} script_prints;

/* Each returns false if there was no memory. */
bool script_prints_add(const instar_allocator *allocator, script_prints *prints, instar_text name,
                       uint64_t hash);

/* Fills the empty `prints`. Free it even if this fails. */
bool script_prints_take(instar_engine *engine, script_prints *prints);

/* One hash for them all, which is zero if there are none; and that of the loaded scripts. */
uint64_t script_prints_hash(const script_prints *prints);
bool script_prints_total(instar_engine *engine, uint64_t *hash);

/* Appends the names of the first few scripts that differ, and returns how many do. */
size_t script_prints_list_changes(const script_prints *before, const script_prints *now,
                                  text_buffer *list);

void script_prints_free(const instar_allocator *allocator, script_prints *prints);

#endif
