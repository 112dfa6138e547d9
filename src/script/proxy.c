#include "script/proxy.h"

#include "core/world_image.h"
#include "script/modules.h"

#include <instar/sim.h>

enum {
    PROXY_MARK = 1, /* the key at which a proxy's metatable says that it is one */
    SPARE_BATCH = 64,
    PIN_BATCH = 512,
    FRAMES_BETWEEN_AGING = 16,
};

void binding_push(scripts *host, lua_State *lua, uint32_t tag) {
    bridge_push(host, lua, BRIDGE_BY_TAG);
    lua_rawgeti(lua, -1, (int)tag);
    lua_remove(lua, -2);
    if (!lua_toboolean(lua, -1)) {
        lua_pop(lua, 1);
        bridge_push(host, lua, BRIDGE_BIND);
        lua_pushinteger(lua, tag);
        lua_call(lua, 1, 1);
    }
}

component_type *class_test(scripts *host, lua_State *lua, int index) {
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    bridge_push(host, lua, BRIDGE_BY_CLASS);
    lua_insert(lua, -2);
    lua_rawget(lua, -2);
    component_type *type = NULL;
    if (lua_toboolean(lua, -1)) {
        lua_getfield(lua, -1, "tag");
        type = registry_type(&host->engine->types, (uint32_t)lua_tointeger(lua, -1));
        if (!type) {
            vm_raise(lua, "the class is not registered until its script has finished loading");
        }
    }
    lua_settop(lua, top);
    return type;
}

/* The stamp that the slot has now, or NO_STAMP if there is no such slot. */
static uint32_t current_stamp(const instar_engine *engine, uint32_t tag, uint32_t slot) {
    if (tag == TAG_OBJECT) {
        return slot < engine->objects.records.count ? object_at(&engine->objects, slot)->stamp
                                                    : NO_STAMP;
    }
    const component_type *type = registry_type(&engine->types, tag);
    return type && slot < type->pool.slots.count ? type->pool.slots.items[slot].stamp : NO_STAMP;
}

static bool is_alive(const instar_engine *engine, uint64_t handle) {
    return handle_tag(handle) != TAG_FREE &&
           current_stamp(engine, handle_tag(handle), handle_index(handle)) == handle_stamp(handle);
}

/* Slot and generation fit a double exactly; the tag is the binding's. The half keeps the key out of
 * the table's array part, since a table that is part array and part hash is not compiled. */
static void push_cache_key(lua_State *lua, uint64_t handle) {
    uint64_t generation = stamp_generation(handle_stamp(handle));
    lua_pushnumber(lua, (double)(generation << 32 | handle_index(handle)) + 0.5);
}

static uint64_t *push_blank(lua_State *lua, int binding) {
    uint64_t *handle = lua_newuserdata(lua, sizeof *handle);
    *handle = 0;
    lua_getfield(lua, binding, "metatable");
    lua_setmetatable(lua, -2);
    return handle;
}

void proxy_push_new(scripts *host, lua_State *lua, uint64_t handle) {
    binding_push(host, lua, handle_tag(handle));
    int binding = lua_gettop(lua);
    lua_getfield(lua, binding, "cache");
    push_cache_key(lua, handle);
    lua_rawget(lua, -2);
    if (lua_isnil(lua, -1)) {
        *push_blank(lua, binding) = handle;
        push_cache_key(lua, handle);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, binding + 1);
    }
    lua_replace(lua, binding);
    lua_settop(lua, binding);
}

void proxy_push(scripts *host, lua_State *lua, uint64_t handle) {
    if (is_alive(host->engine, handle)) {
        proxy_push_new(host, lua, handle);
    } else {
        lua_pushnil(lua);
    }
}

static bool push_if_pinned(lua_State *lua, int pinned, uint64_t handle) {
    lua_rawgeti(lua, pinned, (int)handle_index(handle));
    const uint64_t *held = lua_touserdata(lua, -1);
    if (held && *held == handle) {
        return true;
    }
    lua_pop(lua, 1);
    return false;
}

static bool has_entry(lua_State *lua, int table, int key) {
    lua_rawgeti(lua, table, key);
    bool is_there = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return is_there;
}

void proxy_push_pinned(scripts *host, lua_State *lua, int pinned, uint64_t handle) {
    if (push_if_pinned(lua, pinned, handle)) {
        return;
    }
    /* Gaps hold false, so that the table stays an array. */
    int slot = (int)handle_index(handle);
    int first_gap = slot;
    while (first_gap > 0 && !has_entry(lua, pinned, first_gap - 1)) {
        first_gap--;
    }
    for (; first_gap < slot; first_gap++) {
        lua_pushboolean(lua, false);
        lua_rawseti(lua, pinned, first_gap);
    }
    proxy_push_new(host, lua, handle);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, pinned, slot);
}

uint64_t proxy_test(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) {
        return 0;
    }
    bool is_marked = has_entry(lua, -1, PROXY_MARK);
    lua_pop(lua, 1);
    bool is_proxy = is_marked && lua_objlen(lua, index) == sizeof(uint64_t);
    return is_proxy ? *(const uint64_t *)lua_touserdata(lua, index) : 0;
}

/* Pins the live slots that follow, as far as they are not pinned, and says how many that was. */
static uint32_t pin_ahead(scripts *host, lua_State *lua, int pinned, uint64_t after) {
    uint32_t tag = handle_tag(after);
    uint32_t count = 0;
    for (; count < PIN_BATCH; count++) {
        uint32_t slot = handle_index(after) + count + 1;
        uint64_t handle = handle_make(slot, current_stamp(host->engine, tag, slot));
        bool is_done = handle_tag(handle) != tag || push_if_pinned(lua, pinned, handle);
        if (is_done) {
            break;
        }
        proxy_push_pinned(host, lua, pinned, handle);
        lua_pop(lua, 1);
    }
    return count;
}

