#include "files/scene_text.h"

#include "files/scene_read.h"
#include "files/scene_write.h"

#include <instar/object.h>

bool scene_from_text(instar_engine *engine, instar_scene scene, const char *new_name,
                     instar_scene_source source) {
    scene_reader reader;
    bool is_loaded = scene_reader_open(&reader, engine, source, NULL) &&
                     (scene_draft_set_scene_name(reader.draft, new_name) ||
                      engine_out_of_memory(engine, "load a scene")) &&
                     scene_reader_commit(&reader, reader.draft, NULL, scene);
    scene_reader_close(&reader);
    return is_loaded;
}

static bool write_objects(scene_writer *writer, void *user) {
    instar_scene scene = *(const instar_scene *)user;
    writer->object_total = scene_lookup(&writer->engine->objects, scene)->object_count;
    for (instar_object object = instar_scene_first_root(writer->engine, scene); object.id != 0;
         object = scene_next_object(writer->engine, object)) {
        if (!scene_write_object(writer, object)) {
            return false;
        }
    }
    return true;
}

bool scene_to_text(instar_engine *engine, instar_scene scene, const char *name, text_buffer *text,
                   reason *why) {
    return scene_write(engine, name, text, write_objects, &scene, why);
}
