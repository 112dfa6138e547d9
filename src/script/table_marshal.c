#include "script/table_marshal.h"

#include "core/kind.h"
#include "core/references.h"
#include "script/marshal.h"
#include "script/proxy.h"
#include "script/sequence_marshal.h"
#include "script/table_loans.h"

enum {
    BYTES_IN_A_STEP = 4,
};

typedef struct encoder {
    scripts *host;
    lua_State *lua;
    const table_context *context;
    any_builder *builder;
    const void *open[INSTAR_MAX_TABLE_DEPTH]; /* the tables that the builder has open */
} encoder;

typedef struct decoder {
    scripts *host;
    lua_State *lua;
    table_context *context;
    reason *why;
} decoder;

/* A loop that copies a large table over and over has to run out of steps too. */
static void charge(const scripts *host, lua_State *lua, const any_item *item) {
    bridge_push(host, lua, BRIDGE_STEPS);
    lua_getfield(lua, -1, "left");
    lua_pushnumber(lua, lua_tonumber(lua, -1) - (double)any_size(item) / BYTES_IN_A_STEP);
    lua_setfield(lua, -3, "left");
    lua_pop(lua, 2);
}

static bool encode(encoder *work, int index);

static bool refuse_type(const encoder *work, const char *type) {
    refuse(work->builder->why, INSTAR_ERROR_VALUE,
           "a %s cannot be stored; a field holds booleans, numbers, strings, vectors, references, "
           "sequences and plain tables",
           type);
    return any_blame(work->builder);
}

static bool encode_vector(const encoder *work, int index) {
    static const struct {
        const char *name;
        instar_kind kind;
    } vectors[] = {{"vector", INSTAR_VEC3},
                   {"Vector4", INSTAR_VEC4},
                   {"Quaternion", INSTAR_QUAT},
                   {"Color", INSTAR_COLOR}};
    const char *type = marshal_type_name(work->host, work->lua, index);
    for (size_t i = 0; lua_type(work->lua, index) > LUA_TTHREAD && i < COUNT_OF(vectors); i++) {
        if (strcmp(type, vectors[i].name) == 0) {
            instar_value value = {.kind = vectors[i].kind};
            memcpy(value.as.vector, lua_topointer(work->lua, index),
                   kind_traits_of(value.kind)->size);
            lua_pop(work->lua, 1);
            return any_put(work->builder, &value);
        }
    }
    return refuse_type(work, type);
}

static bool encode_sequence(const encoder *work, int index) {
    const table_context *context = work->context;
    instar_value value = {.kind = INSTAR_VALUE};
    if (!sequence_read(work->host, work->lua, index, NULL, &value.as.sequence,
                       work->builder->why)) {
        return any_blame(work->builder);
    }
    if (context->field && table_loans_was_bound(work->host, work->lua, index) &&
        !bound_sequences_add(work->host->engine, &work->host->loans->bound, context->component,
                             context->field, value.as.sequence)) {
        return refuse_out_of_memory(work->builder->why);
    }
    return any_put(work->builder, &value);
}

/* A class is an empty table to `next`, and would be stored as one. */
static bool is_class(const encoder *work, int index) {
    if (!lua_getmetatable(work->lua, index)) {
        return false;
    }
    bridge_push(work->host, work->lua, BRIDGE_BY_CLASS);
    lua_pushvalue(work->lua, index);
    lua_rawget(work->lua, -2);
    bool is_known = lua_toboolean(work->lua, -1);
    lua_pop(work->lua, 3);
    return is_known;
}

static bool encode_unseen(const encoder *work, int index) {
    if (work->context->unseen == 0 || !lua_istable(work->lua, work->context->unseen)) {
        return true;
    }
    lua_pushvalue(work->lua, index);
    lua_rawget(work->lua, work->context->unseen);
    any_begin_spares(work->builder);
    for (int i = 1, count = (int)lua_objlen(work->lua, -1); i <= count; i++) {
        lua_rawgeti(work->lua, -1, i);
        const any_item *key = any_at(lua_tostring(work->lua, -1), 0);
        if (!any_put_item(work->builder, key) || !any_put_item(work->builder, any_after(key))) {
            return false;
        }
        lua_pop(work->lua, 1);
    }
    lua_pop(work->lua, 1);
    return true;
}

