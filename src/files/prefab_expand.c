#include "files/prefab_instance.h"

#include "core/ids.h"
#include "files/content_unparsed.h"
#include "files/scene_error.h"
#include "files/scene_options.h"

#include <instar/object.h>

/* An instance while its objects are added. */
typedef struct adding {
    expanding_instance *work;
    content *flat;
    text_buffer marks; /* of the latest object */
    prefab_link *root_link;
} adding;

/* One that merely differed, and now equals the prefab's value, would otherwise stop being one. */
static void mark_if_due(adding *add, uint8_t cause, bool is_equal, prefab_mark mark) {
    if (cause == OVERRIDE_MARKED || (cause == OVERRIDE_DIFFERS && is_equal)) {
        prefab_mark_append(&add->marks, mark);
    }
}

static bool override_fields(adding *add, content_component *component,
                            const content_component *given) {
    const content *from = add->work->run->source;
    const instar_schema_info *info = &component->type->schema->info;
    bool is_good = content_keep_recorded(add->flat, component, given->recorded);
    for (size_t i = 0; is_good && i < info->field_count; i++) {
        const instar_field_info *field = &info->fields[i];
        uint8_t cause = given->causes ? given->causes[i] : OVERRIDE_MARKED;
        if (cause != OVERRIDE_NONE) {
            char *row = component->row.bytes;
            mark_if_due(add, cause,
                        content_field_equal(field, add->flat, row, from, given->row.bytes),
                        (prefab_mark){component->type, field->name, component->target});
            is_good = content_copy_field(field, add->flat, row, from, given->row.bytes, NULL);
        }
    }
    return is_good;
}

/* Such an override also stays among the unused ones, which is what a save writes. */
static bool override_unparsed(const adding *add, uint32_t part, content_component *component) {
    const expansion *run = add->work->run;
    uint32_t found = content_find_component(run->source, add->work->parts[part].entry,
                                            component->type, component->target);
    const content_component *given =
        found != NO_INDEX ? &run->source->components.items[found] : NULL;
    return !given || given->role != ROLE_OVERRIDE || run->omits_unparsed_overrides ||
           content_unparsed_override(add->flat, (void *)component->row.bytes, run->source,
                                     (void *)given->row.bytes);
}

static bool add_prefab_components(adding *add, uint32_t part) {
    const expanding_instance *work = add->work;
    const content *base = &work->base->objects;
    const content_object *original = &base->objects.items[part];
    bool is_good = true;
    for (uint32_t i = original->first_component;
         is_good && i < original->first_component + original->component_count; i++) {
        if (work->map.components[i].is_absent) {
            continue;
        }
        content_component *copy =
            content_copy_component(add->flat, base, &base->components.items[i], &work->map);
        if (!copy) {
            return false;
        }
        copy->id = work->map.components[i].id;
        if (work->matches[i] != NO_INDEX) {
            is_good =
                override_fields(add, copy, &work->run->source->components.items[work->matches[i]]);
        } else if (type_has_flag(copy->type, INSTAR_SCHEMA_UNPARSED)) {
            is_good = override_unparsed(add, part, copy);
        }
    }
    return is_good;
}

static bool add_own_components(adding *add, uint32_t position) {
    const content *source = add->work->run->source;
    const instance_part *part = &add->work->parts[position];
    const content_object *entry = instance_entry(add->work, part->entry);
    for (uint32_t i = 0; entry && i < entry->component_count; i++) {
        const content_component *component = content_component_of(source, part->entry, i);
        if (!instance_adds(add->work, position, i)) {
            continue;
        }
        part->is_used[i] = true;
        content_component *copy = content_copy_component(add->flat, source, component, NULL);
        if (!copy) {
            return false;
        }
        copy->is_unused = false;
        if (instar_uuid_is_none(copy->id) && !type_is_relationship(copy->type)) {
            copy->id = id_salted(part->id, copy->type);
        }
    }
    return true;
}

static content_object describe_part(adding *add, uint32_t part) {
    const expanding_instance *work = add->work;
    const content_object *root = instance_entry(work, work->entry);
    const content_object *entry = instance_entry(work, work->parts[part].entry);
    bool is_root = part == work->base->root;
    bool is_stand_in = instance_is_stand_in(work, part);
    content_object original =
        is_stand_in ? (content_object){0} : work->base->objects.objects.items[part];
    content_object object = {
        .id = work->parts[part].id,
        .parent = is_root ? root->parent : work->parts[work->parents[part]].id,
        .name = entry && entry->name_cause != OVERRIDE_NONE ? entry->name : original.name,
        .inactive =
            entry && entry->active_cause != OVERRIDE_NONE ? entry->inactive : original.inactive,
        .origin = root->origin,
    };
    if (entry) {
        uint32_t parent = is_stand_in ? work->base->root : work->base->parents[part];
        mark_if_due(add, entry->name_cause, object.name.id == original.name.id,
                    (prefab_mark){.field = MARK_NAME});
        mark_if_due(add, entry->active_cause, object.inactive == original.inactive,
                    (prefab_mark){.field = MARK_ACTIVE});
        mark_if_due(add, is_root ? OVERRIDE_NONE : entry->parent_cause,
                    work->parents[part] == parent, (prefab_mark){.field = MARK_PARENT});
    }
    return object;
}

static bool add_link(adding *add, uint32_t part) {
    const expanding_instance *work = add->work;
    const content_object *root = instance_entry(work, work->entry);
    component_type *type = prefab_link_type(add->flat->engine);
    content_component *added = content_add_component(add->flat, type, type->schema);
    if (!added) {
        return false;
    }
    added->id = id_salted(work->parts[part].id, type);
    prefab_link *link = (void *)added->row.bytes;
    link->part = work->parts[part].part;
    if (part == work->base->root) {
        link->prefab = root->prefab;
        link->version = work->run->is_as_live ? root->version : work->base->hash;
        add->root_link = link;
    }
    return content_set_reference(add->flat, &link->instance, root->id) &&
           prefab_marks_store(add->flat->engine, &add->marks, &link->marks);
}

