/* `Input`, and `Host.input`, through which a test script plays. */
#include "script/input_access.h"

#include "script/marshal.h"
#include "script/modules.h"
#include "sim/sim.h"

#include <math.h>

uint32_t input_check_player(scripts *host, lua_State *lua, int index, const char *function) {
    if (lua_isnoneornil(lua, index)) {
        return 1;
    }
    if (lua_type(lua, index) != LUA_TNUMBER) {
        vm_raise(lua, "%s: a player is a number, got %s", function,
                 marshal_type_name(host, lua, index));
    }
    double player = lua_tonumber(lua, index);
    if (!(player >= 1 && player <= INSTAR_MAX_PLAYERS && player == floor(player))) {
        vm_raise(lua, "%s: a player is a whole number from 1 to %d", function, INSTAR_MAX_PLAYERS);
    }
    return (uint32_t)player;
}

static uint32_t check_name(scripts *host, lua_State *lua, int index, input_kind kind,
                           const char *function) {
    instar_text name = marshal_text(lua, index);
    if (!name.data) {
        vm_raise(lua, "%s expects a name, got %s", function, marshal_type_name(host, lua, index));
    }
    if (strlen(name.data) < name.length) {
        vm_raise(lua, "%s: the name holds a zero byte", function);
    }
    uint32_t found = 0;
    reason why;
    if (!input_names_find(&sim_of(host->engine)->input.names, kind, name.data, &found, &why)) {
        vm_raise(lua, "%s: %s", function, why.text);
    }
    return found;
}

/* Takes the arguments (name, player). */
static const instar_input_command *check_read(lua_State *lua, input_kind kind, uint32_t *index,
                                              const char *function) {
    scripts *host = scripts_enter_scene(lua, function);
    *index = check_name(host, lua, 1, kind, function);
    return &sim_of(host->engine)->input.current[input_check_player(host, lua, 2, function) - 1];
}

static int push_bit(lua_State *lua, uint64_t bits, uint32_t index) {
    lua_pushboolean(lua, (int)(bits >> index & 1));
    return 1;
}

static int held(lua_State *lua) {
    uint32_t index = 0;
    uint64_t bits = check_read(lua, INPUT_BUTTON, &index, "Input.held")->held;
    return push_bit(lua, bits, index);
}

static int pressed(lua_State *lua) {
    uint32_t index = 0;
    uint64_t bits = check_read(lua, INPUT_BUTTON, &index, "Input.pressed")->pressed;
    return push_bit(lua, bits, index);
}

static int released(lua_State *lua) {
    uint32_t index = 0;
    uint64_t bits = check_read(lua, INPUT_BUTTON, &index, "Input.released")->released;
    return push_bit(lua, bits, index);
}

static int axis(lua_State *lua) {
    uint32_t index = 0;
    const instar_input_command *command = check_read(lua, INPUT_AXIS, &index, "Input.axis");
    lua_pushnumber(lua, command->axes[index]);
    return 1;
}

static int is_present(lua_State *lua) {
    scripts *host = scripts_enter_scene(lua, "Input.isPresent");
    uint32_t player = input_check_player(host, lua, 1, "Input.isPresent");
    lua_pushboolean(lua, instar_input_get_command(host->engine, player).is_present);
    return 1;
}

static int players(lua_State *lua) {
    const input_table *input = &sim_of(scripts_enter_scene(lua, "Input.players")->engine)->input;
    int position = 0;
    lua_newtable(lua);
    for (uint32_t player = 1; player <= input->player_count; player++) {
        if (input->current[player - 1].is_present) {
            lua_pushnumber(lua, player);
            lua_rawseti(lua, -2, ++position);
        }
    }
    return 1;
}

void provide_input(scripts *host, lua_State *lua) {
    static const luaL_Reg functions[] = {
        {"held", held}, {"pressed", pressed},      {"released", released},
        {"axis", axis}, {"isPresent", is_present}, {"players", players},
        {NULL, NULL},
    };
    scripts_provide(host, lua, "native.input", functions);
}

/* The key and the value are on top of the stack. */
static void check_entry(scripts *host, lua_State *lua) {
    bool is_axis = lua_type(lua, -1) == LUA_TNUMBER;
    if (is_axis ? !isfinite(lua_tonumber(lua, -1)) : !lua_isboolean(lua, -1)) {
        vm_raise(lua, "Host.input: a button takes a boolean and an axis a finite number, got %s",
                 marshal_type_name(host, lua, lua_gettop(lua)));
    }
    check_name(host, lua, lua_gettop(lua) - 1, is_axis ? INPUT_AXIS : INPUT_BUTTON, "Host.input");
}

bool input_report_table(scripts *host, lua_State *lua, int index, uint32_t player) {
    if (!lua_istable(lua, index)) {
        vm_raise(lua, "Host.input expects a table such as { fire = true }, or nil, got %s",
                 marshal_type_name(host, lua, index));
    }
    vm_push_contents(lua, index);
    int entries = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) {
        check_entry(host, lua);
    }
    for (lua_pushnil(lua); lua_next(lua, entries); lua_pop(lua, 1)) {
        const char *name = lua_tostring(lua, -2);
        if (!(lua_isboolean(lua, -1)
                  ? instar_input_set_button(host->engine, player, name, lua_toboolean(lua, -1))
                  : instar_input_set_axis(host->engine, player, name, lua_tonumber(lua, -1)))) {
            return false;
        }
    }
    return true;
}
