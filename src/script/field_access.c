/* An instance's `__index` and `__newindex` in C. They handle every case and word every error. With
 * the JIT on, generated accessors (lua/accessors.lua) take the common cases and leave them the
 * rest. */
#include "base/suggestion.h"
#include "base/text_compare.h"
#include "core/component_access.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "core/relationship.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"
#include "script/table_loans.h"
#include "script/transform_access.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    SELF = 1,
    KEY = 2,
    VALUE = 3,
    UPVALUE_BINDING = 2,
    UPVALUE_FIELDS = 3, /* name to known_field; filled on demand, emptied at a replacement */
};

/* Enough about a field to read or write a bare number or boolean at once. Without the JIT, those
 * are most of what a script does. */
typedef struct known_field {
    const instar_field_info *field;
    pool *components;
    const bool *is_guarded;
    size_t offset;
    instar_kind read_as, written_as; /* INSTAR_NONE where there is more to do */
    double min, max;
} known_field;

/* One field of one instance, while a script reads or writes it. */
typedef struct access {
    scripts *host;
    lua_State *lua;
    const char *verb;
    instar_component component;
    component_type *type;
    const instar_field_info *field; /* NULL if the key names none */
} access;

static const instar_field_info *find_field(const access *use) {
    instar_text name = marshal_text(use->lua, KEY);
    return name.data ? field_find(&use->type->schema->info, name, NULL) : NULL;
}

static access begin(lua_State *lua, const char *verb) {
    access use = {.host = scripts_enter(lua), .lua = lua, .verb = verb};
    use.component.id = *(const uint64_t *)lua_touserdata(lua, SELF);
    use.type = use.host->engine->types.by_tag.items[handle_tag(use.component.id) - 1];
    return use;
}

static known_field describe_field(const access *use) {
    const instar_field_info *field = use->field;
    const schema *layout = use->type->schema;
    bool is_closed = field_is_closed_to_scripts(layout, field);
    bool is_single = field->count == 0;
    return (known_field){
        .field = field,
        .components = &use->type->pool,
        .is_guarded = &use->host->are_writes_guarded,
        .offset = field->offset,
        .read_as = is_single ? field->kind : INSTAR_NONE,
        .written_as = is_single && !is_closed && !layout->validate ? field->kind : INSTAR_NONE,
        .min = field->min.kind == INSTAR_F64 ? field->min.as.number : -DBL_MAX,
        .max = field->max.kind == INSTAR_F64 ? field->max.as.number : DBL_MAX,
    };
}

static inline const known_field *look_up_key(lua_State *lua) {
    lua_pushvalue(lua, KEY);
    lua_rawget(lua, lua_upvalueindex(UPVALUE_FIELDS));
    return lua_touserdata(lua, -1);
}

static inline uint32_t row_of_self(lua_State *lua, const known_field *known) {
    return pool_row_of_handle(known->components,
                              *(const instar_component *)lua_touserdata(lua, SELF));
}

static access begin_metamethod(lua_State *lua, const char *verb, const known_field *known) {
    access use = begin(lua, verb);
    use.field = known ? known->field : find_field(&use);
    if (use.field && !known) {
        lua_pushvalue(lua, KEY);
        *(known_field *)lua_newuserdata(lua, sizeof *known) = describe_field(&use);
        lua_rawset(lua, lua_upvalueindex(UPVALUE_FIELDS));
    }
    return use;
}

static inline component_place find_place(const access *use) {
    uint32_t row = pool_row_of_handle(&use->type->pool, use->component);
    if (row == NO_INDEX) {
        vm_raise(use->lua, "cannot %s field \"%s\" of %s: the component has been destroyed",
                 use->verb, lua_tostring(use->lua, KEY), type_name(use->type));
    }
    return (component_place){use->type, row};
}