static bool add_part(adding *add, uint32_t part) {
    const expanding_instance *work = add->work;
    text_buffer_clear(&add->marks);
    add->flat->has_stand_ins |= instance_is_stand_in(work, part);
    return content_add_object(add->flat, describe_part(add, part)) &&
           (instance_is_stand_in(work, part) || add_prefab_components(add, part)) &&
           add_own_components(add, part) && content_add_requirements(add->flat) &&
           (work->run->is_unlinked || add_link(add, part));
}

static bool add_instance(expansion *run, content *flat, uint32_t entry) {
    instar_engine *engine = flat->engine;
    expanding_instance work = {
        .run = run, .entry = entry, .base = run->versions[entry], .scratch.engine = engine};
    adding add = {.work = &work, .flat = flat, .marks.allocator = &engine->allocator};
    bool is_good = instance_match(&work);
    for (uint32_t part = 0; is_good && part < work.count; part++) {
        is_good = work.parts[part].is_absent || add_part(&add, part);
    }
    instar_string ignored;
    is_good = is_good
                  ? instance_keep_unused(&work, add.root_link ? &add.root_link->unused : &ignored)
                  : engine_out_of_memory(engine, "expand a prefab");
    id_map_free(&work.map);
    content_free(&work.scratch);
    text_buffer_free(&add.marks);
    return is_good;
}

static const prefab_version *find_version(expansion *run, const content_object *entry) {
    instar_engine *engine = run->source->engine;
    const char *name = instar_string_text(engine, entry->prefab);
    if (run->is_as_live) {
        return prefab_version_for(engine, name, entry->version);
    }
    reason absence;
    prefab *found = prefab_known(engine, name);
    if (found && !found->has_text && found->missed_at == prefabs_of(engine)->expansions) {
        return prefab_latest(engine, found); /* the store is not asked for each instance */
    }
    found = prefab_find(engine, name, &absence);
    if (!found) {
        return NULL;
    }
    if (!found->has_text && run->file && scene_options_of(engine)->is_strict) {
        engine_fail(engine, INSTAR_ERROR_FILE, "%s: the prefab \"%s\" is missing (%s)",
                    scene_object_place(run->file, entry->origin).text, name, absence.text);
        return NULL;
    }
    found->missed_at = found->has_text ? 0 : prefabs_of(engine)->expansions;
    if (!found->has_text && run->file) {
        engine_log(engine, INSTAR_LOG_WARNING,
                   "%s: the prefab \"%s\" is missing (%s); its instances are empty, and keep their "
                   "overrides",
                   scene_object_place(run->file, entry->origin).text, name, absence.text);
    }
    reason cycle;
    if (run->file && !prefab_check_no_cycle(engine, found, &cycle)) {
        engine_fail(engine, cycle.code, "%s: %s", scene_object_place(run->file, entry->origin).text,
                    cycle.text);
        return NULL;
    }
    const prefab_version *latest = prefab_latest(engine, found);
    return prefab_note_contained(engine, found) ? latest : NULL;
}

bool expansion_begin(expansion *run) {
    const content *source = run->source;
    instar_engine *engine = source->engine;
    size_t limit = run->most_objects > 0 ? run->most_objects : INSTAR_MAX_OBJECTS;
    run->versions = (const prefab_version **)memory_allocate_zeroed(
        &engine->allocator, source->objects.count, sizeof(prefab_version *));
    if (!run->versions) {
        return engine_out_of_memory(engine, "expand a prefab");
    }
    prefabs_of(engine)->expansions++;
    size_t total = 0;
    for (size_t i = 0; i < source->objects.count && total <= limit; i++) {
        const content_object *object = &source->objects.items[i];
        if (object->role == OBJECT_INSTANCE && !(run->versions[i] = find_version(run, object))) {
            return false;
        }
        total += run->versions[i] ? run->versions[i]->objects.objects.count
                                  : object->role == OBJECT_PLAIN;
    }
    return total <= limit ||
           engine_fail(engine, INSTAR_ERROR_LIMIT,
                       "%s: with those of its prefabs it has more objects than the limit, %zu",
                       run->file ? run->file->name : "the scene", limit);
}

bool expansion_add(expansion *run, content *flat, uint32_t object) {
    if (run->versions[object]) {
        return add_instance(run, flat, object);
    }
    return run->source->objects.items[object].role != OBJECT_PLAIN ||
           content_copy_object(flat, run->source, object, NULL) ||
           engine_out_of_memory(flat->engine, "expand a prefab");
}

void expansion_end(expansion *run) {
    instar_engine *engine = run->source->engine;
    if (run->file && run->unused_count > 0) {
        engine_log(engine, INSTAR_LOG_WARNING, "%s: %zu override%s kept but unused: %s%s",
                   run->file->name, run->unused_count, run->unused_count == 1 ? " is" : "s are",
                   run->unused_count == 1 ? "" : "for one, ", run->first_unused.text);
    }
    memory_free(&engine->allocator, (void *)run->versions);
    hash_index_free(&engine->allocator, &run->children_by_parent);
}

bool content_expand(expansion run, content *flat) {
    bool is_good = expansion_begin(&run);
    for (uint32_t i = 0; is_good && i < run.source->objects.count; i++) {
        is_good = expansion_add(&run, flat, i);
    }
    expansion_end(&run);
    return is_good &&
           (content_index(flat) || engine_out_of_memory(flat->engine, "expand a prefab"));
}
