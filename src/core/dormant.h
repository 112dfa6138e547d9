/* Types that nothing has defined, and whose instances came from a file or a server.
 *
 * A dormant type is an ordinary one with the flag INSTAR_SCHEMA_DORMANT, and without hooks or
 * requirements. Whoever registers its name, or names it in `was`, takes it over: its instances
 * migrate, to defaults, and get their hooks as after a load.
 *
 * Scene files may each record another schema for a type, or none. So theirs is also
 * INSTAR_SCHEMA_UNPARSED: a row holds the component's text, which is read when the type wakes. */
#ifndef INSTAR_CORE_DORMANT_H
#define INSTAR_CORE_DORMANT_H

#include "core/engine.h"

enum {
    UNPARSED_IDS = 16,
};

typedef struct unparsed_row {
    instar_string text;   /* its fields, as a JSON object */
    instar_string record; /* the schema that its file recorded; empty if none */
    /* The first ids in the text, each as both kinds of reference. As handles they follow their
     * targets through snapshots, save games and prefabs. */
    instar_object objects[UNPARSED_IDS];
    instar_component components[UNPARSED_IDS];
} unparsed_row;

/* Registers a dormant type with the descriptor's name, fields, version and flags. A dormant type
 * of that name is returned if its rows are the same, replaced if it has no instances, and otherwise
 * refused, as is a defined one. Nothing is logged and no hook runs. */
component_type *dormant_register(instar_engine *engine, const instar_schema_desc *desc,
                                 reason *why);

/* The same for an unparsed one. */
component_type *dormant_register_unparsed(instar_engine *engine, const char *name,
                                          bool is_relationship, reason *why);

/* Undoes the registrations of a load that failed. `type_count` is from before it. */
void dormant_withdraw(instar_engine *engine, size_t type_count);

/* Whether a schema that says it is unparsed has the fields of `unparsed_row`. */
bool dormant_check_unparsed(const instar_schema_info *info, reason *why);

#endif
