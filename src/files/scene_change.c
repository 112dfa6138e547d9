#include "files/scene_change.h"

#include "files/content_ids.h"
#include "files/content_migrate.h"
#include "files/content_read.h"
#include "files/prefab_expand.h"

#include <stdio.h>

enum {
    /* Nobody types a larger file, and a saved one records its schemas. */
    LARGEST_TEXT_READ_AHEAD = 4 << 20,
};

static const char old_name[] = "the scene's earlier text";

static instar_scene_source source_of(const scene_base *base) {
    return (instar_scene_source){old_name, {base->text.data, base->text.length}};
}

bool scene_base_set(scene_base *base, instar_engine *engine, instar_text text) {
    text_buffer copy = {.allocator = &engine->allocator};
    text_append_bytes(&copy, text.data, text.length);
    if (copy.failed) {
        return false;
    }
    scene_base_free(base);
    *base = (scene_base){.text = copy, .reading.engine = engine};
    return true;
}

void scene_base_follow_schemas(scene_base *base) {
    if (base->text.length == 0 || base->text.length > LARGEST_TEXT_READ_AHEAD ||
        base->followed_at == base->reading.engine->types.version) {
        return;
    }
    instar_engine *engine = base->reading.engine;
    base->followed_at = engine->types.version;
    if (base->is_read && !content_is_outdated(&base->reading)) {
        return;
    }
    content fresh = {.engine = engine};
    uint32_t muted_depth = engine->muted_depth;
    engine->muted_depth = engine->callback_depth + 1;
    bool is_good = (!base->is_read || content_has_woken(&base->reading)) &&
                   content_read(&fresh, source_of(base));
    engine->muted_depth = muted_depth;
    if (!is_good) {
        content_free(&fresh);
        is_good = base->is_read && content_migrate(&base->reading, NULL, &fresh);
    }
    if (is_good && content_pin(&fresh)) {
        content_free(&base->reading);
        base->reading = fresh;
        base->is_read = true;
    } else {
        content_free(&fresh);
    }
}

void scene_base_free(scene_base *base) {
    if (base->reading.engine) {
        text_buffer_free(&base->text);
        content_free(&base->reading);
    }
    *base = (scene_base){0};
}

static bool read_old(const scene_base *old, content *source) {
    if (old->is_read && !content_has_woken(&old->reading)) {
        return content_migrate(&old->reading, NULL, source) ||
               engine_out_of_memory(source->engine, "reload a scene");
    }
    return old->text.length == 0 || content_read(source, source_of(old));
}

static bool expand_both(instar_scene scene, const scene_base *old, content_file *file,
                        content *old_flat, content *new_flat) {
    instar_engine *engine = new_flat->engine;
    content old_source = {.engine = engine};
    content new_source = {.engine = engine};
    bool is_good =
        content_file_take(file, &new_source) && read_old(old, &old_source) &&
        (content_ids_from_scene(&old_source, &new_source, handle_index(scene.id)) ||
         engine_out_of_memory(engine, "reload a scene")) &&
        content_expand((expansion){.source = &new_source, .file = &file->reader}, new_flat) &&
        content_file_check(file, new_flat) &&
        content_expand((expansion){.source = &old_source}, old_flat) &&
        (content_index_component_ids(new_flat) || engine_out_of_memory(engine, "reload a scene"));
    content_free(&old_source);
    content_free(&new_source);
    return is_good;
}

bool scene_change_apply(instar_engine *engine, instar_scene scene, const scene_base *old,
                        instar_scene_source new, patch_counts *counts) {
    char action[REASON_SIZE];
    (void)snprintf(action, sizeof action, "reload %s", new.path ? new.path : "a scene");
    if (!scene_resolve(engine, scene, action) || !engine_check_idle(engine, action)) {
        return false;
    }
    content old_flat = {.engine = engine};
    content new_flat = {.engine = engine};
    world_patch patch = {.old = &old_flat, .new = &new_flat, .scene = scene};
    content_file file;
    bool is_ready = content_file_open(&file, engine, new, false) &&
                    expand_both(scene, old, &file, &old_flat, &new_flat) &&
                    world_patch_prepare(&patch, action);
    file.reader.is_accepted = is_ready;
    world_patch_end(&patch, is_ready);
    *counts = patch.counts;
    content_free(&old_flat);
    content_free(&new_flat);
    content_file_close(&file);
    return is_ready;
}

bool instar_scene_apply_change(instar_engine *engine, instar_scene scene, const char *name,
                               instar_text old_text, instar_text new_text) {
    static const char action[] = "reload a scene";
    if (!engine ||
        (old_text.length > 0 && !engine_check_pointer(engine, old_text.data, action, "old_text"))) {
        return false;
    }
    scene_base old = {0};
    patch_counts counts;
    bool is_applied =
        (scene_base_set(&old, engine, old_text) || engine_out_of_memory(engine, action)) &&
        scene_change_apply(engine, scene, &old, (instar_scene_source){name, new_text}, &counts);
    scene_base_free(&old);
    return is_applied;
}
