#include "core/engine.h"

#include "core/lifecycle.h"
#include "core/scene.h"

#include <instar/object.h>

instar_engine *engine_create_core(const instar_engine_desc *desc) {
    instar_engine *engine = memory_allocate_zeroed(&desc->allocator, 1, sizeof *engine);
    if (!engine) {
        log_write(&desc->logger, INSTAR_LOG_ERROR, "cannot create an engine: out of memory");
        return NULL;
    }
    engine->allocator = desc->allocator;
    engine->logger = desc->logger;
    engine->objects = object_table_empty(desc->seed, handle_salt_next());
    engine->types.id_base = numbered_id_base(engine_salt(engine));
    return engine;
}

void engine_destroy_core(instar_engine *engine) {
    storage_close_loops(engine);
    engine->is_closing = true;
    for (uint32_t index = 0; index < engine->objects.scenes.count; index++) {
        if (stamp_tag(engine->objects.scenes.items[index].stamp) == TAG_SCENE) {
            scene_clear(engine, index);
            scene_release(engine, index);
        }
    }
    for (size_t i = MODULE_COUNT; i-- > 0;) {
        if (engine->modules[i].state) {
            engine->modules[i].destroy(engine, engine->modules[i].state);
        }
    }
    instar_allocator allocator = engine->allocator;
    function_table_free(&allocator, &engine->functions);
    query_table_free(&allocator, &engine->queries);
    storage_free(&allocator, &engine->storage);
    registry_free(&allocator, &engine->types);
    object_table_free(&allocator, &engine->objects);
    strings_free(&allocator, &engine->strings);
    sequences_free(&allocator, &engine->sequences);
    memory_free(&allocator, engine);
}

const instar_allocator *engine_allocator(const instar_engine *engine) {
    return &engine->allocator;
}

bool instar_engine_set_mode(instar_engine *engine, instar_mode mode) {
    if (!engine_check_no_callback(engine, "change the mode")) {
        return false;
    }
    if (mode != INSTAR_MODE_PLAY && mode != INSTAR_MODE_EDIT) {
        return engine_fail(engine, INSTAR_ERROR_ARGUMENT, "cannot change the mode: %d is no mode",
                           (int)mode);
    }
    engine->mode = mode;
    lifecycle_catch_up(engine);
    return true;
}

instar_mode instar_engine_mode(const instar_engine *engine) {
    return engine ? engine->mode : INSTAR_MODE_PLAY;
}

bool instar_string_make(instar_engine *engine, const char *text, size_t length,
                        instar_string *string) {
    reason why;
    return engine_check_pointer(engine, string, "make a string", "string") &&
           (strings_intern(&engine->allocator, &engine->strings, (instar_text){text, length},
                           string, &why) ||
            engine_fail(engine, why.code, "cannot make a string: %s", why.text));
}

const char *instar_string_text(const instar_engine *engine, instar_string string) {
    return engine ? strings_text(&engine->strings, string).data : "";
}

void instar_free(instar_engine *engine, void *block) {
    if (engine) {
        memory_free(&engine->allocator, block);
    }
}
