/* The component types of an engine. A type is made once and stays where it is in memory; its
 * schema can be replaced (see registration.h). */
#ifndef INSTAR_CORE_REGISTRY_H
#define INSTAR_CORE_REGISTRY_H

#include "core/behaviour.h"
#include "core/observers.h"
#include "core/pool.h"
#include "core/schema.h"

typedef struct type_group type_group;

typedef struct component_type {
    pool pool;
    schema *schema;
    uint32_t tag;
    instar_type handle;
    instar_uuid id_salt; /* see ids.h */
    uint32_t revision;   /* goes up with each replacement */
    behaviour behaviour;
    observer_list observers;
    uint32_t dependent_count; /* how many types require it */
    instar_migration_report *last_migration;
    bool is_cosmetic; /* only some hosts have it, so it is left out of checksums */

    /* registry_reindex works these out. */
    bool has_callbacks; /* hooks, a behaviour or observers */
    bool is_plain;      /* it has none, requires nothing and is no relationship */
    bool is_needed;     /* another type requires it, or every object does */

    /* storage.c */
    type_group *group;
    uint32_t first_unsorted_row;
    bool is_untidy;
    struct component_type *next_untidy;

    /* lifecycle.c: whether any row may be waiting for hooks, for `Awake`, or for `Start` */
    bool has_unannounced, has_unsettled, has_unstarted;

    uint64_t visit; /* the latest walk over requirements that came by */
} component_type;

typedef ARRAY(component_type *) type_list;

/* Fills `to` from unparsed rows, as migration_run does from others; see dormant.h. */
struct migration_plan;
typedef bool unparsed_reader(instar_engine *engine, struct migration_plan *plan,
                             const row_pages *from, uint32_t count, row_pages *to,
                             uint32_t *failed_row, reason *why);

typedef struct registry {
    type_list by_tag; /* tag 1 comes first */
    type_list by_name;
    type_list with_callbacks; /* with hooks, a behaviour or observers; by order, then name */
    type_list required;       /* those that every object has */
    type_list relationships;  /* by name */
    uint32_t id_base;         /* a type's handle is this plus its tag */
    uint64_t version;         /* goes up with each registration */
    uint64_t visit;
    uint32_t callback_hints; /* the type hints of `with_callbacks` */
    bool has_change_observers;
    uint32_t observers_added;
    unparsed_reader *read_unparsed; /* supplied by the layer that knows JSON */
} registry;

/* Makes room for `count` more types in every list. */
bool registry_reserve(const instar_allocator *allocator, registry *types, size_t count);

/* Brings the other lists in line with `by_tag`, after types or their schemas have changed. */
void registry_reindex(registry *types);

component_type *registry_find(const registry *types, instar_text name);

/* The type for what was saved under this name: the defined one that has it, or else the one whose
 * `was` has it, or else a dormant one. NULL if there is none. */
component_type *registry_find_successor(const registry *types, instar_text name);

/* For scripts and files, which do not see internal types. `why` gets a suggestion. */
component_type *registry_find_visible(const registry *types, instar_text name, reason *why);

void component_type_destroy(const instar_allocator *allocator, component_type *type);
void registry_free(const instar_allocator *allocator, registry *types);

/* NULL if there is no such type. */
static inline component_type *registry_type(const registry *types, uint32_t tag) {
    return tag - 1 < types->by_tag.count ? types->by_tag.items[tag - 1] : NULL;
}

/* NULL unless the handle is one of this registry's. */
static inline component_type *registry_lookup(const registry *types, instar_type type) {
    return registry_type(types, type.id - types->id_base);
}

/* Of a handle that is known to be the engine's own. */
static inline uint32_t type_tag(instar_type type) {
    return numbered_id_number(type.id);
}

static inline instar_type type_with_tag(const registry *types, uint32_t tag) {
    return (instar_type){tag != TAG_FREE ? types->id_base + tag : 0};
}

static inline const char *type_name(const component_type *type) {
    return type->schema->info.name;
}

static inline bool type_has_flag(const component_type *type, uint32_t flag) {
    return (type->schema->info.flags & flag) != 0;
}

static inline bool type_is_dormant(const component_type *type) {
    return type_has_flag(type, INSTAR_SCHEMA_DORMANT);
}

static inline bool type_is_relationship(const component_type *type) {
    return type->pool.has_edges;
}

static inline size_t type_requirement_count(const component_type *type) {
    return type->schema->info.requirement_count;
}

static inline component_type *type_requirement(const registry *types, const component_type *type,
                                               size_t position) {
    return types->by_tag.items[type_tag(type->schema->requirements[position]) - 1];
}

/* Marks the type for the current walk, which `types->visit++` begins. False if it was marked. */
static inline bool type_visit(const registry *types, component_type *type) {
    bool is_first = type->visit != types->visit;
    type->visit = types->visit;
    return is_first;
}

#endif
