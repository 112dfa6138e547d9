#include "script/table_loans.h"

#include "base/hash.h"
#include "core/component_access.h"
#include "core/field.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/table_marshal.h"

enum {
    /* A mistake that is made in every frame should not bury the log. */
    FAILURES_LOGGED = 16,
};

static int table_key(size_t position) {
    return (int)position * 2 + 1;
}

static int unseen_key(size_t position) {
    return (int)position * 2 + 2;
}

static uint64_t hash_place(instar_component component, size_t offset) {
    return hash_combine(component.id, offset);
}

/* The position of the loan, void or not, or NO_INDEX. */
static uint32_t find(const table_loans *loans, instar_component component, size_t offset) {
    hash_probe probe = hash_index_probe(&loans->by_place, hash_place(component, offset));
    for (uint32_t found; (found = hash_index_next(&loans->by_place, &probe)) != 0;) {
        const loan *lent = &loans->open.items[found - 1];
        if (lent->component.id == component.id && lent->offset == offset) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

static instar_any stored_at(component_place place, size_t offset) {
    instar_any stored;
    memcpy(&stored, rows_at(&place.type->pool.rows, place.row) + offset, sizeof stored);
    return stored;
}

/* The row is NO_INDEX if the component is gone. */
static component_place place_of(const loan *lent) {
    return (component_place){lent->type, pool_row_of_handle(&lent->type->pool, lent->component)};
}

/* Voids the loan if its table no longer stands for the field. */
static bool holds(const instar_engine *engine, loan *lent) {
    component_place place = place_of(lent);
    if (place.row == NO_INDEX || lent->revision != place.type->revision ||
        lent->restore_count != engine->restore_count ||
        lent->stored.id != stored_at(place, lent->offset).id) {
        lent->field = NULL;
    }
    return lent->field != NULL;
}

/* Pushes the loan's unseen entries and then its table, and encodes that. */
static bool encode_loan(scripts *host, lua_State *lua, size_t position, const any_item **item,
                        reason *why) {
    const loan *lent = &host->loans->open.items[position];
    lua_rawgeti(lua, LUA_REGISTRYINDEX, host->loans->tables);
    lua_rawgeti(lua, -1, unseen_key(position));
    lua_rawgeti(lua, -2, table_key(position));
    table_context context = {
        .component = lent->component, .field = lent->field->name, .unseen = lua_gettop(lua) - 1};
    bool is_encoded = table_encode(host, lua, -1, lent->field->name, &context, item, why);
    lua_pop(lua, 3);
    return is_encoded;
}

static bool write_loan(scripts *host, lua_State *lua, size_t position, reason *why) {
    instar_engine *engine = host->engine;
    loan *lent = &host->loans->open.items[position];
    instar_value value = {.kind = INSTAR_ANY};
    if (!encode_loan(host, lua, position, &value.as.any, why)) {
        return false;
    }
    if (any_equal(value.as.any, any_load(engine, lent->copied))) {
        return true;
    }
    if (!scripts_check_may_write(host, why)) {
        return false;
    }
    component_place place = place_of(lent);
    if (field_is_closed_to_scripts(place.type->schema, lent->field)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "the field is read-only");
    }
    if (!component_write(engine, place, lent->field, lent->element, &value, why)) {
        return false;
    }
    lent->stored = lent->copied = stored_at(place, lent->offset);
    return true;
}

/* A loan is reported once, however often it is written back. */
static void report_failure(table_loans *loans, loan *lent, const char *problem) {
    instar_engine *engine = loans->host->engine;
    if (lent->has_failed) {
        return;
    }
    lent->has_failed = true;
    loans->host->failure_count++;
    if (loans->failures_seen_at != engine->types.version) {
        loans->failures_seen_at = engine->types.version;
        loans->failure_count = 0;
    }
    component_place place = place_of(lent);
    if (++loans->failure_count <= FAILURES_LOGGED) {
        engine_log(engine, INSTAR_LOG_ERROR,
                   "cannot write back %s.%s on \"%s\", which keeps its last good value: %s%s",
                   type_name(place.type), lent->field->name,
                   object_label(engine, component_link(place)->owner), problem,
                   loans->failure_count < FAILURES_LOGGED
                       ? ""
                       : " (further such failures are not logged until a reload)");
    }
}

/* writeBack(position) */
static int write_back_protected(lua_State *lua) {
    scripts *host = lua_touserdata(lua, lua_upvalueindex(1));
    size_t position = (size_t)lua_tointeger(lua, 1);
    reason why;
    if (!write_loan(host, lua, position, &why)) {
        loan *lent = &host->loans->open.items[position];
        report_failure(host->loans, lent, why.text);
        if (host->is_loading) {
            lent->field = NULL; /* or the change would be written once the load is over */
        }
    }
    return 0;
}

static void write_back(table_loans *loans, lua_State *lua, size_t position) {
    loan *lent = &loans->open.items[position];
    const instar_engine *engine = loans->host->engine;
    if (loans->is_writing || engine->seal_depth > 0 || !holds(engine, lent)) {
        return;
    }
    loans->is_writing = true;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, loans->write_back);
    lua_pushinteger(lua, (lua_Integer)position);
    if (lua_pcall(lua, 1, 0, 0) != LUA_OK) {
        instar_text problem = marshal_text(lua, -1);
        report_failure(loans, lent, problem.data ? problem.data : "");
        lua_pop(lua, 1);
    }
    loans->is_writing = false;
}

