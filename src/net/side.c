#include "net/side.h"

#include "core/loans.h"
#include "sim/players.h"
#include "sim/sim.h"

#include <math.h>

bool side_check(instar_engine *engine, const instar_transport *transport, const char *action) {
    if (!engine_check_idle(engine, action) || !ENGINE_CHECK_DESC(engine, transport, action)) {
        return false;
    }
    if (!transport_is_complete(transport)) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                           "cannot %s: its transport needs `receive`, `send` and `disconnect`",
                           action);
    }
    const network_role *role = &players_of(engine)->role;
    return !role->user ||
           engine_fail(engine, INSTAR_ERROR_REFUSED, "cannot %s: the engine has a %s already",
                       action, role->is_client ? "client" : "server");
}

bool side_check_number(instar_engine *engine, double number, const char *name, const char *action) {
    return (isfinite(number) && number >= 0) ||
           engine_fail(engine, INSTAR_ERROR_ARGUMENT,
                       "cannot %s: `%s` has to be finite and not negative", action, name);
}

void *side_allocate(instar_engine *engine, size_t size, const char *action) {
    void *block = memory_allocate_zeroed(&engine->allocator, 1, size);
    if (!block) {
        engine_out_of_memory(engine, action);
    }
    return block;
}

bool side_begin_update(instar_engine *engine, const instar_transport *transport, double seconds,
                       const char *action) {
    if (!engine_check_idle(engine, action) ||
        !side_check_number(engine, seconds, "seconds", action)) {
        return false;
    }
    transport_begin(transport, seconds);
    return true;
}

void side_settle(instar_engine *engine) {
    loans_recall(engine);
    storage_close_loops(engine);
}

void side_detach(instar_engine *engine, const instar_transport *transport) {
    players_of(engine)->role = (network_role){0};
    frames_listen(engine, LISTENER_NET, (frame_listener){0});
    transport_flush(transport);
    transport_destroy(transport);
}
