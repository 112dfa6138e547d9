#include "edit/edit_actions.h"

#include "base/utf8.h"
#include "core/component.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "edit/edit_address.h"
#include "edit/edit_duplicate.h"
#include "edit/edit_prefabs.h"

#include <stdarg.h>
#include <stdio.h>

void edit_label_format(char label[EDIT_LABEL_SIZE], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label, EDIT_LABEL_SIZE, format, arguments);
    va_end(arguments);
    label[utf8_valid_length(label, strlen(label))] = '\0';
}

void edit_concerns_object(edit_context *context, uint32_t index) {
    const instar_engine *engine = context->work->engine;
    context->result = engine->objects.ids.items[index];
    edit_label_format(context->subject, "\"%s\"", object_label(engine, index));
}

static void concerns_component(edit_context *context, component_place place, const char *field) {
    context->result = component_id_at(context->work->engine, place);
    edit_label_format(context->subject, "%s%s%s", type_name(place.type), field ? "." : "",
                      field ? field : "");
}

instar_uuid edit_new_id(const edit_context *context, const instar_edit *edit) {
    return instar_uuid_is_none(edit->new_id) ? id_source_next(context->ids) : edit->new_id;
}

static bool intern_name(transaction *work, const char *text, instar_string *name) {
    return strings_intern(&work->engine->allocator, &work->engine->strings,
                          instar_value_string(text).as.text, name, &work->why) ||
           refuse(&work->why, work->why.code, "its name: %s", work->why.text);
}

bool edit_give_name(edit_context *context, const instar_edit *edit, uint32_t index) {
    instar_string name;
    return !edit->name || (intern_name(context->work, edit->name, &name) &&
                           transaction_rename(context->work, index, name));
}

static bool create(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    instar_string name;
    tree_place place;
    if (!intern_name(work, edit->name, &name) ||
        !address_place(work, edit, work->engine->objects.active_scene, &place)) {
        return false;
    }
    uint32_t index = transaction_make_object(work, edit_new_id(context, edit), name, place);
    if (index != NO_INDEX) {
        edit_concerns_object(context, index);
    }
    return index != NO_INDEX && transaction_add_required(work, index);
}

static uint32_t subject_object(edit_context *context, const instar_edit *edit) {
    uint32_t index = address_object(context->work, edit->object, "object");
    if (index != NO_INDEX) {
        edit_concerns_object(context, index);
    }
    return index;
}

static bool delete_object(edit_context *context, const instar_edit *edit) {
    uint32_t index = subject_object(context, edit);
    return index != NO_INDEX && transaction_delete_object(context->work, index);
}

static bool rename_object(edit_context *context, const instar_edit *edit) {
    uint32_t index = subject_object(context, edit);
    return index != NO_INDEX &&
           (edit->name ? edit_give_name(context, edit, index)
                       : refuse(&context->work->why, INSTAR_ERROR_ARGUMENT, "`name` is not given"));
}

static bool set_parent(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    const object_table *objects = &work->engine->objects;
    uint32_t index = subject_object(context, edit);
    tree_place place;
    return index != NO_INDEX &&
           address_place(work, edit, scene_handle(objects, object_at(objects, index)->scene),
                         &place) &&
           transaction_move(work, index, place);
}

static bool set_active(edit_context *context, const instar_edit *edit) {
    uint32_t index = subject_object(context, edit);
    return index != NO_INDEX && transaction_switch(context->work, index, edit->active);
}

static bool check_addable(transaction *work, const component_type *type, uint32_t owner,
                          uint32_t target) {
    if (type_has_flag(type, INSTAR_SCHEMA_DORMANT)) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED, "no script defines %s", type_name(type));
    }
    if (type_is_relationship(type) != (target != NO_INDEX)) {
        return refuse(&work->why, INSTAR_ERROR_ARGUMENT, "%s is %s target", type_name(type),
                      target == NO_INDEX ? "a relationship, and needs a"
                                         : "no relationship, and takes no");
    }
    return transaction_find_component(work, type, owner, target).id == 0 ||
           refuse(&work->why, INSTAR_ERROR_REFUSED, "\"%s\" already has %s%s",
                  object_label(work->engine, owner), type_name(type),
                  target != NO_INDEX ? " to that target" : "");
}

static bool add(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    uint32_t owner = address_object(work, edit->object, "object");
    component_type *type = owner != NO_INDEX ? address_type(work, edit->type) : NULL;
    uint32_t target = NO_INDEX;
    if (!type ||
        (!instar_uuid_is_none(edit->target) &&
         (target = address_object(work, edit->target, "target")) == NO_INDEX) ||
        !check_addable(work, type, owner, target)) {
        return false;
    }
    instar_component added = transaction_add(work, type, owner, target, (instar_uuid){{0}});
    if (added.id != 0) {
        concerns_component(context, place_of_live(work->engine, added), NULL);
    }
    return added.id != 0 && transaction_add_required(work, owner);
}