static int raise_refusal(const access *use, const reason *why) {
    uint32_t owner = component_link(find_place(use))->owner;
    vm_raise(use->lua, "cannot %s %s.%s on \"%s\": %s", use->verb, type_name(use->type),
             lua_tostring(use->lua, KEY), object_label(use->host->engine, owner), why->text);
}

static bool key_is(const access *use, const char *name) {
    instar_text key = marshal_text(use->lua, KEY);
    return key.data && text_is(key, name);
}

static bool names_target(const access *use) {
    return type_is_relationship(use->type) && key_is(use, "target");
}

static int raise_unknown(const access *use) {
    lua_State *lua = use->lua;
    suggestion search = {.typed = marshal_text(lua, KEY)};
    if (!search.typed.data) {
        vm_raise(lua, "cannot %s %s with a key of type %s; a field has a name", use->verb,
                 type_name(use->type), marshal_type_name(use->host, lua, KEY));
    }
    const instar_schema_info *info = &use->type->schema->info;
    for (size_t i = 0; i < info->field_count; i++) {
        suggestion_offer(&search, info->fields[i].name);
    }
    suggestion_offer(&search, "gameObject");
    if (type_is_relationship(use->type)) {
        suggestion_offer(&search, "target");
    }
    lua_getfield(lua, lua_upvalueindex(UPVALUE_BINDING), "methods");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING && !key_is(use, lua_tostring(lua, -2))) {
            suggestion_offer(&search, lua_tostring(lua, -2));
        }
    }
    bool is_dormant =
        type_is_dormant(use->type) ||
        (use->type->schema->origin == SCHEMA_FROM_SCRIPT && !use->type->behaviour.call);
    reason why;
    refuse(&why, INSTAR_ERROR_ARGUMENT, "cannot %s unknown field \"%.*s\" of %s%s", use->verb,
           QUOTED_TEXT(search.typed), info->name,
           is_dormant ? ", which is dormant: no script defines it or its methods" : "");
    refuse_with_suggestion(&why, search.best);
    vm_raise(lua, "%s", why.text);
}

static int read_element(const access *use, size_t element) {
    const char *row = rows_at(&use->type->pool.rows, find_place(use).row);
    const char *bytes = row + field_element_offset(use->field, element);
    instar_value value = field_decode(use->host->engine, use->field, bytes);
    reason why;
    bool is_pushed =
        value.kind == INSTAR_ANY
            ? table_loans_push(use->host, use->lua, find_place(use), use->field, element, &why)
            : marshal_push(use->host, use->lua, &value, &why);
    return is_pushed ? 1 : raise_refusal(use, &why);
}

static int push_array_view(const access *use) {
    find_place(use);
    bridge_push(use->host, use->lua, BRIDGE_ARRAY_VIEW);
    lua_pushvalue(use->lua, SELF);
    lua_pushvalue(use->lua, KEY);
    lua_call(use->lua, 2, 1);
    return 1;
}

static int read_other(const access *use) {
    lua_State *lua = use->lua;
    if (names_target(use)) {
        proxy_push(use->host, lua, edge_target(use->host->engine, find_place(use)).id);
        return 1;
    }
    lua_getfield(lua, lua_upvalueindex(UPVALUE_BINDING), "methods");
    lua_pushvalue(lua, KEY);
    lua_gettable(lua, -2);
    if (!lua_isnil(lua, -1)) {
        return 1;
    }
    world_property property = transform_property(use->type, marshal_text(lua, KEY));
    if (property == WORLD_NOTHING && !key_is(use, "gameObject")) {
        return raise_unknown(use);
    }
    uint32_t owner = component_link(find_place(use))->owner;
    instar_object object = object_handle(&use->host->engine->objects, owner);
    instar_value value = property == WORLD_NOTHING
                             ? instar_value_object(object)
                             : transform_read(use->host->engine, object, property);
    reason why;
    return marshal_push(use->host, lua, &value, &why);
}

static int read_anything(lua_State *lua, const known_field *known) {
    access use = begin_metamethod(lua, "read", known);
    if (!use.field) {
        return read_other(&use);
    }
    return use.field->count > 0 ? push_array_view(&use) : read_element(&use, 0);
}

