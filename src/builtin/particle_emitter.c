/* Registers the component and its system. */
#include "builtin/builtin.h"
#include "builtin/particles.h"
#include "sim/sim.h"

#include <instar/builtin.h>

enum {
    FULL_TURN = 360,
    LONGEST_SECONDS = 3600,
    LARGEST_RATE = 1000000000,
};

static instar_type register_schema(instar_engine *engine, instar_sequence unit_size) {
    const instar_value zero = instar_value_number(0);
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(instar_particle_emitter, enabled), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_bool(true),
         .description = "Whether it emits at `rate`. Bursts fire either way."},
        {INSTAR_FIELD(instar_particle_emitter, rate), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_number(10), .min = zero,
         .max = instar_value_number(LARGEST_RATE),
         .description = "How many particles it emits in a second."},
        {INSTAR_FIELD(instar_particle_emitter, lifetime), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_number(1), .min = zero,
         .max = instar_value_number(LONGEST_SECONDS),
         .description = "How many seconds a new particle lives."},
        {INSTAR_FIELD(instar_particle_emitter, speed), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_number(1),
         .description = "How far a new particle moves in a second, along the object's y axis."},
        {INSTAR_FIELD(instar_particle_emitter, spread), .flags = INSTAR_FIELD_REPLICATED,
         .min = zero, .max = instar_value_number(FULL_TURN),
         .description = "The whole angle of the cone, in degrees. 360 is every direction."},
        {INSTAR_FIELD(instar_particle_emitter, flat), .flags = INSTAR_FIELD_REPLICATED,
         .description = "Keeps directions in the object's x-y plane, for a 2D game."},
        {INSTAR_FIELD(instar_particle_emitter, acceleration), .flags = INSTAR_FIELD_REPLICATED,
         .description = "What pulls on the particles in the world, such as gravity."},
        {INSTAR_FIELD(instar_particle_emitter, bursts),
         .description = "How many bursts are still to fire. Add one to fire one."},
        {INSTAR_FIELD(instar_particle_emitter, burstSize), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_number(10), .max = instar_value_number(INSTAR_MAX_PARTICLES),
         .description = "How many particles a burst has."},
        {INSTAR_FIELD(instar_particle_emitter, burstInterval), .flags = INSTAR_FIELD_REPLICATED,
         .min = zero, .max = instar_value_number(LONGEST_SECONDS),
         .description = "The least time between two bursts, in seconds."},
        {INSTAR_FIELD(instar_particle_emitter, color), .flags = INSTAR_FIELD_REPLICATED,
         .value_type = INSTAR_COLOR_SEQUENCE, .description = "A particle's colour over its life."},
        {INSTAR_FIELD(instar_particle_emitter, size), .flags = INSTAR_FIELD_REPLICATED,
         .value_type = INSTAR_NUMBER_SEQUENCE, .default_value = instar_value_sequence(unit_size),
         .description = "A particle's size over its life."},
        {INSTAR_FIELD(instar_particle_emitter, transparency), .flags = INSTAR_FIELD_REPLICATED,
         .value_type = INSTAR_NUMBER_SEQUENCE,
         .description = "From 0, solid, to 1, invisible, over a particle's life."},
        {INSTAR_FIELD(instar_particle_emitter, squash), .flags = INSTAR_FIELD_REPLICATED,
         .value_type = INSTAR_NUMBER_SEQUENCE,
         .description = "Above 0 a particle is taller and thinner, below 0 wider and flatter."},
    };
    const instar_schema_desc desc = {
        .name = INSTAR_PARTICLE_EMITTER,
        .description = "Emits particles from the object, for a host to draw.",
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = sizeof(instar_particle_emitter),
        .align = _Alignof(instar_particle_emitter),
        .requirements = (const char *const[]){INSTAR_TRANSFORM},
        .requirement_count = 1,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

static void destroy_system(instar_engine *engine, void *state) {
    const instar_allocator *allocator = &engine->allocator;
    particle_system *system = state;
    for (size_t slot = 0; slot < system->swarms.count; slot++) {
        ARRAY_FREE(allocator, &system->swarms.items[slot].particles);
    }
    ARRAY_FREE(allocator, &system->swarms);
    ARRAY_FREE(allocator, &system->positions);
    ARRAY_FREE(allocator, &system->colors);
    ARRAY_FREE(allocator, &system->sizes);
    ARRAY_FREE(allocator, &system->batches);
    memory_free(allocator, system);
}

bool particle_emitter_register(instar_engine *engine) {
    static const instar_keypoint one[] = {{.time = 0, .value = {1}}, {.time = 1, .value = {1}}};
    instar_sequence size = instar_sequence_make(engine, INSTAR_NUMBER_SEQUENCE, one, COUNT_OF(one));
    instar_type type = size.id != 0 ? register_schema(engine, size) : (instar_type){0};
    if (type.id == 0) {
        return false;
    }
    particle_system *system = memory_allocate_zeroed(&engine->allocator, 1, sizeof *system);
    if (!system) {
        return engine_out_of_memory(engine, "create an engine");
    }
    system->emitters = registry_lookup(&engine->types, type);
    system->transforms =
        registry_find(&engine->types, instar_value_string(INSTAR_TRANSFORM).as.text);
    engine->modules[MODULE_PARTICLES] = (engine_module){system, destroy_system};
    const instar_system_desc desc = {
        .name = "instar.particles",
        .phase = INSTAR_PHASE_FIXED_UPDATE,
        .order = INSTAR_PARTICLE_ORDER,
        .run = particles_run,
        .save = particles_save,
        .prepare_restore = particles_prepare_restore,
        .restore = particles_restore,
        .checksum = particles_checksum,
        .user = system,
    };
    return system_add_built_in(engine, &desc);
}
