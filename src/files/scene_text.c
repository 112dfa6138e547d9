#include "files/scene_text.h"

#include "core/loans.h"
#include "files/content_draft.h"
#include "files/content_ids.h"
#include "files/content_read.h"
#include "files/content_write.h"
#include "files/prefab_collapse.h"
#include "files/prefab_expand.h"

#include <instar/object.h>

static bool fail_out_of_memory(instar_engine *engine) {
    return engine_out_of_memory(engine, "load a scene");
}

/* One object at a time, so that the scene is never in memory a third time. */
static bool expand_into(const content *source, scene_reader *file, draft_filling *filling) {
    content flat = {.engine = source->engine};
    expansion run = {.source = source, .file = file};
    bool is_good = expansion_begin(&run);
    for (uint32_t i = 0; is_good && i < source->objects.count; i++) {
        content_clear(&flat);
        is_good = expansion_add(&run, &flat, i) &&
                  (content_add_to_draft(&flat, filling) || fail_out_of_memory(source->engine));
    }
    if (flat.has_stand_ins) {
        draft_spare_stand_ins(filling->draft);
    }
    expansion_end(&run);
    content_free(&flat);
    return is_good;
}

/* Gives the reader another draft, in which each instance has become its objects. */
static bool expand_instances(content_file *file, draft_filling *filling) {
    instar_engine *engine = file->reader.engine;
    content source = {.engine = engine};
    bool is_good = content_file_take(file, &source);
    filling->draft = file->reader.draft = is_good ? scene_draft_create(engine) : NULL;
    is_good = is_good &&
              ((filling->draft && content_ids_for_load(&source)) || fail_out_of_memory(engine)) &&
              expand_into(&source, &file->reader, filling);
    content_free(&source);
    return is_good;
}

bool scene_from_text(instar_engine *engine, instar_scene scene, const char *new_name,
                     instar_scene_source source) {
    content_file file;
    draft_filling filling = {0};
    bool is_loaded =
        content_file_open(&file, engine, source, false) &&
        (file.instances.roots.objects.count == 0 || expand_instances(&file, &filling)) &&
        (scene_draft_set_scene_name(file.reader.draft, new_name) || fail_out_of_memory(engine)) &&
        scene_reader_commit(&file.reader, file.reader.draft, filling.origins.items, scene);
    ARRAY_FREE(&engine->allocator, &filling.origins);
    content_file_close(&file);
    return is_loaded;
}

static bool write_instance(scene_writer *writer, instar_object root) {
    instar_engine *engine = writer->engine;
    content source = {.engine = engine};
    bool is_written = content_collapse_subtree(&source, handle_index(root.id))
                          ? content_write_objects(writer, &source)
                          : refuse(writer->why, engine->last_error_code, "%s", engine->last_error);
    content_free(&source);
    return is_written;
}

static bool write_objects(scene_writer *writer, void *user) {
    instar_engine *engine = writer->engine;
    const object_table *objects = &engine->objects;
    const scene_record *scene = scene_lookup(objects, *(const instar_scene *)user);
    writer->object_total = scene->object_count;
    loans_write_back_all(engine);
    bool is_written = true;
    for (uint32_t index = scene->first_root; is_written && index != NO_INDEX;) {
        bool is_instance = prefab_is_root(engine, index);
        is_written = is_instance ? write_instance(writer, object_handle(objects, index))
                                 : scene_write_object(writer, object_handle(objects, index));
        index = subtree_walk_next(objects, index, is_instance);
    }
    return is_written;
}

bool scene_to_text(instar_engine *engine, instar_scene scene, const char *name, text_buffer *text,
                   reason *why) {
    return scene_write(engine, name, text, write_objects, &scene, why);
}
