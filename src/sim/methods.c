#include "sim/methods.h"

#include "base/suggestion.h"
#include "sim/sim.h"

static const instar_method_desc *find_native(const method_table *methods, uint32_t tag,
                                             instar_string name) {
    for (size_t i = 0; i < methods->natives.count; i++) {
        const native_method *method = &methods->natives.items[i];
        if (method->name.id == name.id && type_tag(method->desc.type) == tag) {
            return &method->desc;
        }
    }
    return NULL;
}

static bool add_native(instar_engine *engine, const component_type *type,
                       const instar_method_desc *desc, reason *why) {
    method_table *methods = &sim_of(engine)->methods;
    native_method added = {.desc = {.type = desc->type, .run = desc->run, .user = desc->user}};
    if (!name_check(desc->name, "its name", why) ||
        !strings_intern(&engine->allocator, &methods->names,
                        instar_value_string(desc->name).as.text, &added.name, why)) {
        return false;
    }
    if (!desc->run) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "\"%s\" needs a `run` function", desc->name);
    }
    if (find_native(methods, type->tag, added.name)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it has one named \"%s\" already", desc->name);
    }
    return ARRAY_PUSH(&engine->allocator, &methods->natives, added) || refuse_out_of_memory(why);
}

bool instar_method_register(instar_engine *engine, const instar_method_desc *desc) {
    static const char action[] = "add a method";
    const component_type *type =
        engine_check_unsealed(engine, action) && ENGINE_CHECK_DESC(engine, desc, action)
            ? type_resolve(engine, desc->type, action)
            : NULL;
    reason why;
    return type && (add_native(engine, type, desc, &why) ||
                    engine_fail(engine, why.code, "cannot %s to %s: %s", action, type_name(type),
                                why.text));
}

static bool refuse_missing(const instar_engine *engine, const component_type *type,
                           instar_text typed, reason *why) {
    const method_table *methods = &sim_of(engine)->methods;
    suggestion search = {.typed = typed};
    for (size_t i = 0; i < methods->natives.count; i++) {
        if (methods->natives.items[i].desc.type.id == type->handle.id) {
            suggestion_offer(&search, method_name(engine, methods->natives.items[i].name));
        }
    }
    if (type->behaviour.call) {
        type->behaviour.has_method(type->behaviour.user, type->handle, typed.data, &search);
    }
    refuse(why, INSTAR_ERROR_ARGUMENT, "%s has no method \"%s\"", type_name(type), typed.data);
    refuse_with_suggestion(why, search.best);
    return false;
}

bool method_find(instar_engine *engine, const component_type *type, const char *text,
                 instar_string *name, reason *why) {
    method_table *methods = &sim_of(engine)->methods;
    const behaviour *code = &type->behaviour;
    instar_text typed = instar_value_string(text).as.text;
    if (!name_check(text, "the method's name", why)) {
        return false;
    }
    if (strings_find(&methods->names, typed, name) && find_native(methods, type->tag, *name)) {
        return true;
    }
    return code->call && code->has_method(code->user, type->handle, text, NULL)
               ? strings_intern(&engine->allocator, &methods->names, typed, name, why)
               : refuse_missing(engine, type, typed, why);
}

const char *method_name(const instar_engine *engine, instar_string name) {
    return strings_text(&sim_of(engine)->methods.names, name).data;
}

bool method_can_run(const instar_engine *engine, component_place place, instar_string name) {
    return !(component_link(place)->state & ROW_FAILED) &&
           (place.type->behaviour.call ||
            find_native(&sim_of(engine)->methods, place.type->tag, name));
}

bool method_call(instar_engine *engine, component_place place, instar_string name) {
    const instar_method_desc *native = find_native(&sim_of(engine)->methods, place.type->tag, name);
    const behaviour *code = &place.type->behaviour;
    instar_component component = pool_handle_at(&place.type->pool, place.row);
    bool is_found = true;
    engine->callback_depth++;
    if (native) {
        native->run(engine, component, native->user);
    } else {
        is_found = code->call_method(code->user, component, method_name(engine, name), NULL);
    }
    engine->callback_depth--;
    return is_found;
}

void method_table_free(const instar_allocator *allocator, method_table *methods) {
    strings_free(allocator, &methods->names);
    ARRAY_FREE(allocator, &methods->natives);
}
