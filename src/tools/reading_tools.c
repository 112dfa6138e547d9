/* Reading one object. */
#include "tools/builtin_tools.h"
#include "tools/component_json.h"
#include "tools/lookup.h"
#include "tools/paging.h"

#include <instar/builtin.h>
#include <instar/component.h>
#include <instar/object.h>

void tool_put_path(tool_call *call, instar_object object) {
    text_buffer path = {.allocator = engine_allocator(call->engine)};
    lookup_append_path(call->engine, object, &path);
    json_put_string(call->result, "path", text_buffer_text(&path));
    call->result->text->failed |= path.failed;
    text_buffer_free(&path);
}

void tool_put_position(tool_call *call, instar_object object) {
    instar_engine *engine = call->engine;
    instar_transform world;
    instar_type transform = instar_engine_component_type(engine, INSTAR_TRANSFORM);
    if (instar_object_component(engine, object, transform).id != 0 &&
        instar_transform_world(engine, object, &world)) {
        instar_vec3 at = world.position;
        json_put_floats(call->result, "world_position", (float[]){at.x, at.y, at.z}, 3);
    }
}

static void put_place(tool_call *call, instar_object object) {
    instar_engine *engine = call->engine;
    json_writer *json = call->result;
    instar_object parent = instar_object_parent(engine, object);
    tool_put_identity(call, object);
    tool_put_path(call, object);
    json_put_string(json, "scene", instar_scene_name(engine, instar_object_scene(engine, object)));
    if (parent.id != 0) {
        tool_put_id(call, "parent", instar_object_id(engine, parent));
    }
    json_put_flag(json, "inactive", !instar_object_is_active_self(engine, object));
    json_put_flag(json, "under_inactive",
                  parent.id != 0 && !instar_object_is_active(engine, parent));
    tool_put_position(call, object);
}

static bool keep_wanted(tool_call *call, component_list *components) {
    type_choice wanted;
    if (!lookup_types(call, "types", &wanted)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < components->count; i++) {
        if (wanted.has[type_of_live(call->engine, components->items[i])->tag]) {
            components->items[count++] = components->items[i];
        }
    }
    components->count = count;
    return true;
}

static void end_type(json_writer *json, const component_type *type) {
    if (type && type_is_relationship(type)) {
        json_end_array(json);
    }
}

static bool put_components(tool_call *call, const component_list *components) {
    page list;
    if (!page_begin(&list, call)) {
        return false;
    }
    referred_ids referred = {0};
    const component_type *open = NULL;
    json_put_object(call->result, "components");
    for (size_t i = 0; i < components->count; i++) {
        if (!page_takes(&list)) {
            continue;
        }
        const component_type *type = type_of_live(call->engine, components->items[i]);
        if (type != open) {
            end_type(call->result, open);
            open = type;
            json_write_key(call->result, type_name(type));
            if (type_is_relationship(type)) {
                json_begin_array(call->result);
            }
        }
        component_json_write(call, components->items[i], &referred);
    }
    end_type(call->result, open);
    json_end_object(call->result);
    component_json_put_names(call, &referred);
    return list.taken == list.seen || page_end(&list);
}

static bool object_get(tool_call *call) {
    instar_object object;
    if (!lookup_argument(call, "object", &object)) {
        return false;
    }
    put_place(call, object);
    component_list components = {0};
    bool is_done = component_list_fill(call, &components, object) &&
                   keep_wanted(call, &components) && put_components(call, &components) &&
                   tool_put_prefab(call, object);
    ARRAY_FREE(engine_allocator(call->engine), &components);
    return is_done;
}

const builtin_tool reading_tools[] = {
    {"object_get", object_get},
    {NULL, NULL},
};
