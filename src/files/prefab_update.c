#include "files/prefab_update.h"

#include "files/content_copy.h"
#include "files/prefab_collapse.h"
#include "files/prefab_expand.h"

#include <stdio.h>

typedef enum due_instances {
    DUE_IF_CHANGING,
    DUE_IF_OUTDATED,
    DUE_IF_WITH_UNUSED,
} due_instances;

static bool is_due(instar_engine *engine, const prefab_link *link, due_instances which, bool *due) {
    *due = which == DUE_IF_WITH_UNUSED && link->unused.id != 0;
    if (which == DUE_IF_WITH_UNUSED) {
        return true;
    }
    reason absence;
    const char *name = instar_string_text(engine, link->prefab);
    prefab *found =
        which == DUE_IF_CHANGING ? prefab_known(engine, name) : prefab_find(engine, name, &absence);
    if (which == DUE_IF_CHANGING) {
        *due = found && found->is_changing;
        return true;
    }
    const prefab_version *latest = found ? prefab_latest(engine, found) : NULL;
    *due = latest && found->has_text && (latest->hash != link->version || link->unused.id != 0);
    return latest != NULL;
}

static bool gather_scene(content *live, uint32_t scene, due_instances which) {
    instar_engine *engine = live->engine;
    const object_table *objects = &engine->objects;
    for (uint32_t index = objects->scenes.items[scene].first_root; index != NO_INDEX;) {
        bool due = false;
        if (prefab_is_root(engine, index) &&
            !is_due(engine, prefab_link_of(engine, index), which, &due)) {
            return false;
        }
        if (due && !content_add_subtree(live, index)) {
            return engine_out_of_memory(engine, "update instances");
        }
        index = subtree_walk_next(objects, index, due);
    }
    return true;
}

static bool collapse_due(content *source, due_instances which) {
    instar_engine *engine = source->engine;
    content live = {.engine = engine};
    bool is_good = true;
    for (uint32_t scene = 0; is_good && prefab_link_type(engine)->pool.live_count > 0 &&
                             scene < engine->objects.scenes.count;
         scene++) {
        is_good = stamp_tag(engine->objects.scenes.items[scene].stamp) != TAG_SCENE ||
                  gather_scene(&live, scene, which);
    }
    is_good = is_good &&
              (content_index(&live) || engine_out_of_memory(engine, "update instances")) &&
              content_collapse(&live, source);
    content_free(&live);
    return is_good;
}

static bool begin(instance_update *update, instar_engine *engine, uint32_t root,
                  due_instances which) {
    *update =
        (instance_update){.source.engine = engine, .old.engine = engine, .new.engine = engine};
    update->patch = (world_patch){.old = &update->old, .new = &update->new, .rewrites_links = true};
    return (root != NO_INDEX ? content_collapse_subtree(&update->source, root)
                             : collapse_due(&update->source, which)) &&
           content_expand((expansion){.source = &update->source, .is_as_live = true}, &update->old);
}

bool instance_update_begin(instance_update *update, instar_engine *engine, uint32_t root) {
    return begin(update, engine, root, DUE_IF_CHANGING);
}

bool instance_update_prepare(instance_update *update, const char *action) {
    instar_engine *engine = update->source.engine;
    return (content_index(&update->source) || engine_out_of_memory(engine, action)) &&
           content_expand((expansion){.source = &update->source}, &update->new) &&
           (content_index_component_ids(&update->new) || engine_out_of_memory(engine, action)) &&
           world_patch_prepare(&update->patch, action);
}

void instance_update_end(instance_update *update, bool commits) {
    world_patch_end(&update->patch, commits);
    content_free(&update->source);
    content_free(&update->old);
    content_free(&update->new);
}

static bool update_due(instar_engine *engine, due_instances which) {
    static const char action[] = "update instances";
    if (!engine_check_idle(engine, action)) {
        return false;
    }
    instance_update update;
    bool is_ready =
        begin(&update, engine, NO_INDEX, which) && instance_update_prepare(&update, action);
    instance_update_end(&update, is_ready && update.source.objects.count > 0);
    return is_ready;
}

bool instar_prefab_update_instances(instar_engine *engine) {
    return update_due(engine, DUE_IF_OUTDATED);
}

void prefabs_refresh(instar_engine *engine) {
    prefab_library *library = prefabs_of(engine);
    if (library->refreshed_at != engine->types.version) {
        prefabs_follow_schemas(engine);
        prefab_marks_refresh(engine);
        update_due(engine, DUE_IF_WITH_UNUSED);
        library->refreshed_at = engine->types.version;
    }
}

static bool save(instar_engine *engine, const prefab_replacement *replacement) {
    instar_prefab_store store = prefabs_of(engine)->store;
    engine->seal_depth++;
    const char *problem = replacement->saves && store.save
                              ? store.save(store.user, replacement->name, replacement->source.text)
                              : NULL;
    engine->seal_depth--;
    return !problem || engine_fail(engine, INSTAR_ERROR_FILE, "cannot save the prefab \"%s\": %s",
                                   replacement->name, problem);
}

bool prefab_replace_with(instar_engine *engine, prefab_replacement *replacement) {
    if (!engine_check_idle(engine, "load a prefab")) {
        return false;
    }
    prefab_change change;
    instance_update update = {0};
    bool is_ready = prefab_change_begin(engine, replacement->name, replacement->source, &change);
    if (is_ready) {
        char action[REASON_SIZE];
        (void)snprintf(action, sizeof action, "update the instances of %s",
                       prefab_label(change.changed));
        is_ready = instance_update_begin(&update, engine, NO_INDEX) &&
                   (!replacement->edit || replacement->edit(&update.source, replacement->user)) &&
                   instance_update_prepare(&update, action) && save(engine, replacement);
    }
    prefab_change_end(engine, &change, is_ready);
    instance_update_end(&update, is_ready && update.source.objects.count > 0);
    replacement->counts = update.patch.counts;
    return is_ready;
}

bool instar_prefab_load_text(instar_engine *engine, const char *name, const char *text,
                             size_t length) {
    return prefab_replace_with(engine,
                               &(prefab_replacement){.name = name, .source.text = {text, length}});
}
