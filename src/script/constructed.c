#include "script/constructed.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/preset.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"

#include <string.h>

#define PENDING_SCHEMA "PendingSchema"

typedef struct row_builder {
    scripts *host;
    lua_State *lua;
    const schema *layout;
    char *row;
} row_builder;

schema **constructed_push_pending(lua_State *lua) {
    schema **held = lua_newuserdata(lua, sizeof(schema *));
    *held = NULL;
    luaL_setmetatable(lua, PENDING_SCHEMA);
    return held;
}

static int free_pending(lua_State *lua) {
    const scripts *host = lua_touserdata(lua, lua_upvalueindex(1));
    schema_release(&host->engine->allocator, *(schema **)lua_touserdata(lua, 1));
    return 0;
}

/* During the load that defines a class, its values are checked against the schema to come. */
static const schema *schema_of_binding(const scripts *host, lua_State *lua, int binding) {
    lua_getfield(lua, binding, "pendingSchema");
    schema *const *pending = lua_touserdata(lua, -1);
    lua_getfield(lua, binding, "tag");
    const component_type *type =
        registry_type(&host->engine->types, (uint32_t)lua_tointeger(lua, -1));
    lua_pop(lua, 2);
    if (!pending && !type) {
        vm_raise(lua, "the class belongs to a script that failed to load");
    }
    return pending ? *pending : type->schema;
}

static int raise_at_field(lua_State *lua, const schema *layout, const instar_field_info *field,
                          const reason *why) {
    vm_raise(lua, "cannot write %s.%s: %s", layout->info.name, field->name, why->text);
}

static const instar_field_info *check_field(lua_State *lua, const schema *layout, int name) {
    reason why;
    const instar_field_info *field = field_find(&layout->info, marshal_text(lua, name), &why);
    if (!field) {
        vm_raise(lua, "%s", why.text);
    }
    return field;
}

/* Pops a field's script value, and visits its elements. */
static void visit_field(scripts *host, lua_State *lua, const schema *layout,
                        const instar_field_info *field, element_visitor *visit, void *context) {
    int given = lua_gettop(lua);
    reason why;
    if (field->count > 0 && !marshal_list(host, lua, given, field, &why)) {
        raise_at_field(lua, layout, field, &why);
    }
    for (size_t element = 0; element < field_element_count(field); element++) {
        if (field->count > 0) {
            lua_settop(lua, given + 1);
            lua_rawgeti(lua, given + 1, (int)element + 1);
        }
        instar_value value;
        if (!marshal_read_field(host, lua, lua_gettop(lua), field, &value, &why)) {
            raise_at_field(lua, layout, field, &why);
        }
        visit(field, element, &value, context);
    }
    lua_settop(lua, given - 1);
}

static void encode_element(const instar_field_info *field, size_t element,
                           const instar_value *value, void *context) {
    const row_builder *builder = context;
    reason why;
    if (!field_encode(builder->host->engine, field, value,
                      builder->row + field_element_offset(field, element), &why)) {
        raise_at_field(builder->lua, builder->layout, field, &why);
    }
}

/* Pushes the memory of a row of defaults. */
static row_builder push_row(scripts *host, lua_State *lua, const schema *layout) {
    char *row = marshal_push_row_copy(lua, &layout->info, layout->info.defaults);
    return (row_builder){host, lua, layout, row};
}

char *constructed_push_row(scripts *host, lua_State *lua, const schema *layout) {
    return push_row(host, lua, layout).row;
}

void constructed_pop_field(scripts *host, lua_State *lua, const schema *layout,
                           const instar_field_info *field, void *row) {
    visit_field(host, lua, layout, field, encode_element, &(row_builder){host, lua, layout, row});
}

int constructed_push_field(scripts *host, lua_State *lua, const instar_field_info *field,
                           const char *row) {
    if (field->count > 0) {
        lua_createtable(lua, (int)field->count, 0);
    }
    for (size_t element = 0; element < field_element_count(field); element++) {
        instar_value value =
            field_decode(host->engine, field, row + field_element_offset(field, element));
        reason why;
        if (!marshal_push(host, lua, &value, &why)) {
            vm_raise(lua, "cannot read %s: %s", field->name, why.text);
        }
        if (field->count > 0) {
            lua_rawseti(lua, -2, (int)element + 1);
        }
    }
    return 1;
}