static bool encode_table(encoder *work, int index) {
    lua_State *lua = work->lua;
    any_builder *builder = work->builder;
    for (size_t i = 0; i < builder->depth; i++) {
        if (work->open[i] == lua_topointer(lua, index)) {
            refuse(builder->why, INSTAR_ERROR_VALUE,
                   "the table contains itself, and a cycle cannot be stored");
            return any_blame(builder);
        }
    }
    if (!any_open_table(builder)) {
        return false;
    }
    work->open[builder->depth - 1] = lua_topointer(lua, index);
    luaL_checkstack(lua, LUA_MINSTACK, "storing a table");
    vm_push_contents(lua, index);
    int contents = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, contents); lua_pop(lua, 1)) {
        if (!encode(work, contents + 1) || !encode(work, contents + 2)) {
            return false;
        }
    }
    lua_pop(lua, 1);
    return encode_unseen(work, index) && any_close_table(builder);
}

/* On failure it may leave values on the stack. */
static bool encode(encoder *work, int index) {
    lua_State *lua = work->lua;
    instar_value value = {0};
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        break;
    case LUA_TBOOLEAN:
        value = instar_value_bool(lua_toboolean(lua, index));
        break;
    case LUA_TNUMBER:
        value = instar_value_number(lua_tonumber(lua, index));
        break;
    case LUA_TSTRING:
        value = (instar_value){INSTAR_STRING, {.text = marshal_text(lua, index)}};
        break;
    case LUA_TTABLE:
        if (sequence_form_of(work->host, lua, index) != SEQUENCE_NONE) {
            return encode_sequence(work, index);
        }
        return is_class(work, index) ? refuse_type(work, "class") : encode_table(work, index);
    default:
        value.as.object.id = proxy_test(lua, index);
        if (value.as.object.id == 0) {
            return encode_vector(work, index);
        }
        value.kind =
            handle_tag(value.as.object.id) == TAG_OBJECT ? INSTAR_OBJECT : INSTAR_COMPONENT;
    }
    return any_put(work->builder, &value);
}

bool table_encode(scripts *host, lua_State *lua, int index, const char *name,
                  const table_context *context, const any_item **item, reason *why) {
    int top = lua_gettop(lua);
    encoder work = {.host = host, .lua = lua, .context = context, .builder = &host->loans->builder};
    luaL_checkstack(lua, LUA_MINSTACK, "storing a table");
    if (lua_isnone(lua, index)) {
        lua_pushnil(lua);
    } else {
        lua_pushvalue(lua, index);
    }
    any_begin(work.builder, name, why);
    bool is_encoded = encode(&work, top + 1);
    lua_settop(lua, top);
    *item = is_encoded ? any_result(work.builder) : NULL;
    return is_encoded;
}

bool table_read(scripts *host, lua_State *lua, int index, const char *name, instar_value *value,
                reason *why) {
    const any_item *item = NULL;
    if (!table_encode(host, lua, index, name, &(table_context){0}, &item, why)) {
        return false;
    }
    charge(host, lua, item);
    return any_finish(&host->loans->builder, value);
}

static bool decode(const decoder *work, const any_item *item);

/* A reference to an internal component is there, but not for scripts. */
static bool may_come_back(instar_engine *engine, const any_item *item) {
    any_tag tag = any_tag_of(item);
    return (tag != ANY_OBJECT && tag != ANY_COMPONENT) || any_target(engine, item) != 0 ||
           any_placeholder(engine, item) != NO_INDEX;
}

/* Adds the entry's bytes to the list at `table + 1`, which starts as nil. */
static void keep_unseen(const decoder *work, int table, const any_item *key) {
    lua_State *lua = work->lua;
    instar_engine *engine = work->host->engine;
    work->context->has_left_out = true;
    if (work->context->unseen == 0 || !may_come_back(engine, key) ||
        !may_come_back(engine, any_after(key))) {
        return;
    }
    if (lua_isnil(lua, table + 1)) {
        lua_newtable(lua);
        lua_replace(lua, table + 1);
    }
    lua_pushlstring(lua, (const char *)key, any_size(key) + any_size(any_after(key)));
    lua_rawseti(lua, table + 1, (int)lua_objlen(lua, table + 1) + 1);
}

