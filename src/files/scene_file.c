#include <instar/scene_file.h>

#include "base/platform.h"
#include "files/scene_file.h"
#include "files/scene_format.h"
#include "files/scene_requests.h"
#include "files/scene_text.h"

#include <instar/object.h>

static bool fail(instar_engine *engine, instar_error code, const char *verb, const char *name,
                 const char *cause) {
    return engine_fail(engine, code, "cannot %s %s: %s", verb, name, cause);
}

static bool check_scene(instar_engine *engine, instar_scene scene, const char *verb,
                        const char *name) {
    if (!engine) {
        return false;
    }
    if (!name) {
        return fail(engine, INSTAR_ERROR_ARGUMENT, verb, "a scene", "the path is NULL");
    }
    return instar_scene_is_alive(engine, scene) ||
           fail(engine, INSTAR_ERROR_HANDLE, verb, name, "the scene does not exist");
}

static bool fail_on_disk(instar_engine *engine, const char *verb, const char *path,
                         const platform_error *error) {
    instar_error code = INSTAR_ERROR_FILE;
    if (error->fault == PLATFORM_FAULT_OUT_OF_MEMORY) {
        code = INSTAR_ERROR_OUT_OF_MEMORY;
    } else if (error->fault == PLATFORM_FAULT_TOO_LARGE) {
        code = INSTAR_ERROR_LIMIT;
    }
    return fail(engine, code, verb, path, error->text);
}

bool scene_load_as(instar_engine *engine, instar_scene scene, const char *new_name,
                   instar_scene_source source) {
    source.path = source.path ? source.path : "scene";
    return check_scene(engine, scene, "load", source.path) &&
           scene_from_text(engine, scene, new_name, source);
}

bool instar_scene_load_text(instar_engine *engine, instar_scene scene, const char *name,
                            const char *text, size_t length) {
    return scene_load_as(engine, scene, NULL, (instar_scene_source){name, {text, length}});
}

bool instar_scene_load_file(instar_engine *engine, instar_scene scene, const char *path) {
    if (!check_scene(engine, scene, "load", path)) {
        return false;
    }
    text_buffer text = {.allocator = engine_allocator(engine)};
    platform_error error;
    bool is_loaded = platform_read_file(path, SCENE_MAX_BYTES, &text, &error)
                         ? instar_scene_load_text(engine, scene, path, text.data, text.length)
                         : fail_on_disk(engine, "load", path, &error);
    text_buffer_free(&text);
    return is_loaded;
}

/* On failure there is nothing to free. */
static bool save(instar_engine *engine, instar_scene scene, const char *name, text_buffer *text) {
    if (!check_scene(engine, scene, "save", name)) {
        return false;
    }
    text->allocator = engine_allocator(engine);
    reason why;
    if (!scene_to_text(engine, scene, name, text, &why)) {
        text_buffer_free(text);
        return fail(engine, why.code, "save", name, why.text);
    }
    return true;
}

char *scene_save_as(instar_engine *engine, instar_scene scene, const char *name, size_t *length) {
    text_buffer text = {0};
    bool is_saved = save(engine, scene, name, &text);
    if (length) {
        *length = text.length;
    }
    return is_saved ? text.data : NULL;
}

char *instar_scene_save_text(instar_engine *engine, instar_scene scene, size_t *length) {
    return scene_save_as(engine, scene, "a scene", length);
}

bool instar_scene_save_file(instar_engine *engine, instar_scene scene, const char *path) {
    text_buffer text = {0};
    if (!save(engine, scene, path, &text)) {
        return false;
    }
    platform_error error;
    bool is_saved = platform_replace_file(path, text.data, text.length, &error) ||
                    fail_on_disk(engine, "save", path, &error);
    text_buffer_free(&text);
    return is_saved;
}
