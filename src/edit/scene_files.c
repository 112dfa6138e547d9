#include "edit/scene_files.h"

#include "edit/paths.h"
#include "files/scene_format.h"

#include <instar/object.h>
#include <instar/scene_file.h>

#include <stdio.h>

#define SCENES_FOLDER "scenes"

/* None while it is not loaded, as after a switch to another. */
static instar_scene loaded_scene(const scene_file *file) {
    if (file->handle.id == 0) {
        return file->name[0] != '\0' ? instar_scene_find(file->engine, file->name) : file->handle;
    }
    bool is_loaded = instar_scene_is_alive(file->engine, file->handle) &&
                     strcmp(instar_scene_name(file->engine, file->handle), file->name) == 0;
    return is_loaded ? file->handle : (instar_scene){0};
}

static size_t file_count(const scene_files *files) {
    return files->others.count + 1;
}

static scene_file *file_at(scene_files *files, size_t position) {
    return position == 0 ? &files->own : files->others.items[position - 1];
}

static void forget_mark(scene_file *file) {
    scene_base_free(&file->marked);
    file->has_changed_since_mark = false;
}

static scene_file *other_file(scene_files *files, const char *name) {
    const instar_allocator *allocator = &files->engine->allocator;
    for (size_t i = 0; i < files->others.count; i++) {
        if (strcmp(files->others.items[i]->name, name) == 0) {
            return files->others.items[i];
        }
    }
    scene_file *file = memory_allocate_zeroed(allocator, 1, sizeof *file);
    if (!file || !ARRAY_PUSH(allocator, &files->others, file)) {
        memory_free(allocator, file);
        return NULL;
    }
    file->engine = files->engine;
    file->watched.errors.lines.allocator = allocator;
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    return file;
}

/* A scene that is loaded keeps its base, since starting it again may yet fail. */
static bool watch_found(scene_files *files, const char *name, const char *real, instar_text text) {
    scene_file *file = other_file(files, name);
    if (!file || (file->watched.hash != 0 && loaded_scene(file).id != 0)) {
        return file != NULL;
    }
    if (!scene_base_set(&file->base, files->engine, text)) {
        return false;
    }
    path_join(file->path, "", real);
    path_join(file->label, "", files->label);
    watched_file_accept(&file->watched, real, text);
    return true;
}

static const char *find(void *user, const char *name, instar_scene_source *source) {
    scene_files *files = user;
    char real[PLATFORM_PATH_SIZE];
    platform_error error;
    (void)snprintf(files->label, sizeof files->label, SCENES_FOLDER "/%s" SCENE_ENDING, name);
    if (path_resolve_within(files->root, files->label, real, &error) &&
        platform_read_file(real, SCENE_MAX_BYTES, &files->text, &error)) {
        *source = (instar_scene_source){files->label, {files->text.data, files->text.length}};
        return watch_found(files, name, real, source->text) ? NULL : "out of memory";
    }
    refuse(&files->problem, INSTAR_ERROR_FILE, "%s: %s%s", files->label, error.text,
           path_ends_with(name, ".json") ? "; name it without folder and ending" : "");
    return files->problem.text;
}

void scene_files_start(scene_files *files, instar_engine *engine, const char *root) {
    files->engine = files->own.engine = engine;
    files->root = root;
    files->text.allocator = files->own.watched.errors.lines.allocator = &engine->allocator;
    instar_scene_set_finder(engine, (instar_scene_finder){find, files});
}

void scene_files_free(scene_files *files) {
    if (!files->engine) {
        return;
    }
    instar_scene_set_finder(files->engine, (instar_scene_finder){0});
    for (size_t i = 0; i < file_count(files); i++) {
        scene_file *file = file_at(files, i);
        forget_mark(file);
        scene_base_free(&file->base);
        text_buffer_free(&file->watched.errors.lines);
        memory_free(&files->engine->allocator, i > 0 ? file : NULL);
    }
    ARRAY_FREE(&files->engine->allocator, &files->others);
    text_buffer_free(&files->text);
}

