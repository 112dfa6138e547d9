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
/* Values may change. */
bool engine_check_unsealed(instar_engine *engine, const char *action);
/* The world may change, and callbacks may run. */
bool engine_check_open(instar_engine *engine, const char *action);
/* What passes this may read or replace the whole world, so tables on loan are written back. */
bool engine_check_no_callback(instar_engine *engine, const char *action);
/* No callback and no loop is running, so rows may be replaced. */
bool engine_check_idle(instar_engine *engine, const char *action);

component_type *type_resolve(instar_engine *engine, instar_type type, const char *action);
scene_record *scene_resolve(instar_engine *engine, instar_scene scene, const char *action);
object_record *object_resolve(instar_engine *engine, instar_object object, const char *action);
component_place component_resolve(instar_engine *engine, instar_component component,
                                  const char *action);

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

static inline row_link *component_link(component_place place) {
    return &place.type->pool.links.items[place.row];
}

/* For messages. */
static inline const char *object_label(const instar_engine *engine, uint32_t index) {
    return strings_text(&engine->strings, object_at(&engine->objects, index)->name).data;
}

#endif
