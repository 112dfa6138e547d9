#include "tools/lookup.h"

#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/field.h"
#include "tools/name_index.h"
#include "tools/paging.h"
#include "tools/text_search.h"

#include <instar/component.h>
#include <instar/object.h>
#include <instar/relationship.h>

enum {
    LISTED_CANDIDATES = 5,
    LISTED_NAMES = 40,
    MAX_SUGGESTED_OBJECTS = 10000,
    MAX_PATH_NAMES = 16,
    MAX_PATH_NAME_BYTES = 128,
};

typedef struct matches {
    const instar_engine *engine;
    instar_text above; /* the path before the name */
    size_t count;
    uint32_t first[LISTED_CANDIDATES];
} matches;

static bool is_present(const object_record *record) {
    return record && object_is_live(record) && !(record->flags & OBJECT_LEAVING);
}

void lookup_append_path(const instar_engine *engine, instar_object object, text_buffer *path) {
    uint32_t chain[MAX_PATH_NAMES];
    size_t count = 0;
    for (uint32_t index = handle_index(object.id); index != NO_INDEX && count < COUNT_OF(chain);
         index = object_at(&engine->objects, index)->parent) {
        chain[count++] = index;
    }
    while (count-- > 0) {
        instar_text name = instar_value_string(object_label(engine, chain[count])).as.text;
        text_append_bytes(path, name.data, text_cut_length(name, MAX_PATH_NAME_BYTES));
        text_append(path, count > 0 ? "/" : "");
    }
}

/* `above` is empty, or ends in a slash. */
static bool has_ancestors(const instar_engine *engine, uint32_t index, instar_text above) {
    while (above.length > 0) {
        index = object_at(&engine->objects, index)->parent;
        size_t end = above.length - 1;
        if (end == 0 || index == NO_INDEX) {
            return end == 0 && index == NO_INDEX;
        }
        size_t start = end;
        while (start > 0 && above.data[start - 1] != '/') {
            start--;
        }
        if (!text_is((instar_text){above.data + start, end - start}, object_label(engine, index))) {
            return false;
        }
        above.length = start;
    }
    return true;
}

static void consider(void *user, uint32_t index) {
    matches *found = user;
    if (is_present(object_at(&found->engine->objects, index)) &&
        has_ancestors(found->engine, index, found->above) && found->count++ < LISTED_CANDIDATES) {
        found->first[found->count - 1] = index;
    }
}

static matches find_named(tool_call *call, instar_text above, const char *name) {
    matches found = {.engine = call->engine, .above = above};
    instar_string wanted;
    if (strings_find(&call->engine->strings, instar_value_string(name).as.text, &wanted)) {
        name_index_visit(call->engine, call->names, wanted, consider, &found);
    }
    return found;
}

static bool fail_ambiguous(tool_call *call, instar_text address, const matches *found) {
    tool_fail(call,
              "%zu objects are called \"%.*s\"; name one by its id or its path:", found->count,
              QUOTED_TEXT(address));
    text_buffer *message = &call->failure->message;
    for (size_t i = 0; i < found->count && i < LISTED_CANDIDATES; i++) {
        instar_object object = object_handle(&call->engine->objects, found->first[i]);
        char id[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(instar_object_id(call->engine, object), id);
        text_append_format(message, "%s %s (/", i > 0 ? "," : "", id);
        lookup_append_path(call->engine, object, message);
        text_append(message, ")");
    }
    return tool_advise(call, found->count > LISTED_CANDIDATES ? "; object_find lists all" : "");
}

static bool fail_unknown_object(tool_call *call, instar_text address, const char *name) {
    const object_table *objects = &call->engine->objects;
    suggestion search = {.typed = {name, strlen(name)}};
    for (uint32_t i = 0; i < objects->records.count && i < MAX_SUGGESTED_OBJECTS; i++) {
        if (is_present(object_at(objects, i))) {
            suggestion_offer(&search, object_label(call->engine, i));
        }
    }
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "there is no object \"%.*s\"", QUOTED_TEXT(address));
    refuse_with_suggestion(&why, search.best);
    return tool_fail(call, "%s%s", why.text,
                     search.best ? "" : "; scene_hierarchy and object_find list the objects");
}

static bool find_by_id(tool_call *call, const char *address, instar_uuid id,
                       instar_object *object) {
    *object = instar_object_from_id(call->engine, id);
    if (is_present(object_lookup(&call->engine->objects, *object))) {
        return true;
    }
    call->failure->flag = "gone";
    return tool_fail(call,
                     "no object has the id %s: it was destroyed, or does not exist at this tick; "
                     "scene_hierarchy and object_find list the objects",
                     address);
}

bool lookup_object(tool_call *call, const char *address, instar_object *object) {
    instar_text whole = {address, strlen(address)};
    instar_uuid id;
    if (instar_uuid_parse(whole.data, whole.length, &id)) {
        return find_by_id(call, address, id, object);
    }
    const char *slash = strrchr(address, '/');
    matches found = find_named(call, (instar_text){"", 0}, address);
    if (found.count == 0 && slash) {
        found = find_named(call, (instar_text){address, (size_t)(slash + 1 - address)}, slash + 1);
    }
    if (found.count != 1) {
        return found.count == 0 ? fail_unknown_object(call, whole, slash ? slash + 1 : address)
                                : fail_ambiguous(call, whole, &found);
    }
    *object = object_handle(&call->engine->objects, found.first[0]);
    return true;
}