/* The name under which the finder would find the file at `path`, or else "main". */
static void name_scene(const scene_files *files, const char *path,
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

/* A scene that has never loaded has nothing to keep. */
static bool apply(void *user, instar_scene_source source, patch_counts *counts) {
    scene_file *file = user;
    instar_engine *engine = file->engine;
    instar_scene scene = loaded_scene(file);
    scene_base base = {0};
    bool is_applied =
        (scene_base_set(&base, engine, source.text) ||
         engine_out_of_memory(engine, "load a scene")) &&
        (file->watched.hash == 0 ? instar_scene_load_text(engine, scene, source.path,
                                                          source.text.data, source.text.length)
                                 : scene_change_apply(engine, scene, &file->base, source, counts));
    if (!is_applied) {
        scene_base_free(&base);
        return false;
    }
    if (file->has_changed_since_mark) {
        scene_base_free(&file->base);
    } else {
        file->marked = file->base;
        file->has_changed_since_mark = true;
    }
    file->base = base;
    return true;
}

bool scene_files_load_own(scene_files *files, double now) {
    instar_engine *engine = files->engine;
    scene_file *own = &files->own;
    name_scene(files, own->path, own->name);
    path_join(own->label, "", own->path);
    own->handle = instar_scene_create(engine, own->name);
    if (own->handle.id == 0) {
        return false;
    }
    file_watch_look(&own->watched.watch, own->path, now);
    if (!own->watched.watch.is_present) {
        engine_log(engine, INSTAR_LOG_WARNING, "there is no %s, so the scene is empty", own->path);
        return true;
    }
    watched_file_load(&own->watched,
                      &(file_poll){engine, own->path, own->label, now, false, apply, own});
    forget_mark(own);
    return true;
}

void scene_files_note_own(scene_files *files, const char *path, instar_text text) {
    scene_file *own = &files->own;
    if (path_join(own->label, "", path)) {
        memcpy(own->path, own->label, sizeof own->path);
    }
    if (instar_scene_is_alive(files->engine, own->handle)) {
        (void)snprintf(own->name, sizeof own->name, "%s",
                       instar_scene_name(files->engine, own->handle));
    }
    forget_mark(own);
    /* Without memory the old base stays, and the next change sets some values once more. */
    scene_base_set(&own->base, files->engine, text);
    watched_file_accept(&own->watched, own->path, text);
}

/* Once the game has started the project's scene again by name, both would follow its file. */
static bool is_followed(scene_files *files, const scene_file *file) {
    instar_scene scene = loaded_scene(file);
    return scene.id != 0 && (file == &files->own || scene.id != loaded_scene(&files->own).id);
}

size_t scene_files_poll(scene_files *files, bool retries, double now) {
    size_t changes = 0;
    for (size_t i = 0; i < file_count(files); i++) {
        scene_file *file = file_at(files, i);
        changes +=
            is_followed(files, file) &&
            watched_file_poll(&file->watched, &(file_poll){files->engine, file->path, file->label,
                                                           now, retries, apply, file});
    }
    return changes;
}

void scene_files_follow_schemas(scene_files *files) {
    for (size_t i = 0; i < file_count(files); i++) {
        scene_base_follow_schemas(&file_at(files, i)->base);
        scene_base_follow_schemas(&file_at(files, i)->marked);
    }
}

void scene_files_mark(scene_files *files) {
    for (size_t i = 0; i < file_count(files); i++) {
        forget_mark(file_at(files, i));
    }
}

void scene_files_catch_up(scene_files *files) {
    for (size_t i = 0; i < file_count(files); i++) {
        scene_file *file = file_at(files, i);
        instar_scene_source text = {file->label, {file->base.text.data, file->base.text.length}};
        patch_counts counts;
        if (file->has_changed_since_mark && is_followed(files, file)) {
            scene_change_apply(files->engine, loaded_scene(file), &file->marked, text, &counts);
        }
    }
}
