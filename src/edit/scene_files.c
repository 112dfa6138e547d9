#include "edit/scene_files.h"

#include "core/schema.h"
#include "edit/paths.h"
#include "files/scene_format.h"

#include <instar/scene_request.h>
#include <stdio.h>

#define SCENES_FOLDER "scenes"
#define SCENE_ENDING ".scene.json"

static const char *find(void *user, const char *name, instar_scene_source *source) {
    scene_files *files = user;
    char real[PLATFORM_PATH_SIZE];
    platform_error error;
    (void)snprintf(files->path, sizeof files->path, SCENES_FOLDER "/%s" SCENE_ENDING, name);
    text_buffer_clear(&files->text);
    if (path_resolve_within(files->root, files->path, real, &error) &&
        platform_read_file(real, SCENE_MAX_BYTES, &files->text, &error)) {
        *source = (instar_scene_source){files->path, {files->text.data, files->text.length}};
        return NULL;
    }
    text_buffer_clear(&files->problem);
    text_append_format(&files->problem, "%s: %s%s", files->path, error.text,
                       path_ends_with(name, ".json") ? "; name it without folder and ending" : "");
    return files->problem.failed ? "out of memory" : files->problem.data;
}

void scene_files_start(scene_files *files, instar_engine *engine, const char *root) {
    files->engine = engine;
    files->root = root;
    files->text = files->problem = (text_buffer){.allocator = engine_allocator(engine)};
    instar_scene_set_finder(engine, (instar_scene_finder){find, files});
}

void scene_files_free(scene_files *files) {
    if (files->engine) {
        instar_scene_set_finder(files->engine, (instar_scene_finder){0});
        text_buffer_free(&files->text);
        text_buffer_free(&files->problem);
    }
}

void scene_files_name(const scene_files *files, const char *path,
                      char name[INSTAR_MAX_NAME_BYTES + 1]) {
    char real[PLATFORM_PATH_SIZE];
    const char *inner =
        platform_real_path(path, real, NULL) ? path_within(files->root, real) : NULL;
    const char *file = inner ? path_within(SCENES_FOLDER, inner) : NULL;
    size_t length =
        file && path_ends_with(file, SCENE_ENDING) ? strlen(file) - strlen(SCENE_ENDING) : 0;
    reason why;
    if (length > 0 && length <= INSTAR_MAX_NAME_BYTES) {
        memcpy(name, file, length);
        name[length] = '\0';
        if (name_check(name, "the name", &why)) {
            return;
        }
    }
    (void)snprintf(name, INSTAR_MAX_NAME_BYTES + 1, "main");
}