/* Setting a key that exists to nil takes no memory. */
static void clear_entry(lua_State *lua, int key) {
    lua_rawgeti(lua, -1, key);
    bool exists = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    if (exists) {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, key);
    }
}

void table_loans_end(scripts *host, lua_State *lua, size_t count) {
    table_loans *loans = host->loans;
    if (loans->open.count <= count) {
        return;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, loans->tables);
    for (size_t position = count; position < loans->open.count; position++) {
        const loan *lent = &loans->open.items[position];
        write_back(loans, lua, position);
        hash_index_remove(&loans->by_place, hash_place(lent->component, lent->offset),
                          (uint32_t)position + 1);
        clear_entry(lua, table_key(position));
        clear_entry(lua, unseen_key(position));
    }
    lua_pop(lua, 1);
    loans->open.count = count;
    host->engine->borrower = count > 0 ? &loans->for_core : NULL;
}

static void write_back_component(table_loans *loans, instar_component component) {
    const type_list *types = &loans->host->engine->types.by_tag;
    const instar_schema_info *info = &types->items[handle_tag(component.id) - 1]->schema->info;
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        for (size_t j = 0; field->kind == INSTAR_ANY && j < field_element_count(field); j++) {
            uint32_t position = find(loans, component, field_element_offset(field, j));
            if (position != NO_INDEX) {
                write_back(loans, loans->host->lua, position);
            }
        }
    }
}

static void write_back_for_core(borrower *self, instar_component component) {
    table_loans *loans = (table_loans *)self;
    if (component.id != 0) {
        write_back_component(loans, component);
        return;
    }
    for (size_t position = 0; position < loans->open.count; position++) {
        write_back(loans, loans->host->lua, position);
    }
}

static void give_back_to_core(borrower *self) {
    scripts *host = ((table_loans *)self)->host;
    table_loans_end(host, host->lua, 0);
}

/* Makes a void loan for the place, unless there is one. NO_INDEX if there was no memory. */
static uint32_t find_or_add(table_loans *loans, component_type *type, instar_component component,
                            size_t offset) {
    instar_engine *engine = loans->host->engine;
    uint32_t position = find(loans, component, offset);
    if (position != NO_INDEX) {
        return position;
    }
    loan blank = {.type = type, .component = component, .offset = offset};
    if (!hash_index_reserve(&engine->allocator, &loans->by_place, loans->open.count + 1) ||
        !ARRAY_PUSH(&engine->allocator, &loans->open, blank)) {
        return NO_INDEX;
    }
    hash_index_insert(&loans->by_place, hash_place(component, offset), (uint32_t)loans->open.count);
    engine->borrower = &loans->for_core;
    return (uint32_t)loans->open.count - 1;
}

/* Leaves the table in the loan's place. The loan stays void unless all goes well. */
static bool lend(scripts *host, lua_State *lua, size_t position, loan terms, reason *why) {
    table_loans *loans = host->loans;
    int top = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, loans->tables);
    lua_pushnil(lua);
    table_context context = {
        .component = terms.component, .field = terms.field->name, .unseen = top + 2};
    bool is_lent = table_push(host, lua, any_load(host->engine, terms.stored), &context, why);
    /* Otherwise only reading the field would change it. */
    if (is_lent && context.has_left_out) {
        const any_item *copied = NULL;
        is_lent = table_encode(host, lua, -1, terms.field->name, &context, &copied, why) &&
                  any_store(host->engine, copied, &terms.copied, why);
    }
    if (is_lent) {
        lua_rawseti(lua, top + 1, table_key(position));
        lua_rawseti(lua, top + 1, unseen_key(position));
        loans->open.items[position] = terms;
    }
    lua_settop(lua, top);
    return is_lent;
}