/* store(binding, name, value): checks the value, and gives what the field would read as with it. */
static int store(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    const schema *layout = schema_of_binding(host, lua, 1);
    const instar_field_info *field = check_field(lua, layout, 2);
    if (field_is_closed_to_scripts(layout, field)) {
        vm_raise(lua, "cannot write %s.%s: the field is read-only", layout->info.name, field->name);
    }
    row_builder builder = push_row(host, lua, layout);
    lua_pushvalue(lua, 3);
    visit_field(host, lua, layout, field, encode_element, &builder);
    return constructed_push_field(host, lua, field, builder.row);
}

/* default(binding, name) */
static int read_default(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    const schema *layout = schema_of_binding(host, lua, 1);
    return constructed_push_field(host, lua, check_field(lua, layout, 2), layout->info.defaults);
}

/* Replaces the value on top with nil if it is a proxy of something that is gone. */
static void forget_if_gone(scripts *host, lua_State *lua) {
    uint64_t handle = proxy_test(lua, -1);
    if (handle != 0) {
        lua_pop(lua, 1);
        proxy_push(host, lua, handle);
    }
}

/* The same for a field's value. An array is replaced with a copy. */
static void forget_gone_elements(scripts *host, lua_State *lua, const instar_field_info *field) {
    if (field->count == 0) {
        forget_if_gone(host, lua);
        return;
    }
    int given = lua_gettop(lua);
    reason why;
    if (marshal_list(host, lua, given, field, &why)) {
        lua_createtable(lua, (int)field->count, 0);
        for (int position = 1; position <= (int)field->count; position++) {
            lua_rawgeti(lua, given + 1, position);
            forget_if_gone(host, lua);
            lua_rawseti(lua, -2, position);
        }
        lua_replace(lua, given);
    }
    lua_settop(lua, given);
}

static int unless_gone(lua_State *lua) {
    lua_settop(lua, 1);
    forget_if_gone(scripts_enter(lua), lua);
    return 1;
}

/* Pushes the record behind a constructed value, or nil. */
static bool push_record(scripts *host, lua_State *lua, int index) {
    bridge_push(host, lua, BRIDGE_CONSTRUCTED);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
    return !lua_isnil(lua, -1);
}

void constructed_visit(scripts *host, lua_State *lua, int index, element_visitor *visit,
                       void *context) {
    int record = lua_gettop(lua) + 1;
    int given = record + 2;
    push_record(host, lua, index);
    lua_getfield(lua, record, "binding");
    lua_getfield(lua, record, "given");
    lua_getfield(lua, record, "values");
    const schema *layout = schema_of_binding(host, lua, record + 1);
    for (lua_pushnil(lua); lua_next(lua, given);) {
        const instar_field_info *field = check_field(lua, layout, -2);
        lua_pop(lua, 1);
        lua_getfield(lua, given + 1, field->name);
        forget_gone_elements(host, lua, field);
        visit_field(host, lua, layout, field, visit, context);
    }
    lua_settop(lua, record - 1);
}

static component_type *check_type(scripts *host, lua_State *lua, int index, const char *function) {
    int top = lua_gettop(lua);
    component_type *type = NULL;
    if (lua_istable(lua, index)) {
        type = class_test(host, lua, index);
    } else if (push_record(host, lua, index)) {
        lua_getfield(lua, -1, "binding");
        lua_getfield(lua, -1, "class");
        type = class_test(host, lua, -1);
    }
    if (!type) {
        vm_raise(lua, "%s expects a component class or a constructed value, got %s%s", function,
                 marshal_type_name(host, lua, index),
                 lua_type(lua, index) == LUA_TSTRING ? "; Component.find gives a name's class"
                                                     : "");
    }
    lua_settop(lua, top);
    return type;
}

/* Pushes the class if constructing it does more than take the defaults. */
static bool push_class_with_constructor(scripts *host, lua_State *lua, const component_type *type) {
    bool needs_target = (type->schema->info.flags & INSTAR_SCHEMA_RELATIONSHIP) != 0;
    if (type->schema->origin != SCHEMA_FROM_SCRIPT && !needs_target) {
        return false;
    }
    luaL_checkstack(lua, LUA_MINSTACK, "too many components");
    binding_push(host, lua, type->tag);
    lua_getfield(lua, -1, "hasConstructor");
    if (!lua_toboolean(lua, -1) && !needs_target) {
        lua_pop(lua, 2);
        return false;
    }
    lua_getfield(lua, -2, "class");
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    return true;
}

static const void *base_row(const constructed_base *base, const component_type *type) {
    return base->row_of ? base->row_of(base->user, type) : NULL;
}

