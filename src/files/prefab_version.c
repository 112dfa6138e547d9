#include "files/prefab_version.h"

#include "files/content_copy.h"
#include "files/content_ids.h"
#include "files/content_migrate.h"
#include "files/content_read.h"
#include "files/prefab_expand.h"
#include "files/scene_error.h"

static bool fail_out_of_memory(instar_engine *engine) {
    return engine_out_of_memory(engine, "load a prefab");
}

static bool find_root(content_file *file, prefab_version *version) {
    const content *flat = &version->objects;
    version->parents = content_parents(flat);
    if (!version->parents) {
        return fail_out_of_memory(flat->engine);
    }
    version->root = NO_INDEX;
    for (uint32_t i = 0; i < flat->objects.count; i++) {
        if (version->parents[i] == NO_INDEX && version->root != NO_INDEX) {
            draft_problem problem = {.object = flat->objects.items[i].origin};
            refuse(&problem.why, INSTAR_ERROR_REFUSED,
                   "a prefab has one root, and this is a second; give it a \"parent\"");
            return scene_fail_draft(&file->reader, &problem, NULL);
        }
        version->root = version->parents[i] == NO_INDEX ? i : version->root;
    }
    return version->root != NO_INDEX ||
           engine_fail(flat->engine, INSTAR_ERROR_FILE,
                       "%s: a prefab has one root, and this has no object", file->reader.name);
}

static bool read_objects(instar_engine *engine, const prefab *found, prefab_version *version) {
    content_file file;
    content source = {.engine = engine};
    expansion run = {
        .source = &source,
        .file = &file.reader,
        .most_objects = INSTAR_MAX_PREFAB_OBJECTS,
        .is_unlinked = true,
    };
    bool is_good = content_file_open(&file, engine, prefab_source(found), true) &&
                   content_file_take(&file, &source) &&
                   (content_ids_by_name(&source) || fail_out_of_memory(engine)) &&
                   content_expand(run, &version->objects) &&
                   content_file_check(&file, &version->objects) && find_root(&file, version);
    content_free(&source);
    content_file_close(&file);
    return is_good;
}

prefab_version *prefab_version_read(instar_engine *engine, const prefab *found) {
    prefab_version *version = memory_allocate_zeroed(&engine->allocator, 1, sizeof *version);
    if (!version) {
        fail_out_of_memory(engine);
        return NULL;
    }
    version->objects.engine = engine;
    reason why;
    if (!read_objects(engine, found, version) ||
        !((strings_intern(&engine->allocator, &engine->strings,
                          instar_value_string(found->name).as.text, &version->name, &why) &&
           content_index_component_ids(&version->objects) && content_pin(&version->objects)) ||
          fail_out_of_memory(engine))) {
        prefab_version_destroy(version);
        return NULL;
    }
    uint64_t hash = content_hash(&version->objects);
    version->hash = hash < PREFAB_FIRST_HASH ? hash + PREFAB_FIRST_HASH : hash;
    version->checked_at = engine->types.version;
    return version;
}

bool prefab_version_migrate(prefab_version *version, const prefab_version *fresh) {
    instar_engine *engine = version->objects.engine;
    if (version->checked_at != engine->types.version && content_is_outdated(&version->objects)) {
        content migrated = {.engine = engine};
        if (!content_migrate(&version->objects, &fresh->objects, &migrated) ||
            !content_index(&migrated) || !content_index_component_ids(&migrated) ||
            !content_pin(&migrated)) {
            content_free(&migrated);
            return fail_out_of_memory(engine);
        }
        content_free(&version->objects);
        version->objects = migrated;
    }
    version->checked_at = engine->types.version;
    return true;
}

void prefab_version_destroy(prefab_version *version) {
    const instar_allocator *allocator = &version->objects.engine->allocator;
    content_free(&version->objects);
    memory_free(allocator, version->parents);
    memory_free(allocator, version);
}
