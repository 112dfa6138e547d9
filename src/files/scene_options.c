#include "files/scene_options.h"

#include "files/unparsed.h"

enum {
    OBJECTS_BETWEEN_REPORTS = 4096,
};

static void detach(instar_engine *engine, void *state) {
    memory_free(&engine->allocator, state);
}

bool scene_options_attach(instar_engine *engine) {
    instar_scene_file_options *state = memory_allocate_zeroed(&engine->allocator, 1, sizeof *state);
    if (state) {
        engine->modules[MODULE_SCENE_OPTIONS] = (engine_module){state, detach};
        engine->types.read_unparsed = unparsed_wake;
    }
    return state || engine_out_of_memory(engine, "create an engine");
}

const instar_scene_file_options *scene_options_of(const instar_engine *engine) {
    return engine->modules[MODULE_SCENE_OPTIONS].state;
}

bool instar_scene_set_file_options(instar_engine *engine, instar_scene_file_options options) {
    if (!ENGINE_CHECK_DESC(engine, &options, "set the options of scene files")) {
        return false;
    }
    *(instar_scene_file_options *)engine->modules[MODULE_SCENE_OPTIONS].state = options;
    return true;
}

static void report(const scene_progress *progress, double fraction) {
    const instar_scene_file_options *options = progress->options;
    if (options->progress) {
        options->progress(options->user, progress->name, progress->is_saving, fraction);
    }
}

void scene_progress_step(scene_progress *progress, size_t done, size_t total) {
    if (++progress->objects % OBJECTS_BETWEEN_REPORTS == 0 && done < total) {
        report(progress, (double)done / (double)total);
    }
}

void scene_progress_end(scene_progress *progress) {
    if (progress->objects >= OBJECTS_BETWEEN_REPORTS) {
        report(progress, 1);
    }
    progress->objects = 0;
}
