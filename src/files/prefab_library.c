#include "files/prefab_library.h"

#include "base/hash.h"
#include "files/prefab_spawn.h"
#include "files/prefab_version.h"
#include "files/scene_format.h"

enum {
    /* For the instances that snapshots and undo may bring back. */
    MOST_VERSIONS_KEPT = 256,
};

component_type *prefab_link_type(const instar_engine *engine) {
    return prefabs_of(engine)->link_type;
}

static void prefab_destroy(const instar_allocator *allocator, prefab *gone) {
    for (size_t i = 0; i < gone->versions.count; i++) {
        prefab_version_destroy(gone->versions.items[i]);
    }
    ARRAY_FREE(allocator, &gone->versions);
    ARRAY_FREE(allocator, &gone->contained);
    text_buffer_free(&gone->text);
    memory_free(allocator, gone->name);
    memory_free(allocator, gone->path);
    memory_free(allocator, gone);
}

static void destroy(instar_engine *engine, void *state) {
    prefab_library *library = state;
    for (size_t i = 0; i < library->all.count; i++) {
        prefab_destroy(&engine->allocator, library->all.items[i]);
    }
    ARRAY_FREE(&engine->allocator, &library->all);
    hash_index_free(&engine->allocator, &library->by_name);
    content_free(&library->missing.objects);
    memory_free(&engine->allocator, library->missing.parents);
    spawning_destroy(library->spare_spawning);
    memory_free(&engine->allocator, library);
}

bool prefabs_attach(instar_engine *engine) {
    prefab_library *library = memory_allocate_zeroed(&engine->allocator, 1, sizeof *library);
    if (!library) {
        return engine_out_of_memory(engine, "create an engine");
    }
    engine->modules[MODULE_PREFABS] = (engine_module){library, destroy};
    library->is_stand_in = prefab_is_stand_in;
    prefab_version *missing = &library->missing;
    *missing = (prefab_version){.hash = PREFAB_MISSING, .objects.engine = engine};
    if (!content_add_object(&missing->objects, (content_object){0}) ||
        !(missing->parents = content_parents(&missing->objects))) {
        return engine_out_of_memory(engine, "create an engine");
    }
    library->link_type = prefab_link_register(engine);
    return library->link_type != NULL;
}

bool instar_prefab_set_store(instar_engine *engine, instar_prefab_store store) {
    if (!ENGINE_CHECK_DESC(engine, &store, "set the store of prefabs")) {
        return false;
    }
    prefabs_of(engine)->store = store;
    return true;
}

static prefab *add_record(instar_engine *engine, const char *name) {
    const instar_allocator *allocator = &engine->allocator;
    prefab_library *library = prefabs_of(engine);
    prefab *added = memory_allocate_zeroed(allocator, 1, sizeof *added);
    if (added) {
        added->text.allocator = allocator;
        added->name = memory_duplicate_text(allocator, name, strlen(name));
        if (added->name &&
            hash_index_reserve(allocator, &library->by_name, library->all.count + 1) &&
            ARRAY_PUSH(allocator, &library->all, added)) {
            hash_index_insert(&library->by_name, hash_bytes(name, strlen(name), 0),
                              (uint32_t)library->all.count);
            return added;
        }
        prefab_destroy(allocator, added);
    }
    engine_out_of_memory(engine, "load a prefab");
    return NULL;
}

prefab *prefab_known(const instar_engine *engine, const char *name) {
    const prefab_library *library = prefabs_of(engine);
    hash_probe probe = hash_index_probe(&library->by_name, hash_bytes(name, strlen(name), 0));
    for (uint32_t found; (found = hash_index_next(&library->by_name, &probe)) != 0;) {
        if (strcmp(library->all.items[found - 1]->name, name) == 0) {
            return library->all.items[found - 1];
        }
    }
    return NULL;
}

static prefab_version *find_version(const prefab *found, uint64_t hash) {
    for (size_t i = found->versions.count; i-- > 0;) {
        if (found->versions.items[i]->hash == hash) {
            return found->versions.items[i];
        }
    }
    return NULL;
}

bool prefab_is_stand_in(const instar_engine *engine, uint32_t object) {
    uint32_t root = prefab_root_of(engine, object);
    if (root == NO_INDEX) {
        return false;
    }
    const prefab_link *link = prefab_link_of(engine, root);
    const prefab *found = prefab_known(engine, instar_string_text(engine, link->prefab));
    const prefab_version *version = found ? find_version(found, link->version) : NULL;
    return link->version == PREFAB_MISSING ||
           (version && content_find_object(&version->objects,
                                           prefab_link_of(engine, object)->part) == NO_INDEX);
}

static prefab *record_for(instar_engine *engine, const char *name) {
    prefab *found = name ? prefab_known(engine, name) : NULL;
    reason why;
    if (!found && !name_check(name, "a prefab's name", &why)) {
        engine_fail(engine, why.code, "%s", why.text);
        return NULL;
    }
    return found || !name ? found : add_record(engine, name);
}

