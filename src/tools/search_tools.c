/* Listing and finding objects. */
#include "tools/builtin_tools.h"
#include "tools/component_json.h"
#include "tools/field_values.h"
#include "tools/lookup.h"
#include "tools/paging.h"
#include "tools/text_search.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/prefab.h>
#include <instar/space.h>

#include <math.h>

typedef struct listing {
    tool_call *call;
    page list;
    component_list components; /* of the current object */
    instar_scene scene;        /* none for all */
    uint64_t levels;           /* how deep the walk goes */
    bool (*visit)(struct listing *walk, instar_object object, size_t depth);

    /* What object_find asks for. */
    const char *name;
    instar_type type;
} listing;

static bool put_type_names(listing *walk, instar_object object) {
    tool_call *call = walk->call;
    if (!component_list_fill(call, &walk->components, object)) {
        return false;
    }
    const component_type *latest = NULL;
    json_put_array(call->result, "components");
    for (size_t i = 0; i < walk->components.count; i++) {
        const component_type *type = type_of_live(call->engine, walk->components.items[i]);
        if (type != latest) {
            json_write_string(call->result, type_name(type));
        }
        latest = type;
    }
    json_end_array(call->result);
    return true;
}

static size_t count_children(instar_engine *engine, instar_object object) {
    size_t count = 0;
    for (instar_object child = instar_object_first_child(engine, object); child.id != 0;
         child = instar_object_next_sibling(engine, child)) {
        count++;
    }
    return count;
}

static bool write_node(listing *walk, instar_object object, size_t depth) {
    if (!page_takes(&walk->list)) {
        return true;
    }
    instar_engine *engine = walk->call->engine;
    json_writer *json = walk->call->result;
    instar_object parent = instar_object_parent(engine, object);
    instar_scene scene = instar_object_scene(engine, object);
    json_begin_object(json);
    tool_put_identity(walk->call, object);
    json_put_unsigned(json, "depth", depth);
    if (parent.id != 0) {
        tool_put_id(walk->call, "parent", instar_object_id(engine, parent));
    } else if (scene.id != instar_engine_active_scene(engine).id) {
        json_put_string(json, "scene", instar_scene_name(engine, scene));
    }
    json_put_count(json, "children", count_children(engine, object));
    json_put_flag(json, "inactive", !instar_object_is_active_self(engine, object));
    if (instar_prefab_root(engine, object).id == object.id) {
        json_put_text(json, "prefab", instar_prefab_name(engine, object));
    }
    bool is_written = put_type_names(walk, object);
    json_end_object(json);
    return is_written;
}

/* Visits `object`, the siblings after it, and their descendants. */
static bool walk_from(listing *walk, instar_object object) {
    instar_engine *engine = walk->call->engine;
    for (size_t depth = 0; object.id != 0;) {
        if (!walk->visit(walk, object, depth)) {
            return false;
        }
        instar_object next = depth + 1 < walk->levels ? instar_object_first_child(engine, object)
                                                      : (instar_object){0};
        depth += next.id != 0;
        while (next.id == 0 && (next = instar_object_next_sibling(engine, object)).id == 0 &&
               depth > 0) {
            object = instar_object_parent(engine, object);
            depth--;
        }
        object = next;
    }
    return true;
}

static bool walk_scenes(listing *walk) {
    instar_engine *engine = walk->call->engine;
    for (instar_scene scene = {0}; (scene = instar_scene_next(engine, scene)).id != 0;) {
        if ((walk->scene.id == 0 || walk->scene.id == scene.id) &&
            !walk_from(walk, instar_scene_first_root(engine, scene))) {
            return false;
        }
    }
    return true;
}

static bool begin_listing(listing *walk, tool_call *call) {
    *walk = (listing){.call = call, .levels = tool_count(call, "depth", UINT64_MAX)};
    json_put_array(call->result, "objects");
    return page_begin(&walk->list, call) && lookup_scene(call, &walk->scene);
}

static bool end_listing(listing *walk, bool is_done) {
    ARRAY_FREE(engine_allocator(walk->call->engine), &walk->components);
    json_end_array(walk->call->result);
    return is_done && page_end(&walk->list);
}

static bool scene_hierarchy(tool_call *call) {
    listing walk;
    instar_object root;
    if (!begin_listing(&walk, call) || !lookup_argument(call, "root", &root)) {
        return false;
    }
    walk.visit = write_node;
    return end_listing(&walk, root.id != 0
                                  ? walk_from(&walk, instar_object_first_child(call->engine, root))
                                  : walk_scenes(&walk));
}

static bool write_match(listing *walk, instar_object object, size_t depth) {
    (void)depth;
    instar_engine *engine = walk->call->engine;
    instar_text name = instar_value_string(instar_object_name(engine, object)).as.text;
    if ((walk->name && !text_contains(name, walk->name)) ||
        (walk->type.id != 0 && instar_object_component(engine, object, walk->type).id == 0) ||
        (walk->scene.id != 0 && instar_object_scene(engine, object).id != walk->scene.id) ||
        !page_takes(&walk->list)) {
        return true;
    }
    json_writer *json = walk->call->result;
    json_begin_object(json);
    tool_put_identity(walk->call, object);
    tool_put_path(walk->call, object);
    json_put_flag(json, "inactive", !instar_object_is_active(engine, object));
    tool_put_position(walk->call, object);
    bool is_written = put_type_names(walk, object);
    json_end_object(json);
    return is_written;
}

static bool walk_near(listing *walk, const json_node *point) {
    tool_call *call = walk->call;
    instar_found found = {.capacity = instar_object_count(call->engine)};
    found.objects =
        memory_allocate(engine_allocator(call->engine), found.capacity * sizeof *found.objects);
    if (!found.objects) {
        return tool_fail_out_of_memory(call);
    }
    bool is_done = instar_space_near(call->engine, field_value_point(point),
                                     json_number_or(tool_argument(call, "radius"), INFINITY),
                                     (instar_space_filter){.type = walk->type}, &found) ||
                   tool_fail_as_engine(call);
    for (size_t i = 0; is_done && i < found.count; i++) {
        is_done = write_match(walk, found.objects[i], 0);
    }
    memory_free(engine_allocator(call->engine), found.objects);
    return is_done;
}

static bool find_objects(tool_call *call) {
    const char *wanted = tool_text(call, "type");
    const component_type *type = wanted ? lookup_type(call, wanted) : NULL;
    const json_node *point = tool_argument(call, "near");
    listing walk;
    if ((wanted && !type) || !begin_listing(&walk, call)) {
        return false;
    }
    if (!point && tool_argument(call, "radius")) {
        return tool_fail(call, "\"radius\" needs \"near\", the point to measure from");
    }
    walk.visit = write_match;
    walk.name = tool_text(call, "name");
    walk.type = type ? type->handle : (instar_type){0};
    return end_listing(&walk, point ? walk_near(&walk, point) : walk_scenes(&walk));
}

const builtin_tool search_tools[] = {
    {"scene_hierarchy", scene_hierarchy},
    {"object_find", find_objects},
    {NULL, NULL},
};