static void file_unseen(const decoder *work, int table) {
    lua_State *lua = work->lua;
    if (lua_isnil(lua, work->context->unseen)) {
        lua_newtable(lua);
        lua_replace(lua, work->context->unseen);
    }
    lua_pushvalue(lua, table);
    lua_pushvalue(lua, table + 1);
    lua_rawset(lua, work->context->unseen);
}

static bool decode_key(const decoder *work, const any_item *key) {
    if (kind_family_of(any_kind(key)) != FAMILY_VECTOR) {
        return decode(work, key);
    }
    vm_require(work->lua, "value_keys");
    lua_getfield(work->lua, -1, "key");
    lua_remove(work->lua, -2);
    if (!decode(work, key)) {
        return false;
    }
    lua_call(work->lua, 1, 1);
    return true;
}

static bool decode_table(const decoder *work, const any_item *item) {
    lua_State *lua = work->lua;
    int count = (int)any_table_of(item).count;
    bool is_list = any_is_list(item);
    luaL_checkstack(lua, LUA_MINSTACK, "reading a table field");
    lua_createtable(lua, is_list ? count : 0, is_list ? 0 : count);
    int table = lua_gettop(lua);
    lua_pushnil(lua);
    const any_item *end = any_after(item);
    for (const any_item *key = any_first_key(item); key != end; key = any_after(any_after(key))) {
        if (!decode_key(work, key) || !decode(work, any_after(key))) {
            return false;
        }
        if (lua_isnil(lua, -1) || lua_isnil(lua, -2)) {
            lua_pop(lua, 2);
            keep_unseen(work, table, key);
        } else {
            lua_rawset(lua, table);
        }
    }
    if (!lua_isnil(lua, table + 1)) {
        file_unseen(work, table);
    }
    lua_pop(lua, 1);
    return true;
}

void stand_in_push(scripts *host, lua_State *lua, uint32_t index, instar_kind kind) {
    proxy_push_new(host, lua, placeholder_handle(host->engine, index, INSTAR_OBJECT));
    if (kind == INSTAR_COMPONENT) {
        /* Its type is not known, so it borrows the object's metatable. */
        uint64_t *handle = lua_newuserdata(lua, sizeof *handle);
        *handle = placeholder_handle(host->engine, index, kind);
        lua_getmetatable(lua, -2);
        lua_setmetatable(lua, -2);
        lua_remove(lua, -2);
    }
}

/* On failure it may leave values on the stack. */
static bool decode(const decoder *work, const any_item *item) {
    scripts *host = work->host;
    const table_context *context = work->context;
    instar_value value;
    if (any_tag_of(item) == ANY_TABLE) {
        return decode_table(work, item);
    }
    bool may_stand_in = context->shows_absent && kind_family_of(any_kind(item)) == FAMILY_REFERENCE;
    uint32_t absent = may_stand_in ? any_placeholder(host->engine, item) : NO_INDEX;
    if (absent != NO_INDEX) {
        stand_in_push(host, work->lua, absent, any_kind(item));
        return true;
    }
    if (!any_open(host->engine, item, &value, work->why)) {
        return false;
    }
    if (value.kind != INSTAR_VALUE) {
        return marshal_push(host, work->lua, &value, work->why);
    }
    bool is_bound = context->field && bound_sequences_has(&host->loans->bound, context->component,
                                                          context->field, value.as.sequence);
    sequence_push(host, work->lua, value.as.sequence, is_bound);
    return true;
}

bool table_push(scripts *host, lua_State *lua, const any_item *item, table_context *context,
                reason *why) {
    int top = lua_gettop(lua);
    luaL_checkstack(lua, LUA_MINSTACK, "reading a table field");
    charge(host, lua, item);
    if (!decode(&(decoder){host, lua, context, why}, item)) {
        lua_settop(lua, top);
        return false;
    }
    return true;
}
