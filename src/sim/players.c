/* Joining and leaving follow from the input, so they are the same with a network, without one, and
 * in a replay. */
#include "sim/players.h"

#include "base/hash.h"
#include "sim/sim.h"

static void announce_changes(instar_engine *engine, double seconds, void *user) {
    (void)seconds;
    player_table *players = user;
    const input_table *input = &sim_of(engine)->input;
    static const player_set nobody = {{0}};
    if (players->role.is_client ||
        (input->player_count == 0 && memcmp(&players->joined, &nobody, sizeof nobody) == 0)) {
        return;
    }
    for (uint32_t player = 1; player <= INSTAR_MAX_PLAYERS; player++) {
        bool is_present = player <= input->player_count && input->current[player - 1].is_present;
        if (is_present != player_set_has(&players->joined, player)) {
            player_set_flip(&players->joined, player);
            const instar_event_value value = {"player", 0, instar_value_unsigned(player)};
            const char *name = is_present ? INSTAR_PLAYER_JOINED : INSTAR_PLAYER_LEFT;
            instar_event_broadcast(engine, instar_event_find(engine, name), &value, 1);
        }
    }
}

/* Without the zeroes at its end, so that nobody is no state at all. */
static size_t saved_size(const player_set *set) {
    size_t size = sizeof set->bits;
    while (size > 0 && set->bits[size - 1] == 0) {
        size--;
    }
    return size;
}

static size_t save(instar_engine *engine, void *bytes, size_t capacity, void *user) {
    (void)engine;
    const player_set *joined = &((const player_table *)user)->joined;
    size_t size = saved_size(joined);
    if (size > 0 && size <= capacity) {
        memcpy(bytes, joined, size);
    }
    return size;
}

static instar_error prepare_restore(instar_engine *engine, const void *bytes, size_t size,
                                    void *user) {
    (void)engine, (void)bytes, (void)user;
    return size <= sizeof(player_set) ? INSTAR_OK : INSTAR_ERROR_VALUE;
}

static void restore(instar_engine *engine, const void *bytes, size_t size, void *user) {
    (void)engine;
    player_set *joined = &((player_table *)user)->joined;
    *joined = (player_set){{0}};
    if (size > 0) {
        memcpy(joined, bytes, size);
    }
}

static uint64_t checksum(const instar_engine *engine, void *user) {
    (void)engine;
    const player_set *joined = &((const player_table *)user)->joined;
    return saved_size(joined) > 0 ? hash_bytes(joined, sizeof *joined, 0) : 0;
}

static void destroy(instar_engine *engine, void *state) {
    player_table *players = state;
    if (players->role.destroy) {
        players->role.destroy(players->role.user);
    }
    ARRAY_FREE(&engine->allocator, &players->left_behind);
    memory_free(&engine->allocator, players);
    engine->modules[MODULE_NET] = (engine_module){0};
}

static bool define_event(instar_engine *engine, const char *name, const char *description) {
    const instar_field_desc player = {
        .name = "player", .kind = INSTAR_U16, .description = "The player's number, from 1."};
    const instar_event_desc desc = {
        .name = name, .fields = &player, .field_count = 1, .description = description};
    return instar_event_register(engine, &desc).id != 0;
}

bool players_attach(instar_engine *engine) {
    player_table *players = memory_allocate_zeroed(&engine->allocator, 1, sizeof *players);
    if (!players) {
        return engine_out_of_memory(engine, "create an engine");
    }
    engine->modules[MODULE_NET] = (engine_module){players, destroy};
    const instar_system_desc system = {
        .name = "instar.players",
        .order = INT32_MIN,
        .run = announce_changes,
        .save = save,
        .prepare_restore = prepare_restore,
        .restore = restore,
        .checksum = checksum,
        .user = players,
    };
    return system_add_built_in(engine, &system) &&
           define_event(engine, INSTAR_PLAYER_JOINED, "A player has begun to give input.") &&
           define_event(engine, INSTAR_PLAYER_LEFT, "A player has gone.");
}

bool instar_net_is_server(const instar_engine *engine) {
    return engine && !engine_is_client(engine);
}

uint32_t instar_net_local_player(const instar_engine *engine) {
    if (!engine) {
        return 0;
    }
    const network_role *role = &players_of(engine)->role;
    return role->user ? role->local_player : 1;
}

bool instar_net_has_player(const instar_engine *engine, uint32_t player) {
    if (!engine || player < 1 || player > INSTAR_MAX_PLAYERS) {
        return false;
    }
    const player_table *players = players_of(engine);
    return player_set_has(players->role.is_client ? &players->role.roster : &players->joined,
                          player);
}

uint32_t instar_net_sender(const instar_engine *engine) {
    return engine ? players_of(engine)->sender : 0;
}
