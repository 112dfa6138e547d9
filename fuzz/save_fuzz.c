/* Any bytes either load or leave the world as it was. What loads can be played, saved, loaded again
 * to the same checksum, and destroyed. */
#include "block_target.h"

/* One type of the seeds migrates, one is taken as it is, and the others stay dormant. */
static void register_types(instar_engine *engine) {
    static const instar_enum_member moods[] = {{.name = "angry"}, {.name = "sad", .was = "calm"}};
    const instar_field_desc fields[] = {
        {.name = "points", .kind = INSTAR_U8, .flags = INSTAR_FIELD_CONVERT},
        {.name = "mood", .kind = INSTAR_ENUM, .members = moods, .member_count = COUNT_OF(moods)},
        {.name = "partner", .kind = INSTAR_COMPONENT},
        {.name = "bag", .kind = INSTAR_ANY},
    };
    const instar_schema_desc unit = {.name = "busy.unit",
                                     .fields = fields,
                                     .field_count = COUNT_OF(fields),
                                     .requirements = (const char *const[]){INSTAR_SHAPE},
                                     .requirement_count = 1};
    instar_type types[] = {
        instar_engine_register_component_schema(engine, &unit),
        instar_engine_register_component_schema(engine, &(instar_schema_desc){.name = "busy.tag"}),
    };
    require(instar_engine_group_types(engine, types, COUNT_OF(types)));
}

static bool is_out_of_memory(const instar_engine *engine) {
    return instar_last_error_code(engine) == INSTAR_ERROR_OUT_OF_MEMORY;
}

static void use_world(instar_engine *engine) {
    uint64_t loaded = instar_engine_checksum(engine);
    size_t size = 0;
    void *bytes = instar_game_save_bytes(engine, &size);
    require((bytes && instar_game_load_bytes(engine, "saved", bytes, size)) ||
            is_out_of_memory(engine));
    require(instar_engine_checksum(engine) == loaded);
    instar_free(engine, bytes);
    require(instar_engine_step(engine) && instar_engine_advance(engine, 0.02));
    instar_particles_read(engine, &(instar_particles){0});
    instar_scene scene = instar_scene_next(engine, (instar_scene){0});
    instar_free(engine, instar_scene_save_text(engine, scene, NULL));
    instar_object_create(engine, scene, "new");
    instar_scene_destroy(engine, scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = instar_engine_create(&quiet_engine);
    register_types(engine);
    instar_object_create(engine, instar_scene_create(engine, "main"), "kept");
    uint64_t before = instar_engine_checksum(engine);
    uint8_t *bytes = resealed(data, size);
    if (instar_game_load_bytes(engine, "input", bytes, size)) {
        use_world(engine);
    } else {
        require(instar_engine_checksum(engine) == before);
    }
    free(bytes);
    instar_engine_destroy(engine);
    return 0;
}