bool lookup_is_name(tool_call *call, const char *name) {
    return find_named(call, (instar_text){"", 0}, name).count > 0 ||
           fail_unknown_object(call, instar_value_string(name).as.text, name);
}

bool lookup_argument(tool_call *call, const char *name, instar_object *object) {
    const char *address = tool_text(call, name);
    *object = (instar_object){0};
    if (!address || (address[0] == '\0' && strcmp(name, "object") != 0)) {
        return true;
    }
    return lookup_object(call, address, object);
}

bool lookup_argument_id(tool_call *call, const char *name, instar_uuid *id) {
    instar_object object;
    if (!lookup_argument(call, name, &object)) {
        return false;
    }
    *id = object.id != 0 ? instar_object_id(call->engine, object) : (instar_uuid){{0}};
    return true;
}

static bool is_loosely(const char *known, const char *typed) {
    return strlen(known) == strlen(typed) &&
           text_contains((instar_text){known, strlen(known)}, typed);
}

component_type *lookup_type(tool_call *call, const char *name) {
    const registry *types = &call->engine->types;
    reason why;
    component_type *found = registry_find_visible(types, instar_value_string(name).as.text, &why);
    if (found) {
        return found;
    }
    size_t count = 0;
    for (size_t i = 0; i < types->by_name.count; i++) {
        component_type *type = types->by_name.items[i];
        const char *dot = strrchr(type_name(type), '.');
        if (!type_has_flag(type, INSTAR_SCHEMA_INTERNAL) &&
            (is_loosely(type_name(type), name) || (dot && is_loosely(dot + 1, name)))) {
            found = type;
            count++;
        }
    }
    if (count != 1) {
        tool_fail(call, "%s (component_types lists the types, and script_write defines new ones)",
                  why.text);
        return NULL;
    }
    return found;
}

bool lookup_types(tool_call *call, const char *name, type_choice *choice) {
    const json_node *first = json_first(tool_argument(call, name));
    memset(choice->has, first == NULL, sizeof choice->has);
    for (const json_node *listed = first; listed; listed = json_following(listed)) {
        const component_type *type = lookup_type(call, listed->text);
        if (!type) {
            return false;
        }
        choice->has[type->tag] = true;
    }
    return true;
}

bool lookup_scene(tool_call *call, instar_scene *scene) {
    const char *name = tool_text(call, "scene");
    *scene = name ? instar_scene_find(call->engine, name) : (instar_scene){0};
    return !name || scene->id != 0 ||
           tool_fail(call, "no scene \"%.128s\" is loaded; editor_status lists those that are",
                     name);
}

static bool is_staying(const instar_engine *engine, instar_component component) {
    component_place place = component_lookup(engine, component);
    return place.type && !(component_link(place)->state & ROW_LEAVING);
}

static instar_component first_staying_edge(instar_engine *engine, instar_component edge) {
    while (edge.id != 0 && !is_staying(engine, edge)) {
        edge = instar_edge_next_from(engine, edge);
    }
    return edge;
}

instar_component lookup_existing(instar_engine *engine, instar_object object,
                                 const component_type *type) {
    instar_component found = instar_object_component(engine, object, type->handle);
    if (type_is_relationship(type)) {
        return first_staying_edge(engine, found);
    }
    return is_staying(engine, found) ? found : (instar_component){0};
}

static bool choose_edge(tool_call *call, const component_type *type, instar_component *edge) {
    instar_engine *engine = call->engine;
    const char *address = tool_text(call, "target");
    if (!address) {
        return first_staying_edge(engine, instar_edge_next_from(engine, *edge)).id == 0 ||
               tool_fail(call, "the object has several %s edges; name one by its \"target\"",
                         type_name(type));
    }
    /* An edge can point into a scene that is not loaded. */
    instar_uuid target;
    if (!instar_uuid_parse(address, strlen(address), &target) &&
        !lookup_argument_id(call, "target", &target)) {
        return false;
    }
    while (edge->id != 0 && !instar_uuid_equal(instar_edge_target_id(engine, *edge), target)) {
        *edge = first_staying_edge(engine, instar_edge_next_from(engine, *edge));
    }
    return edge->id != 0 ||
           tool_fail(call, "the object has no %s edge to \"%.128s\"; object_get shows its edges",
                     type_name(type), address);
}

bool lookup_component(tool_call *call, instar_component *component) {
    instar_object object;
    if (!lookup_argument(call, "object", &object)) {
        return false;
    }
    const component_type *type = lookup_type(call, tool_text(call, "type"));
    if (!type) {
        return false;
    }
    *component = lookup_existing(call->engine, object, type);
    if (component->id == 0) {
        return tool_fail(call, "\"%.128s\" has no %s; component_add adds one",
                         instar_object_name(call->engine, object), type_name(type));
    }
    return !type_is_relationship(type) || choose_edge(call, type, component);
}

const instar_field_info *lookup_field(tool_call *call, const instar_schema_info *info,
                                      instar_text name) {
    reason why;
    const instar_field_info *field = field_find(info, name, &why);
    if (field) {
        return field;
    }
    tool_fail(call, "%s (it has %s", why.text, info->field_count > 0 ? "" : "no fields");
    for (size_t i = 0; i < info->field_count && i < LISTED_NAMES; i++) {
        text_append_format(&call->failure->message, "%s%s", i > 0 ? ", " : "",
                           info->fields[i].name);
    }
    tool_advise(call, info->field_count > LISTED_NAMES ? " and more)" : ")");
    return NULL;
}
