/* Assembles an engine from its layers. Optional ones attach themselves when they are first used. */
#include "core/engine.h"
#include "builtin/builtin.h"
#include "files/scene_options.h"
#include "files/scene_requests.h"
#include "sim/players.h"
#include "sim/sim.h"

const char *instar_version(void) {
    return INSTAR_VERSION;
}

instar_engine *instar_engine_create(const instar_engine_desc *desc) {
    static const instar_engine_desc defaults = {0};
    desc = desc ? desc : &defaults;
    instar_engine *engine = engine_create_core(desc);
    if (engine &&
        !(ENGINE_CHECK_DESC(engine, desc, "create an engine") && sim_attach(engine, desc) &&
          value_types_register(engine) && transform_register(engine) && shape_register(engine) &&
          space_attach(engine) && particle_emitter_register(engine) && networked_register(engine) &&
          players_attach(engine) && scene_requests_attach(engine) &&
          scene_options_attach(engine))) {
        engine_destroy_core(engine);
        return NULL;
    }
    return engine;
}

void instar_engine_destroy(instar_engine *engine) {
    if (engine_check_no_callback(engine, "destroy the engine")) {
        engine_destroy_core(engine);
    }
}
