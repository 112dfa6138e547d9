/* Listing, reading and writing a project's scripts. */
#include "edit/editor_state.h"

#include "edit/project.h"
#include "edit/script_files.h"
#include "edit/script_scan.h"

#include <stdlib.h>

static const char *const script_endings[] = {".luau", ".lua"};

static int compare_names(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static bool list_scripts(instar_editor *editor) {
    const script_files *files = project_scripts(editor->desc.project);
    editor->script_names.count = 0;
    if (!ARRAY_RESERVE(&editor->engine->allocator, &editor->script_names, files->all.count)) {
        return engine_out_of_memory(editor->engine, "list the scripts");
    }
    for (size_t i = 0; i < files->all.count; i++) {
        if (files->all.items[i]->watch.is_present) {
            editor->script_names.items[editor->script_names.count++] = files->all.items[i]->name;
        }
    }
    if (editor->script_names.count > 1) {
        qsort(editor->script_names.items, editor->script_names.count, sizeof(const char *),
              compare_names);
    }
    editor->script_names_scan = files->scan_count;
    return true;
}

const char *instar_editor_script_at(instar_editor *editor, size_t index) {
    if (!editor || !editor->desc.project) {
        return NULL;
    }
    bool is_listed =
        (editor->script_names.count > 0 &&
         editor->script_names_scan == project_scripts(editor->desc.project)->scan_count) ||
        list_scripts(editor);
    return is_listed && index < editor->script_names.count ? editor->script_names.items[index]
                                                           : NULL;
}

char *instar_editor_read_script(instar_editor *editor, const char *path, size_t *length) {
    static const char action[] = "read the script";
    project_path file;
    if (!editor || !editor_locate(editor, action, path, script_endings, &file)) {
        return NULL;
    }
    text_buffer text = {.allocator = &editor->engine->allocator};
    platform_error error;
    if (!platform_read_file(file.real, INSTAR_MAX_SCRIPT_FILE_BYTES, &text, &error)) {
        text_buffer_free(&text);
        editor_fail_at_file(editor, action, file.name, &error);
        return NULL;
    }
    if (length) {
        *length = text.length;
    }
    char *source = text.data ? text.data : memory_duplicate_text(text.allocator, "", 0);
    if (!source) {
        engine_out_of_memory(editor->engine, action);
    }
    return source;
}

static const char write_action[] = "write the script";

typedef struct script_write {
    instar_editor *editor;
    project_path file;
    instar_text source;
    bool was_tried, is_loaded;
} script_write;

static bool load(void *user) {
    script_write *job = user;
    job->was_tried = true;
    job->is_loaded = instar_script_load(job->editor->engine, job->file.name, job->source.data,
                                        job->source.length);
    return job->is_loaded;
}

/* A reload can drop values for good, so it waits until the text is on the disk. A script in a new
 * folder has none to lose, and is loaded first so that a mistake in it leaves no folder behind. */
static bool load_and_write(script_write *job) {
    instar_editor *editor = job->editor;
    if (job->file.has_folder) {
        platform_error error;
        return platform_replace_file_if(job->file.real, job->source.data, job->source.length, load,
                                        job, &error) ||
               ((!job->was_tried || job->is_loaded) &&
                editor_fail_at_file(editor, write_action, job->file.name, &error));
    }
    if (load(job) && editor_write_file(editor, write_action, &job->file, job->source)) {
        return true;
    }
    if (job->is_loaded) {
        instar_script_unload(editor->engine, job->file.name);
    }
    return false;
}

/* Outside the scripts folder a file runs only when it is required, so a new one has no place there.
 */
static bool check_writable(const script_write *job) {
    const char *name = job->file.name;
    const char *slash = strrchr(name, '/');
    const char *objection = NULL;
    if (job->source.length > INSTAR_MAX_SCRIPT_FILE_BYTES) {
        return engine_fail(job->editor->engine, INSTAR_ERROR_LIMIT,
                           "cannot %s \"%s\": a script has at most %d bytes", write_action, name,
                           INSTAR_MAX_SCRIPT_FILE_BYTES);
    }
    if (!path_within(SCRIPTS_FOLDER, name) && !instar_script_is_loaded(job->editor->engine, name)) {
        objection = "a script that nothing requires has to be in the " SCRIPTS_FOLDER " folder";
    } else if (script_scan_ignores(slash ? slash + 1 : name)) {
        objection = "its name is that of a backup or of type definitions, which are not loaded";
    }
    return !objection || engine_fail(job->editor->engine, INSTAR_ERROR_ARGUMENT,
                                     "cannot %s \"%s\": %s", write_action, name, objection);
}

/* Notes each type's revision in the list, to be compared after the load. */
static bool note_revisions(instar_editor *editor) {
    const type_list *types = &editor->engine->types.by_tag;
    if (!ARRAY_RESERVE(&editor->engine->allocator, &editor->migrated, types->count)) {
        return false;
    }
    for (size_t i = 0; i < types->count; i++) {
        editor->migrated.items[i].id = types->items[i]->revision;
    }
    editor->migrated.count = types->count;
    return true;
}

static void list_migrated(instar_editor *editor) {
    size_t count = 0;
    for (size_t i = 0; i < editor->migrated.count; i++) {
        const component_type *type = editor->engine->types.by_tag.items[i];
        if (type->revision != editor->migrated.items[i].id && type->last_migration) {
            editor->migrated.items[count++] = type->handle;
        }
    }
    editor->migrated.count = count;
}

bool instar_editor_write_script(instar_editor *editor, const char *path, const char *source,
                                size_t length, instar_script_outcome *outcome) {
    script_write job = {.editor = editor, .source = {source ? source : "", length}};
    if (outcome) {
        *outcome = (instar_script_outcome){.first_log_number = instar_editor_log_count(editor) + 1};
    }
    if (!editor_enter(editor, write_action) ||
        (length > 0 && !engine_check_pointer(editor->engine, source, write_action, "source")) ||
        !editor_locate(editor, write_action, path, script_endings, &job.file) ||
        !check_writable(&job)) {
        return false;
    }
    script_files *files = project_scripts(editor->desc.project);
    script_file *file = script_files_watch(files, job.file.name);
    if (!file || !note_revisions(editor)) {
        return engine_out_of_memory(editor->engine, write_action);
    }
    editor->script_names.count = 0;
    if (!load_and_write(&job)) {
        script_files_settle_offers(files);
        return false;
    }
    script_files_note_written(files, file, job.source);
    list_migrated(editor);
    editor->revision++;
    editor_catch_up(editor);
    if (outcome) {
        outcome->migrated = editor->migrated.items;
        outcome->migrated_count = editor->migrated.count;
    }
    return true;
}