/* `found->text` is empty. */
static bool take_source(instar_engine *engine, prefab *found, instar_scene_source source) {
    if (source.path) {
        char *path = memory_duplicate_text(&engine->allocator, source.path, strlen(source.path));
        if (!path) {
            return engine_out_of_memory(engine, "load a prefab");
        }
        memory_free(&engine->allocator, found->path);
        found->path = path;
    }
    if (source.text.length > SCENE_MAX_BYTES || (!source.text.data && source.text.length > 0)) {
        return engine_fail(engine, source.text.data ? INSTAR_ERROR_LIMIT : INSTAR_ERROR_ARGUMENT,
                           "cannot load the prefab \"%s\": the text is %s", found->name,
                           source.text.data ? "larger than a scene file may be" : "NULL");
    }
    found->text = (text_buffer){.allocator = &engine->allocator};
    text_append_bytes(&found->text, source.text.data, source.text.length);
    found->has_text = !found->text.failed;
    return found->has_text || engine_out_of_memory(engine, "load a prefab");
}

prefab *prefab_find(instar_engine *engine, const char *name, reason *absence) {
    prefab *found = record_for(engine, name);
    if (!found || found->has_text) {
        return found;
    }
    instar_prefab_store store = prefabs_of(engine)->store;
    instar_scene_source source = {0};
    engine->seal_depth++;
    const char *problem = store.find ? store.find(store.user, name, &source)
                                     : "none of that name is loaded, and the host has set no store";
    engine->seal_depth--;
    if (problem && strcmp(problem, PREFAB_STORE_OUT_OF_MEMORY) == 0) {
        engine_out_of_memory(engine, "load a prefab");
        return NULL;
    }
    if (problem) {
        refuse(absence, INSTAR_ERROR_FILE, "%s", problem);
        return found;
    }
    return take_source(engine, found, source) ? found : NULL;
}

bool prefab_check_no_cycle(instar_engine *engine, const prefab *inner, reason *why) {
    const prefab_library *library = prefabs_of(engine);
    reason chain = {0};
    for (size_t i = 0; i < library->reading_count; i++) {
        if (library->reading[i] == inner || chain.code != INSTAR_OK) {
            refuse(&chain, INSTAR_ERROR_FILE, "%s\"%s\" contains ", chain.text,
                   library->reading[i]->name);
        }
    }
    return chain.code == INSTAR_OK ||
           refuse(why, INSTAR_ERROR_FILE, "prefabs form a cycle: %s\"%s\"", chain.text,
                  inner->name);
}

static bool fail_too_deep(instar_engine *engine) {
    return engine_fail(engine, INSTAR_ERROR_LIMIT,
                       "%s: prefabs are nested deeper than the limit, %d",
                       prefab_label(prefabs_of(engine)->reading[0]), INSTAR_MAX_PREFAB_DEPTH);
}

/* Takes over `made`, unless the prefab has had the same content before. */
static bool make_latest(instar_engine *engine, prefab *found, prefab_version *made) {
    prefab_version *known = find_version(found, made->hash);
    if (known) {
        prefab_version outdated = *known;
        *known = *made;
        *made = outdated;
        prefab_version_destroy(made);
        found->latest = known;
        return true;
    }
    if (!ARRAY_PUSH(&engine->allocator, &found->versions, made)) {
        prefab_version_destroy(made);
        return engine_out_of_memory(engine, "load a prefab");
    }
    found->latest = made;
    return true;
}

static bool read_text(instar_engine *engine, prefab *found) {
    prefab_library *library = prefabs_of(engine);
    reason why;
    if (!prefab_check_no_cycle(engine, found, &why)) {
        return engine_fail(engine, why.code, "%s: %s",
                           prefab_label(library->reading[library->reading_count - 1]), why.text);
    }
    if (library->reading_count == INSTAR_MAX_PREFAB_DEPTH) {
        return fail_too_deep(engine);
    }
    library->reading[library->reading_count++] = found;
    found->depth = 1;
    prefab_version *made = prefab_version_read(engine, found);
    library->reading_count--;
    library->type_count = made ? engine->types.by_tag.count : library->type_count;
    return made && make_latest(engine, found, made);
}

/* A text that no longer fits the schemas is reported once, and what it last gave is migrated. */
static bool follow_schemas(instar_engine *engine, prefab *found) {
    prefab_version *latest = found->latest;
    if (!content_is_outdated(&latest->objects) && latest->checked_at == found->read_at) {
        latest->checked_at = engine->types.version;
        return true;
    }
    return read_text(engine, found) || (engine->last_error_code != INSTAR_ERROR_OUT_OF_MEMORY &&
                                        prefab_version_migrate(latest, latest));
}

