#include "core/singleton.h"

#include "core/object.h"

#include <instar/component.h>
#include <instar/object.h>

/* There has to be one. Inside a loop, removed rows are still in the way. */
static uint32_t live_row_from(const pool *components, uint32_t row) {
    while (link_is_dead(components->links.items[row])) {
        row++;
    }
    return row;
}

bool singleton_find(instar_engine *engine, const component_type *type, instar_component *found) {
    const pool *components = &type->pool;
    *found = (instar_component){0};
    if (type_is_relationship(type)) {
        return engine_fail(engine, INSTAR_ERROR_REFUSED,
                           "cannot get the singleton %s: it is a relationship", type_name(type));
    }
    if (components->live_count == 0) {
        return true;
    }
    uint32_t first = live_row_from(components, 0);
    if (components->live_count == 1) {
        *found = pool_handle_at(components, first);
        return true;
    }
    uint32_t second = live_row_from(components, first + 1);
    return engine_fail(engine, INSTAR_ERROR_REFUSED,
                       "cannot get the singleton %s: there are %u, on \"%s\" and \"%s\"%s; remove "
                       "all but one, or loop over them with a query",
                       type_name(type), components->live_count,
                       object_label(engine, components->links.items[first].owner),
                       object_label(engine, components->links.items[second].owner),
                       components->live_count > 2 ? " among others" : "");
}

instar_component singleton_create(instar_engine *engine, const component_request *requests,
                                  size_t count) {
    const component_type *type = requests[0].type;
    instar_scene scene = instar_engine_active_scene(engine);
    if (scene.id == 0) {
        engine_fail(engine, INSTAR_ERROR_REFUSED,
                    "cannot create the singleton %s: no scene is loaded", type_name(type));
        return (instar_component){0};
    }
    instar_text name = instar_value_string(type_name(type)).as.text;
    instar_object object = object_spawn(engine, scene, name, requests, count);
    instar_component created = {0};
    if (object.id != 0 && singleton_find(engine, type, &created) && created.id == 0) {
        engine_fail(engine, INSTAR_ERROR_REFUSED,
                    "cannot create the singleton %s: a callback removed it as it was added",
                    type_name(type));
    }
    return created;
}

instar_component instar_engine_singleton(instar_engine *engine, instar_type type) {
    component_request request = {.type = type_resolve(engine, type, "get a singleton")};
    instar_component found = {0};
    if (!request.type || !singleton_find(engine, request.type, &found) || found.id != 0) {
        return found;
    }
    return singleton_create(engine, &request, 1);
}

instar_component instar_engine_find_singleton(instar_engine *engine, instar_type type) {
    const component_type *resolved = type_resolve(engine, type, "find a singleton");
    instar_component found = {0};
    return resolved && singleton_find(engine, resolved, &found) ? found : (instar_component){0};
}
