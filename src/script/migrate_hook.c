/* A script's `migrate(new, old, oldVersion)`. Both instances are plain tables. */
#include "script/definitions.h"

#include "core/field.h"
#include "core/kind.h"
#include "core/references.h"
#include "script/marshal.h"
#include "script/table_marshal.h"

typedef bool field_getter(const instar_migration *migration, const char *field, size_t element,
                          instar_value *value);

static void push_element(scripts *host, lua_State *lua, const instar_migration *migration,
                         field_getter *get, const instar_field_info *field, size_t element) {
    instar_value value = {0};
    reason why;
    get(migration, field->name, element, &value);
    if (kind_family_of(value.kind) == FAMILY_REFERENCE &&
        placeholder_of(host->engine, value.as.object.id)) {
        stand_in_push(host, lua, handle_index(value.as.object.id), value.kind);
        return;
    }
    bool is_pushed =
        value.kind == INSTAR_ANY
            ? table_push(host, lua, value.as.any, &(table_context){.shows_absent = true}, &why)
            : marshal_push(host, lua, &value, &why);
    if (!is_pushed) {
        vm_raise(lua, "%s: %s", field->name, why.text);
    }
}

static void push_instance(scripts *host, lua_State *lua, const instar_migration *migration,
                          const instar_schema_info *info, field_getter *get) {
    lua_createtable(lua, 0, (int)info->field_count);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        if (field->count == 0) {
            push_element(host, lua, migration, get, field, 0);
        } else {
            lua_createtable(lua, (int)field->count, 0);
        }
        for (size_t element = 0; element < field->count; element++) {
            push_element(host, lua, migration, get, field, element);
            lua_rawseti(lua, -2, (int)element + 1);
        }
        lua_setfield(lua, -2, field->name);
    }
}

static instar_value read_element(scripts *host, lua_State *lua, int index,
                                 const instar_field_info *field) {
    instar_value value;
    reason why;
    if (!marshal_read_field(host, lua, index, field, &value, &why)) {
        vm_raise(lua, "%s: %s", field->name, why.text);
    }
    return value;
}

/* Pops the value. One that the script left alone is not written, so that a reference whose target
 * does not fit, which reads as nil, is kept. */
static void write_back(scripts *host, lua_State *lua, instar_migration *migration,
                       const instar_field_info *field, size_t element) {
    push_element(host, lua, migration, instar_migration_get, field, element);
    if (!lua_rawequal(lua, -1, -2)) {
        instar_value value = read_element(host, lua, -2, field);
        /* Equal tables are stored once. */
        if (field->kind != INSTAR_ANY ||
            value.as.any != read_element(host, lua, -1, field).as.any) {
            instar_migration_set(migration, field->name, element, value);
        }
    }
    lua_pop(lua, 2);
}

static void write_back_all(scripts *host, lua_State *lua, instar_migration *migration, int table) {
    const instar_schema_info *info = instar_migration_new_schema(migration);
    reason why;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        instar_text name = marshal_text(lua, -2);
        if (!field_find(info, name.data ? name : (instar_text){"", 0}, &why)) {
            vm_raise(lua, "%s", why.text);
        }
    }
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        lua_pushstring(lua, field->name);
        lua_rawget(lua, table);
        if (field->count == 0) {
            write_back(host, lua, migration, field, 0);
            continue;
        }
        if (!marshal_list(host, lua, -1, field, &why)) {
            vm_raise(lua, "%s: %s", field->name, why.text);
        }
        for (size_t element = 0; element < field->count; element++) {
            lua_rawgeti(lua, -1, (int)element + 1);
            write_back(host, lua, migration, field, element);
        }
        lua_pop(lua, 2);
    }
}

/* The schema may have been replaced since, and its type renamed. */
static void push_function(scripts *host, lua_State *lua, const instar_schema_info *to) {
    const schema *latest = (const schema *)to;
    while (latest->successor) {
        latest = latest->successor;
    }
    bridge_push(host, lua, BRIDGE_BY_NAME);
    lua_getfield(lua, -1, latest->info.name);
    lua_getfield(lua, -1, "migrations");
    lua_rawgeti(lua, -1, (int)to->version);
}

static void migrate_task(scripts *host, lua_State *lua, void *context) {
    instar_migration *migration = context;
    const instar_schema_info *to = instar_migration_new_schema(migration);
    push_instance(host, lua, migration, to, instar_migration_get);
    int result = lua_gettop(lua);
    push_function(host, lua, to);
    lua_pushvalue(lua, result);
    push_instance(host, lua, migration, instar_migration_old_schema(migration),
                  instar_migration_get_old);
    lua_pushnumber(lua, instar_migration_old_version(migration));
    scripts_guard_writes(host, lua);
    scripts_reset_budget(host, lua, (double)host->desc.step_budget);
    lua_call(lua, 3, 1);
    if (!lua_isnil(lua, -1) && !lua_rawequal(lua, -1, result)) {
        vm_raise(lua, "what it returns would be ignored; change the table that it gets first, or "
                      "raise an error to refuse");
    }
    vm_push_contents(lua, result);
    write_back_all(host, lua, migration, lua_gettop(lua));
}

const char *definition_migrate(instar_migration *migration, void *user) {
    scripts *host = user;
    return scripts_run(host, migrate_task, migration) ? NULL : scripts_problem(host);
}
