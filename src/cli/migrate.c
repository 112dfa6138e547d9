/* `instar migrate`: saves a project's files again under today's schemas. Every new text is made
 * before the first is written, so that a fault in one file leaves them all as they were. */
#include "cli/survey.h"

#include "core/errors.h"
#include "edit/paths.h"
#include "files/content_ids.h"
#include "files/content_read.h"
#include "files/content_write.h"
#include "files/prefab_library.h"
#include "files/scene_file.h"
#include "json/json_reader.h"

typedef struct rewrite {
    const char *name;
    char *text;
    size_t length;
} rewrite;

typedef struct migration_job {
    survey files;
    instar_engine *engine;
    console *output;
    bool is_dry_run;
    ARRAY(rewrite) rewrites;
} migration_job;

/* A checkout with Windows line ends is no reason to write a file. */
static bool is_same_text(instar_text old, const rewrite *fresh) {
    size_t at = 0;
    for (size_t i = 0; i < old.length; i++) {
        if (old.data[i] != '\r' && (at == fresh->length || old.data[i] != fresh->text[at++])) {
            return false;
        }
    }
    return at == fresh->length;
}

static bool is_worth_writing(const migration_job *job, const json_reader *old,
                             const rewrite *fresh) {
    bool has_migrated = job->files.has_migrated;
    if (!json_reader_has_comments(old)) {
        return !is_same_text(json_reader_text(old), fresh);
    }
    console_print(job->output, "%s: %s", fresh->name,
                  has_migrated ? "its comments are lost"
                               : "left as it is, since it needs no migration and has comments");
    return has_migrated;
}

/* Not by way of the scene: an object without an id has to get the one that instances know it by. */
static void make_prefab_text(const migration_job *job, rewrite *fresh) {
    instar_engine *engine = job->engine;
    instar_text old = {job->files.text.data, job->files.text.length};
    content source = {.engine = engine};
    text_buffer text = {.allocator = engine_allocator(engine)};
    reason why;
    if (content_read(&source, (instar_scene_source){fresh->name, old})) {
        if ((content_ids_by_name(&source) || refuse_out_of_memory(&why)) &&
            content_write_text(&source, &text, &why)) {
            *fresh = (rewrite){fresh->name, text.data, text.length};
        } else {
            engine_fail(engine, why.code, "cannot save %s: %s", fresh->name, why.text);
            text_buffer_free(&text);
        }
    }
    content_free(&source);
}

static bool prepare_file(migration_job *job, size_t position) {
    instar_engine *engine = job->engine;
    rewrite fresh = {.name = job->files.files.items[position].name};
    bool is_prefab = job->files.files.items[position].is_prefab;
    if ((is_prefab && !survey_load_prefab(&job->files, position)) ||
        !survey_load(&job->files, position)) {
        return false;
    }
    if (is_prefab) {
        make_prefab_text(job, &fresh);
    } else {
        fresh.text = scene_save_as(engine, job->files.scene, fresh.name, &fresh.length);
    }
    if (!fresh.text) {
        return false;
    }
    const instar_allocator *allocator = engine_allocator(engine);
    json_reader *old = json_reader_open(allocator, job->files.text.data, job->files.text.length);
    bool is_prepared = old && ARRAY_RESERVE(allocator, &job->rewrites, job->rewrites.count + 1);
    if (is_prepared && is_worth_writing(job, old, &fresh)) {
        job->rewrites.items[job->rewrites.count++] = fresh;
    } else {
        instar_free(engine, fresh.text);
    }
    json_reader_close(old);
    return is_prepared || engine_out_of_memory(engine, "migrate");
}

/* What `migrate` makes of an override depends on the prefab's other values. */
static bool check_prefabs_are_there(const migration_job *job) {
    const prefab_library *library = prefabs_of(job->engine);
    bool are_there = true;
    for (size_t i = 0; i < library->all.count; i++) {
        const prefab *wanted = library->all.items[i];
        if (!wanted->has_text) {
            are_there = engine_fail(job->engine, INSTAR_ERROR_FILE,
                                    "the overrides of the prefab \"%s\" cannot migrate while it is "
                                    "missing; bring it back, or remove its instances",
                                    wanted->name);
        }
    }
    return are_there;
}

static bool prepare(migration_job *job) {
    if (job->output->logged[INSTAR_LOG_ERROR] > 0) {
        return false; /* without all its scripts, a project's schemas are not known */
    }
    bool is_prepared = true;
    bool has_migrated = false;
    for (size_t i = 0; i < job->files.files.count; i++) {
        is_prepared = prepare_file(job, i) && is_prepared;
        has_migrated |= job->files.has_migrated;
    }
    return (!has_migrated || check_prefabs_are_there(job)) && is_prepared;
}

static bool write_file(const migration_job *job, const rewrite *fresh) {
    char path[PLATFORM_PATH_SIZE];
    platform_error error;
    if (!job->is_dry_run && !(path_resolve_within(job->files.root, fresh->name, path, &error) &&
                              platform_replace_file(path, fresh->text, fresh->length, &error))) {
        console_log(job->output, INSTAR_LOG_ERROR, "cannot write %s: %s", fresh->name, error.text);
        return false;
    }
    console_print(job->output, "%s %s", job->is_dry_run ? "would rewrite" : "rewrote", fresh->name);
    return true;
}

/* Scenes first: an override migrates on top of its prefab's old values. */
static bool write_files(const migration_job *job) {
    size_t count = job->rewrites.count;
    size_t written = 0;
    while (written < count && write_file(job, &job->rewrites.items[count - 1 - written])) {
        written++;
    }
    size_t total = job->files.files.count;
    console_print(job->output, "%zu of %zu file%s %s", written, total, total == 1 ? "" : "s",
                  job->is_dry_run ? "would change; nothing was written" : "changed");
    return written == count;
}

static exit_code migrate(const arguments *given, console *output) {
    migration_job job = {.output = output, .is_dry_run = given->dry_run};
    if (!survey_open(&job.files, given, output)) {
        return EXIT_CODE_FAILURE;
    }
    job.engine = job.files.opened.engine;
    job.files.prints_reports = true;
    bool is_prepared = prepare(&job);
    if (!is_prepared) {
        console_log(output, INSTAR_LOG_ERROR, "no file was changed; mend the errors above first");
    }
    bool is_written = is_prepared && write_files(&job);
    for (size_t i = 0; i < job.rewrites.count; i++) {
        instar_free(job.engine, job.rewrites.items[i].text);
    }
    ARRAY_FREE(engine_allocator(job.engine), &job.rewrites);
    survey_close(&job.files);
    return is_written ? EXIT_CODE_SUCCESS : EXIT_CODE_FAILURE;
}

static const command_flag flags[] = {
    {"--dry-run", NULL, "print what would change and what would be lost, and write nothing",
     FLAG_SWITCH, offsetof(arguments, dry_run)},
};

const command migrate_command = {
    .name = "migrate",
    .operand_name = "DIR",
    .operand_meaning = "the project's folder",
    .summary = "rewrite a project's scenes and prefabs for today's schemas",
    .details = "Loads each scene and prefab through the migration and saves it again, and prints\n"
               "what changed and what was lost. Runs `migrate` functions and no callback. If any\n"
               "script or file has an error, no file is changed.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = migrate,
};