static bool remove_component(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    instar_engine *engine = work->engine;
    instar_component component = address_component(work, edit);
    component_place place = component_lookup(engine, component);
    if (!place.type) {
        return false;
    }
    const component_type *dependent =
        component_lookup(engine, component_find_dependent(engine, place)).type;
    if (dependent || type_has_flag(place.type, INSTAR_SCHEMA_REQUIRED)) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED, "\"%s\" %s: %s requires it",
                      object_label(engine, component_link(place)->owner), type_name(place.type),
                      dependent ? type_name(dependent) : "every object");
    }
    concerns_component(context, place, NULL);
    return transaction_remove(work, component);
}

/* Turns a reference that is given as an id into a handle, and refuses one that tools may not have.
 */
static bool resolve_reference(transaction *work, instar_kind kind, instar_value *value) {
    bool is_given = value->kind == INSTAR_UUID ? !instar_uuid_is_none(value->as.uuid)
                                               : value->kind == kind && value->as.object.id != 0;
    if (value->kind == INSTAR_UUID) {
        char text[INSTAR_UUID_TEXT_SIZE];
        instar_uuid_format(value->as.uuid, text);
        *value = (instar_value){kind,
                                {.object = {reference_target(work->engine, kind, value->as.uuid)}}};
        if (is_given && value->as.object.id == 0) {
            return refuse(&work->why, INSTAR_ERROR_VALUE, "no %s has the id %s",
                          instar_kind_name(kind), text);
        }
    }
    if (!is_given) {
        return true;
    }
    const component_type *type = component_lookup(work->engine, value->as.component).type;
    return (!reference_is_leaving(work->engine, value->as.object.id) &&
            !(type && type_has_flag(type, INSTAR_SCHEMA_INTERNAL))) ||
           refuse(&work->why, INSTAR_ERROR_VALUE, "what it would refer to is deleted, or internal");
}

static bool write_element(transaction *work, instar_component component,
                          const instar_field_info *field, const instar_edit *edit) {
    instar_value value = edit->value;
    if (field->flags & INSTAR_FIELD_READONLY) {
        return refuse(&work->why, INSTAR_ERROR_REFUSED, "the field is read-only");
    }
    if (!field_check_element(field, edit->element, &work->why) ||
        (kind_family_of(field->kind) == FAMILY_REFERENCE &&
         !resolve_reference(work, field->kind, &value))) {
        return false;
    }
    char *row = transaction_write(work, component);
    return row && field_encode(work->engine, field, &value,
                               row + field_element_offset(field, edit->element), &work->why);
}

static bool set(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    instar_component component = address_component(work, edit);
    component_place place = component_lookup(work->engine, component);
    const instar_field_info *field =
        place.type ? address_field(work, place.type, edit->field) : NULL;
    if (!field) {
        return false;
    }
    concerns_component(context, place, field->name);
    if (write_element(work, component, field, edit)) {
        return true;
    }
    char element[sizeof "[18446744073709551615]"] = "";
    if (field->count > 0) {
        (void)snprintf(element, sizeof element, "[%zu]", edit->element);
    }
    instar_text label =
        instar_value_string(object_label(work->engine, component_link(place)->owner)).as.text;
    return refuse(&work->why, work->why.code, "\"%.*s\" %s.%s%s: %s", QUOTED_TEXT(label),
                  type_name(place.type), field->name, element, work->why.text);
}

typedef struct action_traits {
    const char *verb, *phrase;
    bool (*perform)(edit_context *context, const instar_edit *edit);
} action_traits;

static const action_traits *traits_of(instar_edit_action action) {
    static const action_traits traits[] = {
        [INSTAR_EDIT_NONE] = {"Edit", "make an edit", NULL},
        [INSTAR_EDIT_CREATE] = {"Create", "create an object", create},
        [INSTAR_EDIT_DUPLICATE] = {"Duplicate", "duplicate an object", edit_duplicate},
        [INSTAR_EDIT_DELETE] = {"Delete", "delete an object", delete_object},
        [INSTAR_EDIT_RENAME] = {"Rename", "rename an object", rename_object},
        [INSTAR_EDIT_SET_PARENT] = {"Move", "set an object's parent", set_parent},
        [INSTAR_EDIT_SET_ACTIVE] = {"Switch", "set an object's activation", set_active},
        [INSTAR_EDIT_ADD] = {"Add", "add a component", add},
        [INSTAR_EDIT_SET] = {"Set", "set a field", set},
        [INSTAR_EDIT_REMOVE] = {"Remove", "remove a component", remove_component},
        [INSTAR_EDIT_INSTANTIATE] = {"Place", "instantiate a prefab", edit_instantiate},
        [INSTAR_EDIT_REVERT] = {"Revert", "revert an override", edit_choose_override},
        [INSTAR_EDIT_APPLY] = {"Apply", "apply an override", edit_choose_override},
    };
    return &traits[(unsigned)action < COUNT_OF(traits) ? action : INSTAR_EDIT_NONE];
}

const char *edit_action_phrase(instar_edit_action action) {
    return traits_of(action)->phrase;
}

const char *edit_action_verb(instar_edit_action action) {
    return traits_of(action)->verb;
}

bool edit_perform(edit_context *context, const instar_edit *edit) {
    const action_traits *traits = traits_of(edit->action);
    return traits->perform ? traits->perform(context, edit)
                           : refuse(&context->work->why, INSTAR_ERROR_ARGUMENT,
                                    "`action` is none, or not one of this version's");
}
