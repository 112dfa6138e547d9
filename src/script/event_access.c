#include "script/event_access.h"

#include "core/field.h"
#include "script/constructed.h"
#include "script/input_access.h"
#include "script/library/native.h"
#include "script/marshal.h"
#include "script/modules.h"
#include "script/proxy.h"
#include "sim/sim.h"

#define PAYLOAD_METATABLES "EventPayloads"

enum {
    STEPS_TO_SEND = 16,
    UPVALUE_EVENT = 2,
};

/* A payload's `__index`: a field that is nil has no entry, and any other key is a mistake. */
static int read_absent(lua_State *lua) {
    const scripts *host = scripts_enter(lua);
    size_t id = (size_t)lua_tointeger(lua, lua_upvalueindex(UPVALUE_EVENT));
    const schema *layout = sim_of(host->engine)->events.types.items[id - 1].layout;
    instar_text key = marshal_text(lua, 2);
    reason why;
    if (key.data && !field_find(&layout->info, key, &why)) {
        vm_raise(lua, "%s", why.text);
    }
    return 0;
}

static void push_payload_metatable(scripts *host, lua_State *lua, instar_event event) {
    luaL_getmetatable(lua, PAYLOAD_METATABLES);
    lua_rawgeti(lua, -1, (int)numbered_id_number(event.id));
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushlightuserdata(lua, host);
        lua_pushinteger(lua, numbered_id_number(event.id));
        lua_pushcclosure(lua, read_absent, 2);
        lua_setfield(lua, -2, "__index");
        lua_pushliteral(lua, "The metatable is locked");
        lua_setfield(lua, -2, "__metatable");
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, (int)numbered_id_number(event.id));
    }
    lua_remove(lua, -2);
}

void event_push_payload(scripts *host, lua_State *lua, const instar_message *message) {
    const instar_schema_info *info = message->schema;
    lua_createtable(lua, 0, (int)info->field_count);
    for (size_t i = 0; i < info->field_count; i++) {
        constructed_push_field(host, lua, &info->fields[i], message->data);
        lua_setfield(lua, -2, info->fields[i].name);
    }
    push_payload_metatable(host, lua, message->event);
    lua_setmetatable(lua, -2);
}

/* Of several wrong keys the first by name is blamed, so that the message is the same on every run.
 */
static void check_keys(lua_State *lua, const instar_schema_info *info, int given) {
    instar_text wrong = {0};
    for (lua_pushnil(lua); lua_next(lua, given); lua_pop(lua, 1)) {
        instar_text key = marshal_text(lua, -2);
        if (!key.data) {
            vm_raise(lua, "cannot send \"%s\": its values go by name, as in { %s = ... }",
                     info->name, info->field_count > 0 ? info->fields[0].name : "field");
        }
        if (!field_find(info, key, NULL) && (!wrong.data || strcmp(key.data, wrong.data) < 0)) {
            wrong = key;
        }
    }
    reason why;
    if (wrong.data && !field_find(info, wrong, &why)) {
        vm_raise(lua, "cannot send \"%s\": %s", info->name, why.text);
    }
}

/* A row that is too large for `small` is left on the stack. */
static const char *read_payload(scripts *host, lua_State *lua, const schema *layout, int index,
                                small_payload *small) {
    const instar_schema_info *info = &layout->info;
    if (lua_isnil(lua, index)) {
        return info->defaults;
    }
    if (!lua_istable(lua, index)) {
        vm_raise(lua, "cannot send \"%s\": its values must be a table, got %s", info->name,
                 marshal_type_name(host, lua, index));
    }
    vm_push_contents(lua, index);
    int given = lua_gettop(lua);
    check_keys(lua, info, given);
    char *row = info->size <= sizeof *small ? memcpy(small, info->defaults, info->size)
                                            : constructed_push_row(host, lua, layout);
    for (size_t i = 0; i < info->field_count; i++) {
        lua_pushstring(lua, info->fields[i].name);
        lua_rawget(lua, given);
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
        } else {
            constructed_pop_field(host, lua, layout, &info->fields[i], row);
        }
    }
    return row;
}

/* Only an overrun is worth a call into the VM. */
static void charge_sending(const scripts *host, lua_State *lua) {
    double left = scripts_steps_left(host, lua) - STEPS_TO_SEND;
    if (left >= 0) {
        scripts_reset_budget(host, lua, left);
    } else {
        native_charge(lua, STEPS_TO_SEND);
    }
}

/* The event's name is the first argument, and its values the last. */
static int deliver(scripts *host, lua_State *lua, const instar_object *target, uint32_t recipient) {
    const char *name = lua_tostring(lua, 1);
    instar_event event = instar_event_find(host->engine, name);
    if (event.id == 0) {
        vm_raise(lua, "cannot send \"%s\": no script defines it any more", name);
    }
    const schema *layout = event_resolve(host->engine, event, "send an event")->layout;
    small_payload small;
    const char *row = read_payload(host, lua, layout, lua_gettop(lua), &small);
    charge_sending(host, lua);
    host->lua = lua;
    return event_deliver(host->engine, event, target, row, recipient)
               ? 0
               : scripts_raise_last_error(host, lua);
}

/* send(name, object, values) */
static int send(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "send");
    instar_object target = {proxy_test(lua, 2)};
    if (handle_tag(target.id) != TAG_OBJECT) {
        vm_raise(lua, "cannot send \"%s\": send expects an object, got %s; %s",
                 lua_tostring(lua, 1), marshal_type_name(host, lua, 2),
                 target.id != 0 ? "pass its gameObject" : "broadcast sends to everyone");
    }
    return deliver(host, lua, &target, 0);
}

/* broadcast(name, values) */
static int broadcast(lua_State *lua) {
    return deliver(scripts_enter_scene(lua, "broadcast"), lua, NULL, 0);
}

/* sendTo(name, player, values) */
static int send_to(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "sendTo");
    if (lua_isnil(lua, 2)) {
        vm_raise(lua, "sendTo: a player is a number, got nil");
    }
    return deliver(host, lua, NULL, input_check_player(host, lua, 2, "sendTo"));
}

/* isNative(name): whether C defines such an event. */
static int is_native(lua_State *lua) {
    instar_engine *engine = scripts_enter(lua)->engine;
    instar_event event = instar_event_find(engine, lua_tostring(lua, 1));
    const event_type *type = event.id != 0 ? event_resolve(engine, event, "find an event") : NULL;
    lua_pushboolean(lua, type && type->layout->origin != SCHEMA_FROM_SCRIPT);
    return 1;
}

void provide_events(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {{"send", send},
                                         {"broadcast", broadcast},
                                         {"sendTo", send_to},
                                         {"isNative", is_native},
                                         {NULL, NULL}};
    scripts_provide(host, lua, "native.events", functions);
    luaL_newmetatable(lua, PAYLOAD_METATABLES);
}