static int instance_index(lua_State *lua) {
    const known_field *known = look_up_key(lua);
    bool is_bare = known && (known->read_as == INSTAR_F64 || known->read_as == INSTAR_BOOL);
    uint32_t row = is_bare ? row_of_self(lua, known) : NO_INDEX;
    if (row == NO_INDEX) {
        return read_anything(lua, known);
    }
    const void *bytes = rows_at(&known->components->rows, row) + known->offset;
    if (known->read_as == INSTAR_F64) {
        lua_pushnumber(lua, *(const double *)bytes);
    } else {
        lua_pushboolean(lua, *(const unsigned char *)bytes);
    }
    return 1;
}

static void check_may_write(const access *use) {
    reason why;
    if (!scripts_check_may_write(use->host, &why)) {
        raise_refusal(use, &why);
    }
}

static void check_writable(const access *use) {
    reason why;
    check_may_write(use);
    if (field_is_closed_to_scripts(use->type->schema, use->field)) {
        refuse(&why, INSTAR_ERROR_REFUSED, "the field is read-only");
        raise_refusal(use, &why);
    }
}

static int write_element(const access *use, size_t element, int index) {
    instar_value value;
    reason why;
    bool is_written =
        marshal_read_field(use->host, use->lua, index, use->field, &value, &why) &&
        component_write(use->host->engine, find_place(use), use->field, element, &value, &why);
    if (is_written && value.kind == INSTAR_ANY) {
        table_loans_cancel(use->host, use->component, use->field, element);
    }
    return is_written ? 0 : raise_refusal(use, &why);
}

/* The elements go into a copy of the row, so that `validate` sees them together, or none is
 * written. */
static int write_array(const access *use) {
    lua_State *lua = use->lua;
    const schema *layout = use->type->schema;
    reason why;
    const char *row = rows_at(&use->type->pool.rows, find_place(use).row);
    char *spare = marshal_push_row_copy(lua, &layout->info, row);
    bool is_sound = marshal_list(use->host, lua, VALUE, use->field, &why);
    for (size_t i = 0; is_sound && i < use->field->count; i++) {
        instar_value value;
        lua_rawgeti(lua, -1, (int)i + 1);
        is_sound = (marshal_read_field(use->host, lua, -1, use->field, &value, &why) &&
                    field_encode(use->host->engine, use->field, &value,
                                 spare + field_element_offset(use->field, i), &why)) ||
                   refuse(&why, why.code, "element %zu: %s", i + 1, why.text);
        lua_pop(lua, 1);
    }
    if (!is_sound || !schema_validate(use->host->engine, layout, spare, &why)) {
        return raise_refusal(use, &why);
    }
    memcpy(pool_write(&use->type->pool, find_place(use).row), spare, layout->info.size);
    for (size_t i = 0; use->field->kind == INSTAR_ANY && i < use->field->count; i++) {
        table_loans_cancel(use->host, use->component, use->field, i);
    }
    return 0;
}

static int write_other(const access *use) {
    if (names_target(use)) {
        return raise_refusal(
            use, &(reason){INSTAR_ERROR_REFUSED, "an edge keeps its target; add another edge"});
    }
    world_property property = transform_property(use->type, marshal_text(use->lua, KEY));
    if (property == WORLD_NOTHING && !key_is(use, "gameObject")) {
        return raise_unknown(use);
    }
    uint32_t owner = component_link(find_place(use))->owner;
    check_may_write(use);
    reason why;
    bool is_written =
        property == WORLD_NOTHING
            ? refuse(&why, INSTAR_ERROR_REFUSED, "a component stays on its object")
            : transform_write(use->host, use->lua, VALUE,
                              object_handle(&use->host->engine->objects, owner), property, &why);
    return is_written ? 0 : raise_refusal(use, &why);
}