bool prefab_note_contained(instar_engine *engine, prefab *inner) {
    const prefab_library *library = prefabs_of(engine);
    if (library->reading_count == 0) {
        return true;
    }
    prefab *outer = library->reading[library->reading_count - 1];
    if (inner->depth >= INSTAR_MAX_PREFAB_DEPTH) {
        return fail_too_deep(engine);
    }
    outer->depth = inner->depth >= outer->depth ? inner->depth + 1 : outer->depth;
    for (size_t i = 0; i < outer->contained.count; i++) {
        if (outer->contained.items[i] == inner) {
            return true;
        }
    }
    return ARRAY_PUSH(&engine->allocator, &outer->contained, inner) ||
           engine_out_of_memory(engine, "load a prefab");
}

const prefab_version *prefab_latest(instar_engine *engine, prefab *found) {
    if (!found->has_text) {
        return &prefabs_of(engine)->missing;
    }
    if (found->read_at != engine->types.version) {
        if (!(found->read_at == 0 ? read_text(engine, found) : follow_schemas(engine, found))) {
            return NULL;
        }
        found->read_at = found->latest->checked_at = engine->types.version;
    }
    return found->latest;
}

prefab *prefab_require(instar_engine *engine, const char *name, const char *verb) {
    reason absence;
    prefab *found = prefab_find(engine, name, &absence);
    if (found && !found->has_text) {
        engine_fail(engine, INSTAR_ERROR_FILE, "cannot %s the prefab \"%s\": %s", verb, name,
                    absence.text);
        return NULL;
    }
    return found && prefab_latest(engine, found) ? found : NULL;
}

const prefab_version *prefab_version_for(instar_engine *engine, const char *name, uint64_t hash) {
    if (hash == PREFAB_MISSING) {
        return &prefabs_of(engine)->missing;
    }
    reason absence;
    prefab *found = prefab_find(engine, name, &absence);
    const prefab_version *latest = found ? prefab_latest(engine, found) : NULL;
    prefab_version *known = latest && hash != PREFAB_LATEST ? find_version(found, hash) : NULL;
    if (!known) {
        return latest;
    }
    return prefab_version_migrate(known, latest) ? known : NULL;
}

void prefabs_follow_schemas(instar_engine *engine) {
    prefab_library *library = prefabs_of(engine);
    for (size_t i = 0; i < library->all.count; i++) {
        prefab *known = library->all.items[i];
        const prefab_version *latest = known->latest ? prefab_latest(engine, known) : NULL;
        for (size_t j = 0; latest && j < known->versions.count; j++) {
            prefab_version_migrate(known->versions.items[j], latest);
        }
    }
}

static void mark_changing(const prefab_library *library, prefab *changed) {
    changed->is_changing = true;
    changed->replaced = changed->latest;
    changed->read_at = 0;
    for (size_t i = 0; i < library->all.count; i++) {
        prefab *outer = library->all.items[i];
        for (size_t j = 0; !outer->is_changing && j < outer->contained.count; j++) {
            if (outer->contained.items[j] == changed) {
                mark_changing(library, outer);
            }
        }
    }
}

bool prefab_change_begin(instar_engine *engine, const char *name, instar_scene_source source,
                         prefab_change *change) {
    const prefab_library *library = prefabs_of(engine);
    prefab *changed = record_for(engine, name);
    *change = (prefab_change){.changed = changed};
    if (!changed) {
        return false;
    }
    change->old_text = changed->text;
    change->had_text = changed->has_text;
    changed->text = (text_buffer){.allocator = &engine->allocator};
    mark_changing(library, changed);
    bool is_good = take_source(engine, changed, source) && prefab_latest(engine, changed);
    for (size_t i = 0; is_good && i < library->all.count; i++) {
        prefab *other = library->all.items[i];
        is_good = !other->is_changing || !other->replaced || prefab_latest(engine, other);
    }
    return is_good;
}

static void forget_oldest_version(prefab *changed) {
    prefab_version **first = changed->versions.items;
    first += *first == changed->latest;
    prefab_version_destroy(*first);
    size_t after = --changed->versions.count - (size_t)(first - changed->versions.items);
    memmove((void *)first, (void *)(first + 1), after * ARRAY_ITEM_SIZE(&changed->versions));
}

void prefab_change_end(instar_engine *engine, prefab_change *change, bool is_kept) {
    const prefab_library *library = prefabs_of(engine);
    if (!change->changed) {
        return;
    }
    text_buffer_free(is_kept ? &change->old_text : &change->changed->text);
    if (!is_kept) {
        change->changed->text = change->old_text;
        change->changed->has_text = change->had_text;
    }
    for (size_t i = 0; i < library->all.count; i++) {
        prefab *other = library->all.items[i];
        if (other->is_changing && !is_kept) {
            other->latest = other->replaced;
            other->read_at = other->latest ? other->latest->checked_at : 0;
        }
        if (other->is_changing && is_kept && other->versions.count > MOST_VERSIONS_KEPT) {
            forget_oldest_version(other);
        }
        other->is_changing = false;
    }
}

instar_text instar_prefab_text(instar_engine *engine, const char *name) {
    const prefab *found = engine_check_unsealed(engine, "read a prefab")
                              ? prefab_require(engine, name, "read")
                              : NULL;
    return found ? (instar_text){text_buffer_text(&found->text), found->text.length}
                 : (instar_text){0};
}
