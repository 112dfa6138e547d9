/* The parts of an engine, and the checks that public functions begin with. */
#ifndef INSTAR_CORE_ENGINE_H
#define INSTAR_CORE_ENGINE_H

#include "core/functions.h"
#include "core/object_table.h"
#include "core/query.h"
#include "core/registry.h"
#include "core/sequences.h"
#include "core/storage.h"
#include "core/strings.h"

#include <instar/asset.h>
#include <instar/object.h>

enum {
    LAST_ERROR_SIZE = 4096,
};

/* State that a higher layer keeps with the engine. They are destroyed from last to first. */
typedef enum module_name {
    MODULE_SIM,
    MODULE_SPACE,
    MODULE_PARTICLES,
    MODULE_SCENES,
    MODULE_SCENE_OPTIONS,
    MODULE_PREFABS,
    MODULE_SCRIPT,
    MODULE_HISTORY,
    MODULE_RECORDER,
    MODULE_NET,
    MODULE_COUNT,
} module_name;

typedef struct engine_module {
    void *state;
    void (*destroy)(instar_engine *engine, void *state);
} engine_module;

struct instar_engine {
    instar_allocator allocator;
    instar_logger logger;
    instar_mode mode;

    registry types;
    object_table objects;
    string_table strings;
    sequence_table sequences;
    storage storage;
    query_table queries;
    function_table functions;
    instar_asset_resolver assets;
    engine_module modules[MODULE_COUNT];
    struct borrower *borrower; /* NULL while no table is on loan; see loans.h */

    uint32_t callback_depth; /* hooks, behaviours and systems that are running */
    uint32_t seal_depth;     /* calls that may change nothing, such as `validate` */
    uint64_t restore_count;
    void (*after_restore)(instar_engine *engine); /* runs before a handle can be minted again */
    bool is_closing;

    /* A script gets a failure as an error that it may catch, so the calls that it makes are not
     * logged. This is the callback depth of the running script, plus one. */
    uint32_t muted_depth;
    instar_error last_error_code;
    char last_error[LAST_ERROR_SIZE];
};

/* A live component's type and row. `type` is NULL if there is none. */
typedef struct component_place {
    component_type *type;
    uint32_t row;
} component_place;

instar_engine *engine_create_core(const instar_engine_desc *desc);
void engine_destroy_core(instar_engine *engine);

/* Each of these takes a NULL engine, and on failure reports "cannot <action>: <why>". */
bool engine_check_pointer(instar_engine *engine, const void *pointer, const char *action,
                          const char *parameter);
/* The struct is there, and passes CHECK_RESERVED. */
#define ENGINE_CHECK_DESC(engine, desc, action)                                                    \
    (engine_check_pointer(engine, desc, action, #desc) &&                                          \
     engine_check_reserved(engine, (desc)->reserved, sizeof(desc)->reserved, action))
bool engine_check_reserved(instar_engine *engine, const uint64_t *words, size_t size,
                           const char *action);
/* What passes this may read or replace the whole world, so tables on loan are written back. */
bool engine_check_no_callback(instar_engine *engine, const char *action);
/* No callback and no loop is running, so rows may be replaced. */
bool engine_check_idle(instar_engine *engine, const char *action);

/* The failures of the inline checks below. */
RARELY_CALLED void engine_fail_sealed(instar_engine *engine, const char *action);
RARELY_CALLED void engine_fail_too_deep(instar_engine *engine, const char *action);
RARELY_CALLED void engine_fail_handle(instar_engine *engine, const char *action, const char *what,
                                      uint64_t handle, bool has_right_tag);
RARELY_CALLED void engine_fail_component(instar_engine *engine, const char *action,
                                         instar_component component);

/* Whether the handle is alive or once was. If not it is garbage, another engine's, or from a future
 * that a restore has abandoned. */
bool handle_is_own(const instar_engine *engine, uint64_t handle);
/* The same for a handle of this kind, INSTAR_OBJECT or INSTAR_COMPONENT. None passes. */
bool reference_is_own(const instar_engine *engine, instar_kind kind, uint64_t handle);
/* For an object that may be none, or destroyed. */
bool engine_check_own(instar_engine *engine, instar_object object, const char *action);

static inline uint32_t engine_salt(const instar_engine *engine) {
    return engine->objects.salt;
}

static inline component_place component_lookup(const instar_engine *engine,
                                               instar_component component) {
    component_type *type = registry_type(&engine->types, handle_tag(component.id));
    uint32_t row = type ? pool_row_of_handle(&type->pool, component) : NO_INDEX;
    return (component_place){row != NO_INDEX ? type : NULL, row};
}

/* For a component that is known to be alive. */
static inline component_place place_of_live(const instar_engine *engine,
                                            instar_component component) {
    component_type *type = engine->types.by_tag.items[handle_tag(component.id) - 1];
    return (component_place){type, type->pool.slots.items[handle_index(component.id)].row};
}

/* Values may change. */
static inline bool engine_check_unsealed(instar_engine *engine, const char *action) {
    if (engine && (engine->functions.running_leaf || engine->seal_depth > 0)) {
        engine_fail_sealed(engine, action);
        return false;
    }
    return engine != NULL;
}

/* The world may change, and callbacks may run. */
static inline bool engine_check_open(instar_engine *engine, const char *action) {
    if (!engine_check_unsealed(engine, action)) {
        return false;
    }
    if (engine->callback_depth >= INSTAR_MAX_CALLBACK_DEPTH) {
        engine_fail_too_deep(engine, action);
        return false;
    }
    return true;
}

static inline component_type *type_resolve(instar_engine *engine, instar_type type,
                                           const char *action) {
    component_type *found = engine ? registry_lookup(&engine->types, type) : NULL;
    if (!found) {
        engine_fail_handle(engine, action, "component type", type.id, false);
    }
    return found;
}

static inline scene_record *scene_resolve(instar_engine *engine, instar_scene scene,
                                          const char *action) {
    scene_record *record = engine ? scene_lookup(&engine->objects, scene) : NULL;
    if (!record) {
        engine_fail_handle(engine, action, "scene", scene.id, handle_tag(scene.id) == TAG_SCENE);
    }
    return record;
}

static inline object_record *object_resolve(instar_engine *engine, instar_object object,
                                            const char *action) {
    object_record *record = engine ? object_lookup(&engine->objects, object) : NULL;
    if (!record) {
        engine_fail_handle(engine, action, "object", object.id,
                           handle_tag(object.id) == TAG_OBJECT);
    }
    return record;
}

static ALWAYS_INLINE component_place component_resolve(instar_engine *engine,
                                                       instar_component component,
                                                       const char *action) {
    component_place place = engine ? component_lookup(engine, component) : (component_place){0};
    if (engine && !place.type) {
        engine_fail_component(engine, action, component);
    }
    return place;
}

/* Does nothing while rows may not move; see storage.h. */
static inline void storage_tidy(instar_engine *engine) {
    if (engine->storage.first_untidy) {
        storage_tidy_pools(engine);
    }
}

static inline row_link *component_link(component_place place) {
    return &place.type->pool.links.items[place.row];
}

static inline bool component_is_leaving(const instar_engine *engine, component_place place) {
    const row_link *link = component_link(place);
    return (link->state & ROW_LEAVING) ||
           (object_at(&engine->objects, link->owner)->flags & OBJECT_LEAVING);
}

/* For messages. */
static inline const char *object_label(const instar_engine *engine, uint32_t index) {
    return strings_text(&engine->strings, object_at(&engine->objects, index)->name).data;
}

#endif
