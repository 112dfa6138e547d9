#include "files/content_read.h"

#include "core/scene_draft_parts.h"
#include "files/content_copy.h"
#include "files/content_draft.h"
#include "files/file_types.h"
#include "files/prefab_library.h"

/* How far the file's pieces have been moved to the content. */
typedef struct taking {
    content_file *file;
    content *source;
    draft_cursor draft;
    uint32_t root, part;
    size_t recorded;
} taking;

static bool note_old_row(void *user, scene_reader *reader, schema *recorded, const void *row) {
    content_file *file = user;
    recorded_row kept = {reader->draft->components.count - 1,
                         content_new_row(&file->instances.roots, recorded)};
    return kept.row.bytes && memcpy(kept.row.bytes, row, recorded->info.size) &&
           ARRAY_PUSH(&reader->engine->allocator, &file->recorded, kept);
}

bool content_file_open(content_file *file, instar_engine *engine, instar_scene_source source,
                       bool keeps_recorded) {
    *file = (content_file){
        .instances = {.roots.engine = engine, .parts.engine = engine, .scratch.engine = engine},
        .extension = {file, instance_read_member, instance_read_end,
                      keeps_recorded ? note_old_row : NULL},
    };
    return scene_reader_open(&file->reader, engine, source, &file->extension);
}

static bool take_components(taking *work, uint32_t object, bool is_wanted) {
    const content_file *file = work->file;
    const scene_draft *draft = file->reader.draft;
    content *source = work->source;
    bool is_good = true;
    while (is_good && work->draft.component < draft->components.count &&
           draft->components.items[work->draft.component].object == object) {
        bool was_migrated = work->recorded < file->recorded.count &&
                            file->recorded.items[work->recorded].component == work->draft.component;
        is_good =
            content_take_from_draft(is_wanted ? source : NULL, draft, &work->draft) &&
            (!was_migrated || !is_wanted ||
             content_keep_recorded(source, &source->components.items[source->components.count - 1],
                                   file->recorded.items[work->recorded].row));
        work->recorded += was_migrated;
    }
    return is_good;
}

static bool take_parts(taking *work, uint32_t object, bool is_wanted) {
    const content *parts = &work->file->instances.parts;
    content *source = work->source;
    for (; work->part < parts->objects.count && parts->objects.items[work->part].origin == object;
         work->part++) {
        if (!is_wanted) {
            continue;
        }
        if (!content_copy_object(source, parts, work->part, NULL)) {
            return false;
        }
        uint32_t last = (uint32_t)source->objects.count - 1;
        source->objects.items[last - 1].next_part = last;
    }
    return true;
}

/* While every problem is listed, an entry may have been left without its prefab's name. */
static bool take_object(taking *work, uint32_t object) {
    const content *roots = &work->file->instances.roots;
    content *source = work->source;
    bool has_entry =
        work->root < roots->objects.count && roots->objects.items[work->root].origin == object;
    bool is_instance = has_entry && roots->objects.items[work->root].prefab.id != 0;
    if (is_instance ? !content_copy_object(source, roots, work->root, NULL)
                    : !content_add_object(source, (content_object){.origin = object})) {
        return false;
    }
    work->root += has_entry;
    const draft_object *read = &work->file->reader.draft->objects.items[object];
    content_object *taken = &source->objects.items[source->objects.count - 1];
    taken->id = read->id;
    taken->parent = read->parent;
    taken->name = read->name;
    taken->inactive = read->inactive;
    return take_components(work, object, !is_instance) && take_parts(work, object, is_instance);
}

static void free_pieces(content_file *file) {
    content_free(&file->instances.roots);
    content_free(&file->instances.parts);
    content_free(&file->instances.scratch);
    ARRAY_FREE(&file->reader.engine->allocator, &file->recorded);
}

bool content_file_take(content_file *file, content *source) {
    taking work = {.file = file, .source = source};
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < file->reader.draft->objects.count; i++) {
        is_good = take_object(&work, i);
    }
    free_pieces(file);
    scene_draft_destroy(file->reader.draft);
    file->reader.draft = NULL;
    return is_good || engine_out_of_memory(source->engine, "read a scene");
}

bool content_file_check(content_file *file, const content *flat) {
    instar_engine *engine = flat->engine;
    draft_filling filling = {.draft = scene_draft_create(engine)};
    bool is_filled = filling.draft && content_add_to_draft(flat, &filling) &&
                     scene_draft_finish_object(filling.draft);
    if (is_filled && flat->has_stand_ins) {
        draft_spare_stand_ins(filling.draft);
    }
    bool is_good = is_filled
                       ? scene_reader_check(&file->reader, filling.draft, filling.origins.items)
                       : engine_out_of_memory(engine, "check a scene");
    scene_draft_destroy(filling.draft);
    ARRAY_FREE(&engine->allocator, &filling.origins);
    return is_good;
}

void content_file_close(content_file *file) {
    scene_reader *reader = &file->reader;
    /* The prefabs that were read meanwhile keep their dormant types, whatever became of this. */
    size_t in_use = prefabs_of(reader->engine)->type_count;
    reader->type_count_before =
        in_use > reader->type_count_before ? in_use : reader->type_count_before;
    free_pieces(file);
    scene_reader_close(reader);
}

bool content_read(content *source, instar_scene_source text) {
    content_file file;
    bool is_read = content_file_open(&file, source->engine, text, false) &&
                   file.reader.problem_count == 0 && content_file_take(&file, source);
    if (is_read) {
        prefabs_of(source->engine)->type_count = source->engine->types.by_tag.count;
    }
    file_types_free(&file.reader);
    content_file_close(&file);
    return is_read;
}