/* Lets compiled code take the next misses by itself. */
static void supply_spares(lua_State *lua, int binding, int pinned, int last_slot) {
    for (int slot = last_slot + 1; slot <= last_slot + SPARE_BATCH; slot++) {
        if (!has_entry(lua, pinned, slot)) {
            lua_pushboolean(lua, false);
            lua_rawseti(lua, pinned, slot);
        }
    }
    lua_getfield(lua, binding, "spares");
    lua_getfield(lua, binding, "spareCount");
    for (int count = (int)lua_tointeger(lua, -1); count < SPARE_BATCH; count++) {
        push_blank(lua, binding);
        lua_rawseti(lua, -3, count + 1);
    }
    lua_pushinteger(lua, SPARE_BATCH);
    lua_setfield(lua, binding, "spareCount");
}

/* pin(slot, stamp): what compiled code calls for a live handle that it cannot pin. A loop over many
 * new instances is served ahead, so that its misses are rare and the compiler records the path
 * without them. Misses that come one by one get spares. */
static int pin(lua_State *lua) {
    scripts *host = scripts_enter(lua);
    uint64_t handle = handle_make((uint32_t)lua_tointeger(lua, 1), (uint32_t)lua_tointeger(lua, 2));
    binding_push(host, lua, handle_tag(handle));
    int binding = lua_gettop(lua);
    int pinned = binding + 1;
    lua_getfield(lua, binding, "pinned");
    proxy_push_pinned(host, lua, pinned, handle);
    uint32_t ahead = pin_ahead(host, lua, pinned, handle);
    if (ahead < SPARE_BATCH) {
        supply_spares(lua, binding, pinned, (int)(handle_index(handle) + ahead));
    }
    lua_settop(lua, pinned + 1);
    return 1;
}

/* A handle that had been minted at the fork was alive then, or of a generation that its slot had
 * left behind. If the VM could not be entered during the restore, the present has to stand in. */
static bool has_been_minted(const instar_engine *engine, uint64_t handle) {
    uint32_t stamp = engine->storage.is_announcing
                         ? world_images_stamp_at_fork(engine, handle)
                         : current_stamp(engine, handle_tag(handle), handle_index(handle));
    uint32_t salt = engine_salt(engine);
    return stamp == handle_stamp(handle) ||
           (stamp != NO_STAMP && stamp_age(handle_stamp(handle), salt) < stamp_age(stamp, salt));
}

static void retire_in_cache(const instar_engine *engine, lua_State *lua, int cache) {
    for (lua_pushnil(lua); lua_next(lua, cache); lua_pop(lua, 1)) {
        uint64_t *handle = lua_touserdata(lua, -1);
        if (!has_been_minted(engine, *handle)) {
            /* The tag stays for messages. No slot has this index, and no live stamp this age. */
            uint32_t stamp =
                stamp_of_age(handle_tag(*handle), LAST_GENERATION, engine_salt(engine));
            *handle = handle_make(RETIRED_INDEX, stamp);
            lua_pushvalue(lua, -2);
            lua_pushnil(lua);
            lua_rawset(lua, cache);
        }
    }
}

void proxies_retire_abandoned(scripts *host, lua_State *lua) {
    bridge_push(host, lua, BRIDGE_BY_TAG);
    int by_tag = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, by_tag); lua_settop(lua, by_tag + 1)) {
        if (lua_istable(lua, -1) &&
            !world_images_share_tag(host->engine, (uint32_t)lua_tointeger(lua, -2))) {
            lua_getfield(lua, -1, "cache");
            retire_in_cache(host->engine, lua, lua_gettop(lua));
        }
    }
    lua_pop(lua, 1);
}

/* Returns whether there may be more pins after these. */
static bool unpin_batch(lua_State *lua, int pinned, int first) {
    for (int slot = first; slot < first + PIN_BATCH; slot++) {
        if (!has_entry(lua, pinned, slot)) {
            return false;
        }
        lua_pushboolean(lua, false);
        lua_rawseti(lua, pinned, slot);
    }
    return true;
}

void proxies_age(scripts *host, lua_State *lua) {
    uint64_t frame = instar_engine_time(host->engine).frame;
    if (frame - host->aged_at_frame < FRAMES_BETWEEN_AGING) {
        return;
    }
    host->aged_at_frame = frame;
    int top = lua_gettop(lua);
    bridge_push(host, lua, BRIDGE_BY_TAG);
    lua_rawgeti(lua, -1, host->aging_tag != TAG_FREE ? (int)host->aging_tag : TAG_OBJECT);
    bool has_more = lua_istable(lua, -1);
    if (has_more) {
        lua_getfield(lua, -1, "pinned");
        has_more = unpin_batch(lua, lua_gettop(lua), (int)host->aging_slot);
    }
    host->aging_slot = has_more ? host->aging_slot + PIN_BATCH : 0;
    if (!has_more) {
        host->aging_tag = (host->aging_tag + 1) % ((uint32_t)host->engine->types.by_tag.count + 1);
    }
    lua_settop(lua, top);
}

void provide_proxies(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {{"pin", pin}, {NULL, NULL}};
    scripts_provide(host, lua, "native.proxies", functions);
    lua_pushinteger(lua, PROXY_MARK);
    lua_setfield(lua, -2, "MARK");
    lua_pushinteger(lua, SPARE_BATCH);
    lua_setfield(lua, -2, "SPARE_BATCH");
}
