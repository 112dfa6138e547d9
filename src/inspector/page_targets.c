/* From what the user points at or types to an id: for clicks, drops and reference pickers. */
#include "inspector/object_filter.h"
#include "inspector/page_tools.h"

#include <instar/component.h>
#include <instar/object.h>

enum {
    MOST_TARGETS = 50,
    MOST_COMPONENTS = 64, /* of one object */
};

static void write_target(tool_call *call, uint32_t object, instar_uuid id, const char *detail) {
    json_begin_object(call->result);
    tool_put_id(call, "id", id);
    json_put_string(call->result, "name", object_label(call->engine, object));
    json_put_string(call->result, "detail", detail);
    json_end_object(call->result);
}

static size_t write_object(tool_call *call, uint32_t index) {
    const object_table *objects = &call->engine->objects;
    uint32_t parent = object_at(objects, index)->parent;
    write_target(call, index, objects->ids.items[index],
                 parent != NO_INDEX ? object_label(call->engine, parent) : "");
    return 1;
}

/* `only` may be NULL. */
static size_t write_components(tool_call *call, uint32_t index, const component_type *only) {
    instar_engine *engine = call->engine;
    instar_component all[MOST_COMPONENTS];
    size_t count = instar_object_components(engine, object_handle(&engine->objects, index), all,
                                            MOST_COMPONENTS);
    size_t written = 0;
    for (size_t i = 0; i < count && i < MOST_COMPONENTS; i++) {
        const component_type *type = component_lookup(engine, all[i]).type;
        if (type && (only ? type == only : !type_has_flag(type, INSTAR_SCHEMA_INTERNAL))) {
            write_target(call, index, instar_component_id(engine, all[i]), type_name(type));
            written++;
        }
    }
    return written;
}

/* The first objects, or with `components` their components, that fit `search` and `type`. */
bool page_targets(tool_call *call) {
    const object_table *objects = &call->engine->objects;
    const char *name = json_string_or(tool_argument(call, "type"), NULL);
    const component_type *only =
        name ? registry_find(&call->engine->types, (instar_text){name, strlen(name)}) : NULL;
    bool wants_components = tool_flag(call, "components");
    size_t end =
        name && (!only || type_has_flag(only, INSTAR_SCHEMA_INTERNAL)) ? 0 : objects->records.count;
    object_filter filter;
    object_filter_make(&filter, call->engine, json_string_or(tool_argument(call, "search"), ""));
    json_put_array(call->result, "targets");
    size_t count = 0;
    for (uint32_t i = 0; i < end && count < MOST_TARGETS; i++) {
        if (object_is_live(object_at(objects, i)) &&
            (!only || pool_row_of_owner(&only->pool, i) != NO_INDEX) &&
            object_filter_accepts(&filter, i)) {
            count += wants_components ? write_components(call, i, only) : write_object(call, i);
        }
    }
    json_end_array(call->result);
    return true;
}

/* The object with this id, or the one that has the component with it. */
bool page_owner(tool_call *call) {
    const char *text = json_string_or(tool_argument(call, "id"), "");
    instar_uuid id = {0};
    instar_uuid_parse(text, strlen(text), &id);
    instar_object owner = instar_object_from_id(call->engine, id);
    instar_component part =
        owner.id == 0 ? instar_component_from_id(call->engine, id) : (instar_component){0};
    if (part.id != 0) {
        owner = instar_component_object(call->engine, part);
    }
    if (owner.id == 0) {
        return tool_fail(call, "nothing that is loaded has that id");
    }
    tool_put_identity(call, owner);
    return true;
}

/* The object of a figure's handle. */
bool page_pick(tool_call *call) {
    instar_object object = {tool_count(call, "high", 0) << 32 | tool_count(call, "low", 0)};
    if (!instar_object_is_alive(call->engine, object)) {
        return tool_fail(call, "that object is gone");
    }
    tool_put_identity(call, object);
    return true;
}

static void put_neighbour(tool_call *call, const char *key, instar_object object) {
    if (object.id != 0) {
        tool_put_id(call, key, instar_object_id(call->engine, object));
    }
}

/* Where an object lies among its siblings, for a drop beside it. */
bool page_place(tool_call *call) {
    instar_engine *engine = call->engine;
    instar_object object = page_object(engine, tool_argument(call, "object"));
    if (object.id == 0) {
        return tool_fail(call, "that object is gone");
    }
    put_neighbour(call, "parent", instar_object_parent(engine, object));
    put_neighbour(call, "next", instar_object_next_sibling(engine, object));
    json_put_string(call->result, "scene",
                    instar_scene_name(engine, instar_object_scene(engine, object)));
    return true;
}