static int write_anything(lua_State *lua, const known_field *known) {
    access use = begin_metamethod(lua, "write", known);
    if (!use.field) {
        return write_other(&use);
    }
    check_writable(&use);
    return use.field->count > 0 ? write_array(&use) : write_element(&use, 0, VALUE);
}

static int instance_newindex(lua_State *lua) {
    const known_field *known = look_up_key(lua);
    if (known && known->written_as == INSTAR_F64 && !*known->is_guarded &&
        lua_type(lua, VALUE) == LUA_TNUMBER) {
        double number = lua_tonumber(lua, VALUE);
        uint32_t row = row_of_self(lua, known);
        if (row != NO_INDEX && number >= known->min && number <= known->max) {
            memcpy(pool_write(known->components, row) + known->offset, &number, sizeof number);
            return 0;
        }
    }
    return write_anything(lua, known);
}

/* metamethods(binding): its `__index` and `__newindex`. */
static int metamethods(lua_State *lua) {
    static const lua_CFunction functions[] = {instance_index, instance_newindex};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushvalue(lua, lua_upvalueindex(1));
        lua_pushvalue(lua, 1);
        lua_getfield(lua, 1, "fields");
        lua_pushcclosure(lua, functions[i], 3);
    }
    return COUNT_OF(functions);
}

/* An array's view outlives reloads, so it finds its field by name each time. */
static access begin_view(lua_State *lua, const char *verb) {
    access use = begin(lua, verb);
    use.field = find_field(&use);
    if (!use.field || use.field->count == 0) {
        vm_raise(lua, "cannot %s %s.%s: since a reload it is no array", verb, type_name(use.type),
                 lua_tostring(lua, KEY));
    }
    return use;
}

static size_t check_position(const access *use, int index) {
    double position = lua_type(use->lua, index) == LUA_TNUMBER ? lua_tonumber(use->lua, index) : 0;
    if (!(position >= 1 && position <= use->field->count && position == floor(position))) {
        reason why;
        refuse(&why, INSTAR_ERROR_ARGUMENT, "the index must be a whole number from 1 to %u",
               use->field->count);
        raise_refusal(use, &why);
    }
    return (size_t)position - 1;
}

/* length(instance, name), get(instance, name, position) and set(instance, name, position, value).
 */
static int array_length(lua_State *lua) {
    lua_pushinteger(lua, begin_view(lua, "read").field->count);
    return 1;
}

static int array_get(lua_State *lua) {
    access use = begin_view(lua, "read");
    return read_element(&use, check_position(&use, 3));
}

static int array_set(lua_State *lua) {
    access use = begin_view(lua, "write");
    check_writable(&use);
    return write_element(&use, check_position(&use, 3), 4);
}

static instar_component check_instance(scripts *host, lua_State *lua, const char *function) {
    uint64_t handle = proxy_test(lua, 1);
    if (handle == 0 || handle_tag(handle) == TAG_OBJECT) {
        vm_raise(lua, "%s expects a component, got %s", function, marshal_type_name(host, lua, 1));
    }
    return (instar_component){handle};
}

/* Nil is what a reference to something gone reads as, so it counts as not alive. */
static int is_alive(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    lua_pushboolean(
        lua,
        !lua_isnoneornil(lua, 1) &&
            component_lookup(host->engine, check_instance(host, lua, "Component.isAlive")).type);
    return 1;
}

static int id(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    component_place place = component_resolve(
        host->engine, check_instance(host, lua, "Component.id"), "read a component's id");
    if (!place.type) {
        return scripts_raise_last_error(host, lua);
    }
    instar_value value = instar_value_uuid(component_id_at(host->engine, place));
    reason why;
    return marshal_push(host, lua, &value, &why);
}

void provide_fields(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"metamethods", metamethods},
        {"arrayLength", array_length},
        {"arrayGet", array_get},
        {"arraySet", array_set},
        {"isAlive", is_alive},
        {"id", id},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.fields", functions);
}