static bool base_has(const instar_engine *engine, const constructed_base *base,
                     const component_type *type) {
    return base_row(base, type) ||
           (object_lookup(&engine->objects, base->object) &&
            component_of_owner(type, handle_index(base->object.id)).id != 0);
}

/* Goes through the requirements as core will, and pushes the missing classes that need
 * constructing. */
static void push_required_classes(scripts *host, lua_State *lua, const constructed_base *base,
                                  const component_type *type) {
    const registry *types = &host->engine->types;
    uint8_t is_new[INSTAR_MAX_TYPES / 8 + 1] = {0};
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        component_type *required = type_requirement(types, type, i);
        if (type_visit(types, required) && !base_has(host->engine, base, required)) {
            is_new[i / 8] |= (uint8_t)(1U << i % 8);
            if (!preset_find(type->schema, required)) {
                push_class_with_constructor(host, lua, required);
            }
        }
    }
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        if (is_new[i / 8] >> i % 8 & 1) {
            push_required_classes(host, lua, base, type_requirement(types, type, i));
        }
    }
}

/* Constructors may do anything, so they all run before the first row is built. */
static void run_constructors(scripts *host, lua_State *lua, int first, const constructed_base *base,
                             const char *function) {
    int last_given = lua_gettop(lua);
    bool has_requirements = false;
    host->engine->types.visit++;
    for (int index = first; index <= last_given; index++) {
        component_type *type = check_type(host, lua, index, function);
        type_visit(&host->engine->types, type);
        has_requirements |= type_requirement_count(type) > 0;
    }
    for (int index = first; has_requirements && index <= last_given; index++) {
        push_required_classes(host, lua, base, check_type(host, lua, index, function));
    }
    for (int index = first, last = lua_gettop(lua); index <= last; index++) {
        if (lua_istable(lua, index) && !base_row(base, class_test(host, lua, index)) &&
            push_class_with_constructor(host, lua, class_test(host, lua, index))) {
            lua_call(lua, 0, 1);
            lua_replace(lua, index);
        }
    }
    host->lua = lua;
}

/* Leaves the row's memory on the stack. */
static void fill_request(scripts *host, lua_State *lua, int index, const void *original,
                         component_request *request) {
    const schema *layout = request->type->schema;
    luaL_checkstack(lua, LUA_MINSTACK, "too many components");
    row_builder builder = push_row(host, lua, layout);
    if (original) {
        memcpy(builder.row, original, layout->info.size);
    }
    constructed_visit(host, lua, index, encode_element, &builder);
    reason why;
    if (!schema_validate(host->engine, layout, builder.row, &why)) {
        vm_raise(lua, "cannot add %s: %s", layout->info.name, why.text);
    }
    request->bytes = builder.row;
    push_record(host, lua, index);
    lua_getfield(lua, -1, "target");
    request->target.id = proxy_test(lua, -1);
    lua_pop(lua, 2);
}

request_list constructed_requests_over(scripts *host, lua_State *lua, int first,
                                       constructed_base base, const char *function,
                                       component_request few[FEW_REQUESTS]) {
    int last_given = lua_gettop(lua);
    run_constructors(host, lua, first, &base, function);
    int last = lua_gettop(lua);
    size_t most = last >= first ? (size_t)(last - first) + 1 : 0;
    request_list requests = {most <= FEW_REQUESTS ? few : lua_newuserdata(lua, most * sizeof *few),
                             0};
    for (int index = first; index <= last; index++) {
        component_request request = {.type = check_type(host, lua, index, function)};
        if (index > last_given && base_has(host->engine, &base, request.type)) {
            continue; /* a constructor has added it meanwhile */
        }
        if (!lua_istable(lua, index)) {
            fill_request(host, lua, index, base_row(&base, request.type), &request);
        }
        requests.items[requests.count++] = request;
    }
    return requests;
}

request_list constructed_requests(scripts *host, lua_State *lua, int first, instar_object object,
                                  const char *function, component_request few[FEW_REQUESTS]) {
    return constructed_requests_over(host, lua, first, (constructed_base){.object = object},
                                     function, few);
}

void provide_constructed(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"store", store}, {"default", read_default}, {"unlessGone", unless_gone}, {NULL, NULL}};
    scripts_provide(host, lua, "native.constructed", functions);
    luaL_newmetatable(lua, PENDING_SCHEMA);
    lua_pushlightuserdata(lua, host);
    lua_pushcclosure(lua, free_pending, 1);
    lua_setfield(lua, -2, "__gc");
}
