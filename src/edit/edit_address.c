#include "edit/edit_address.h"

#include "core/field.h"
#include "core/relationship.h"

#include <instar/object.h>

static void refuse_id(transaction *work, instar_uuid id, const char *what, const char *role) {
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(id, text);
    if (instar_uuid_is_none(id)) {
        refuse(&work->why, INSTAR_ERROR_ARGUMENT, "`%s` is not given", role);
    } else {
        refuse(&work->why, INSTAR_ERROR_HANDLE, "no %s has the id %s, which is given as `%s`", what,
               text, role);
    }
}

uint32_t address_object(transaction *work, instar_uuid id, const char *role) {
    uint32_t index = transaction_find_object(work, id);
    if (index == NO_INDEX) {
        refuse_id(work, id, "object", role);
    }
    return index;
}

instar_component address_component_by_id(transaction *work, instar_uuid id) {
    instar_component component = {reference_target(work->engine, INSTAR_COMPONENT, id)};
    const component_type *type = component_lookup(work->engine, component).type;
    if (!type || type_has_flag(type, INSTAR_SCHEMA_INTERNAL)) {
        refuse_id(work, id, "component", "component");
        return (instar_component){0};
    }
    return component;
}

component_type *address_type(transaction *work, const char *name) {
    if (!name) {
        refuse(&work->why, INSTAR_ERROR_ARGUMENT, "`type` is not given");
        return NULL;
    }
    return registry_find_visible(&work->engine->types, instar_value_string(name).as.text,
                                 &work->why);
}

/* Gives the owner's last edge, and counts them up to two. */
static instar_component sole_edge(const transaction *work, const component_type *type,
                                  uint32_t owner, size_t *count) {
    instar_component found = {0};
    for (instar_component edge = edge_first(type, EDGE_OWNER, owner); edge.id != 0 && *count < 2;
         edge = edge_next(type, EDGE_OWNER, edge)) {
        if (!reference_is_leaving(work->engine, edge.id)) {
            found = edge;
            ++*count;
        }
    }
    return found;
}

instar_component address_component(transaction *work, const instar_edit *edit) {
    if (!instar_uuid_is_none(edit->component)) {
        return address_component_by_id(work, edit->component);
    }
    uint32_t owner = address_object(work, edit->object, "object");
    const component_type *type = owner != NO_INDEX ? address_type(work, edit->type) : NULL;
    if (!type) {
        return (instar_component){0};
    }
    const char *label = object_label(work->engine, owner);
    bool has_target = !instar_uuid_is_none(edit->target);
    size_t count = 0;
    instar_component found =
        type_is_relationship(type) && !has_target
            ? sole_edge(work, type, owner, &count)
            : transaction_find_by_key(work,
                                      &(component_key){edit->object, edit->target, type->tag});
    if (has_target && !type_is_relationship(type)) {
        refuse(&work->why, INSTAR_ERROR_ARGUMENT, "%s is no relationship, and takes no target",
               type_name(type));
    } else if (count > 1) {
        refuse(&work->why, INSTAR_ERROR_ARGUMENT, "\"%s\" has several %s; say which by `target`",
               label, type_name(type));
    } else if (found.id == 0) {
        refuse(&work->why, INSTAR_ERROR_HANDLE, "\"%s\" has no %s%s", label, type_name(type),
               has_target ? " to that target" : "");
    } else {
        return found;
    }
    return (instar_component){0};
}

const instar_field_info *address_field(transaction *work, const component_type *type,
                                       const char *name) {
    if (!name) {
        refuse(&work->why, INSTAR_ERROR_ARGUMENT, "`field` is not given");
        return NULL;
    }
    return field_find(&type->schema->info, instar_value_string(name).as.text, &work->why);
}

static bool address_scene(transaction *work, const char *name, instar_scene home, uint32_t *scene) {
    instar_scene found = name ? instar_scene_find(work->engine, name) : home;
    *scene = handle_index(found.id);
    return found.id != 0 ||
           (name ? refuse(&work->why, INSTAR_ERROR_ARGUMENT, "no scene named \"%.*s\" is loaded",
                          QUOTED_TEXT(instar_value_string(name).as.text))
                 : refuse(&work->why, INSTAR_ERROR_REFUSED, "there is no scene"));
}

bool address_place(transaction *work, const instar_edit *edit, instar_scene home,
                   tree_place *place) {
    *place = (tree_place){.parent = NO_INDEX, .next_sibling = NO_INDEX};
    if (!address_scene(work, edit->scene, home, &place->scene) ||
        (!instar_uuid_is_none(edit->parent) &&
         (place->parent = address_object(work, edit->parent, "parent")) == NO_INDEX)) {
        return false;
    }
    if (instar_uuid_is_none(edit->before)) {
        return true;
    }
    place->next_sibling = address_object(work, edit->before, "before");
    if (place->next_sibling == NO_INDEX) {
        return false;
    }
    tree_place beside = tree_place_of(work->engine, place->next_sibling);
    place->scene = beside.scene;
    return beside.parent == place->parent ||
           refuse(&work->why, INSTAR_ERROR_ARGUMENT,
                  "`before` has to be a sibling, and \"%s\" has another parent",
                  object_label(work->engine, place->next_sibling));
}