bool table_loans_push(scripts *host, lua_State *lua, component_place place,
                      const instar_field_info *field, size_t element, reason *why) {
    table_loans *loans = host->loans;
    const instar_engine *engine = host->engine;
    instar_component component = pool_handle_at(&place.type->pool, place.row);
    size_t offset = field_element_offset(field, element);
    instar_any stored = stored_at(place, offset);
    const any_item *item = any_load(engine, stored);
    if (any_tag_of(item) != ANY_TABLE && any_tag_of(item) != ANY_VALUE) {
        return table_push(host, lua, item, &(table_context){0}, why);
    }
    uint32_t position = find_or_add(loans, place.type, component, offset);
    if (position == NO_INDEX) {
        return refuse_out_of_memory(why);
    }
    loan terms = {
        .type = place.type,
        .component = component,
        .offset = offset,
        .revision = place.type->revision,
        .restore_count = engine->restore_count,
        .field = field,
        .element = element,
        .stored = stored,
        .copied = stored,
    };
    if (!holds(engine, &loans->open.items[position]) && !lend(host, lua, position, terms, why)) {
        return false;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, loans->tables);
    lua_rawgeti(lua, -1, table_key(position));
    lua_remove(lua, -2);
    return true;
}

void table_loans_cancel(scripts *host, instar_component component, const instar_field_info *field,
                        size_t element) {
    uint32_t position = find(host->loans, component, field_element_offset(field, element));
    loan *lent = position != NO_INDEX ? &host->loans->open.items[position] : NULL;
    if (!lent || !lent->field) {
        return;
    }
    /* Encoding is what notes a `ValueType.bind`, which may not depend on an earlier write-back. */
    if (lent->revision == lent->type->revision) {
        const any_item *discarded = NULL;
        reason why;
        (void)encode_loan(host, host->lua, position, &discarded, &why);
    }
    lent->field = NULL;
}

bool table_loans_was_bound(const scripts *host, lua_State *lua, int index) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, host->loans->marked);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    bool is_marked = lua_toboolean(lua, -1);
    lua_pop(lua, 2);
    return is_marked;
}

bool table_loans_create(scripts *host) {
    host->loans = memory_allocate(&host->engine->allocator, sizeof *host->loans);
    if (!host->loans) {
        return engine_out_of_memory(host->engine, "start the script VM");
    }
    *host->loans = (table_loans){.for_core = {write_back_for_core, give_back_to_core},
                                 .host = host,
                                 .builder = {.engine = host->engine}};
    return true;
}

void table_loans_destroy(scripts *host) {
    const instar_allocator *allocator = &host->engine->allocator;
    table_loans *loans = host->loans;
    if (loans) {
        ARRAY_FREE(allocator, &loans->open);
        hash_index_free(allocator, &loans->by_place);
        any_builder_free(&loans->builder);
        bound_sequences_free(allocator, &loans->bound);
        memory_free(allocator, loans);
    }
}

/* endLoans(): between the instances of a frame's loop, which no other callback is around. */
static int end_loans(lua_State *lua) {
    table_loans_end(scripts_enter(lua), lua, 0);
    return 0;
}

/* copy(value, name): what a field would read as that was given the value; or nil and why not. */
static int copy(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    instar_value value;
    reason why;
    if (table_read(host, lua, 1, lua_tostring(lua, 2), &value, &why) &&
        marshal_push(host, lua, &value, &why)) {
        return 1;
    }
    lua_pushnil(lua);
    lua_pushstring(lua, why.text);
    return 2;
}

void provide_tables(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {{"endLoans", end_loans}, {"copy", copy}, {NULL, NULL}};
    table_loans *loans = host->loans;
    lua_newtable(lua);
    loans->tables = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushlightuserdata(lua, host);
    lua_pushcclosure(lua, write_back_protected, 1);
    loans->write_back = luaL_ref(lua, LUA_REGISTRYINDEX);

    scripts_provide(host, lua, "native.tables", functions);
    lua_pushlightuserdata(lua, &loans->open.count);
    lua_setfield(lua, -2, "loanCount");
    /* bound[table] = true is how `ValueType.bind` tells the field that holds the table. */
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    loans->marked = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_setfield(lua, -2, "bound");
}
