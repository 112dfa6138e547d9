#include "files/prefab_overrides.h"

#include "core/field.h"
#include "files/content_copy.h"
#include "files/content_read.h"

#include <instar/object.h>

/* One of the current part's components. */
typedef struct component_finding {
    uint8_t *causes; /* NULL while it has no override */
    bool is_inherited, has_other_id;
} component_finding;

typedef struct finding {
    const found_instance *found;
    content *source;
    content expected; /* scratch: the prefab's components, under the instance's ids */
    content unused;
    id_map map;
    uint32_t last_entry;

    uint32_t object; /* the current part's, in the flat content */
    component_finding *components;
} finding;

static const content_object *flat_object(const finding *work, uint32_t part) {
    return &work->found->flat->objects.items[work->found->parts.items[part].object];
}

static uint32_t find_counterpart(const finding *work, const content_component *original) {
    return content_find_component(work->found->flat,
                                  work->found->parts.items[original->object].object, original->type,
                                  id_map_find(&work->map, original->target).id);
}

static void map_ids(finding *work) {
    const found_instance *found = work->found;
    const content *base = &found->base->objects;
    instar_uuid root = flat_object(work, found->base->root)->id;
    for (uint32_t i = 0; i < base->objects.count; i++) {
        work->map.objects[i] = found->parts.items[i].object != NO_INDEX
                                   ? (mapped_id){flat_object(work, i)->id, false}
                                   : (mapped_id){id_of_part(root, base->objects.items[i].id), true};
    }
    id_map_derive_components(&work->map);
    for (size_t i = 0; i < base->components.count; i++) {
        uint32_t live = find_counterpart(work, &base->components.items[i]);
        work->map.components[i].is_absent = live == NO_INDEX;
        if (live != NO_INDEX && !instar_uuid_is_none(found->flat->components.items[live].id)) {
            work->map.components[i].id = found->flat->components.items[live].id;
        }
    }
}

/* It has, if it was removed and added again. */
static bool has_other_id(const finding *work, const content_component *original, instar_uuid id) {
    instar_uuid owner = work->found->base->objects.objects.items[original->object].id;
    return !instar_uuid_is_none(original->id) &&
           !instar_uuid_equal(id_moved(original->id, owner, work->map.objects[original->object].id),
                              id);
}

static component_finding *finding_for(const finding *work, uint32_t component) {
    return &work->components[component -
                             work->found->flat->objects.items[work->object].first_component];
}

static bool note_cause(finding *work, uint32_t component, size_t field, override_cause cause) {
    const schema *layout = work->found->flat->components.items[component].row.layout;
    component_finding *noted = finding_for(work, component);
    if (!noted->causes) {
        noted->causes = content_allocate(work->source, layout->info.field_count, 1);
    }
    if (noted->causes && noted->causes[field] < cause) {
        noted->causes[field] = (uint8_t)cause;
    }
    return noted->causes != NULL;
}

static bool note_marks(finding *work, instar_string marks, content_object *entry) {
    const content *flat = work->found->flat;
    instar_text rest = strings_text(&flat->engine->strings, marks);
    bool is_good = true;
    for (prefab_mark mark; is_good && prefab_mark_next(flat->engine, &rest, &mark);) {
        if (!mark.type) {
            *(strcmp(mark.field, MARK_NAME) == 0     ? &entry->name_cause
              : strcmp(mark.field, MARK_ACTIVE) == 0 ? &entry->active_cause
                                                     : &entry->parent_cause) = OVERRIDE_MARKED;
            continue;
        }
        const instar_schema_info *info = &mark.type->schema->info;
        size_t field = (size_t)(field_find(info, instar_value_string(mark.field).as.text, NULL) -
                                info->fields);
        uint32_t component = content_find_component(flat, work->object, mark.type, mark.target);
        is_good = component == NO_INDEX || note_cause(work, component, field, OVERRIDE_MARKED);
    }
    return is_good;
}

static bool note_removal(finding *work, const content_component *original) {
    mapped_id target = id_map_find(&work->map, original->target);
    if (target.is_absent) {
        return true; /* it went with its target */
    }
    content_component *removal =
        content_add_component(work->source, original->type, original->row.layout);
    if (removal) {
        removal->role = ROLE_REMOVED;
        removal->target = target.id;
    }
    return removal != NULL;
}

static bool compare_component(finding *work, const content_component *original) {
    const content *flat = work->found->flat;
    uint32_t position = find_counterpart(work, original);
    if (position == NO_INDEX || id_map_find(&work->map, original->target).is_absent) {
        return note_removal(work, original);
    }
    const content_component *live = &flat->components.items[position];
    finding_for(work, position)->is_inherited = true;
    if (type_has_flag(live->type, INSTAR_SCHEMA_UNPARSED)) {
        return true;
    }
    const content_component *expected =
        content_copy_component(&work->expected, &work->found->base->objects, original, &work->map);
    const instar_schema_info *info = &live->row.layout->info;
    bool is_good = expected != NULL;
    for (size_t i = 0; is_good && i < info->field_count; i++) {
        is_good = content_field_equal(&info->fields[i], flat, live->row.bytes, &work->expected,
                                      expected->row.bytes) ||
                  note_cause(work, position, i, OVERRIDE_DIFFERS);
    }
    finding_for(work, position)->has_other_id = has_other_id(work, original, live->id);
    return is_good;
}

static bool add_departures(finding *work, bool is_stand_in) {
    const content *flat = work->found->flat;
    for (uint32_t i = 0; i < flat->objects.items[work->object].component_count; i++) {
        const content_component *live = content_component_of(flat, work->object, i);
        component_finding noted = work->components[i];
        if (live->type == prefab_link_type(flat->engine) ||
            (is_stand_in && type_has_flag(live->type, INSTAR_SCHEMA_REQUIRED)) ||
            (noted.is_inherited && !noted.causes && !noted.has_other_id)) {
            continue;
        }
        content_component *copy = content_copy_component(work->source, flat, live, NULL);
        if (copy && noted.is_inherited) {
            size_t field_count = live->row.layout->info.field_count;
            copy->role = ROLE_OVERRIDE;
            copy->id = noted.has_other_id ? live->id : (instar_uuid){{0}};
            copy->causes =
                noted.causes ? noted.causes : content_allocate(work->source, field_count, 1);
        }
        if (!copy || (noted.is_inherited && !copy->causes)) {
            return false;
        }
    }
    return true;
}

/* An override that was unparsed is in the live values once its type has woken. */
static void take_over_marks(const content_component *live, const content_component *unused) {
    for (size_t i = 0; live->causes && unused->causes && i < live->row.layout->info.field_count;
         i++) {
        live->causes[i] = unused->causes[i] != OVERRIDE_NONE ? OVERRIDE_MARKED : live->causes[i];
    }
}

/* To the latest entry, where what is in use goes first. */
static bool add_unused_components(finding *work, uint32_t kept) {
    content *source = work->source;
    const content_object *entry = &source->objects.items[source->objects.count - 1];
    uint32_t in_use = entry->component_count;
    for (uint32_t i = 0; i < work->unused.objects.items[kept].component_count; i++) {
        const content_component *component = content_component_of(&work->unused, kept, i);
        bool is_shadowed = false;
        for (uint32_t j = 0; j < in_use; j++) {
            const content_component *other = &source->components.items[entry->first_component + j];
            if (other->type == component->type &&
                instar_uuid_equal(other->target, component->target)) {
                take_over_marks(other, component);
                is_shadowed = true;
            }
        }
        content_component *copy =
            is_shadowed ? NULL : content_copy_component(source, &work->unused, component, NULL);
        if (!is_shadowed && !copy) {
            return false;
        }
        if (copy) {
            copy->is_unused = true;
        }
    }
    work->unused.objects.items[kept].role = OBJECT_DROPPED;
    return true;
}

static uint32_t find_unused_entry(const finding *work, uint32_t part, instar_uuid id) {
    if (part == work->found->base->root) {
        return work->unused.objects.count > 0 ? 0 : NO_INDEX;
    }
    return content_find_object(&work->unused, id);
}

static void link_entry(finding *work) {
    uint32_t entry = (uint32_t)work->source->objects.count - 1;
    work->source->objects.items[work->last_entry].next_part = entry;
    work->last_entry = entry;
}

static content_object describe_entry(const finding *work, uint32_t part, const prefab_link *link) {
    const prefab_version *base = work->found->base;
    bool is_stand_in = part >= base->objects.objects.count;
    content_object original = is_stand_in ? (content_object){0} : base->objects.objects.items[part];
    content_object entry = *flat_object(work, part);
    entry.name_cause = entry.name.id != original.name.id ? OVERRIDE_DIFFERS : OVERRIDE_NONE;
    entry.active_cause = entry.inactive != original.inactive ? OVERRIDE_DIFFERS : OVERRIDE_NONE;
    if (part == base->root) {
        entry.role = OBJECT_INSTANCE;
        entry.prefab = link->prefab;
        entry.version = link->version;
        return entry;
    }
    instar_uuid parent = work->map.objects[is_stand_in ? base->root : base->parents[part]].id;
    entry.parent_cause = instar_uuid_equal(entry.parent, parent) ? OVERRIDE_NONE : OVERRIDE_DIFFERS;
    entry.role = OBJECT_PART;
    entry.part = link->part;
    if (!is_stand_in && !work->found->parts.items[part].is_parent &&
        instar_uuid_equal(entry.id, id_of_part(work->map.objects[base->root].id, link->part))) {
        entry.id = (instar_uuid){{0}};
    }
    return entry;
}

static bool says_nothing(const content_object *entry) {
    return entry->component_count == 0 && instar_uuid_is_none(entry->id) &&
           (entry->name_cause | entry->active_cause | entry->parent_cause) == OVERRIDE_NONE;
}

static bool add_entry(finding *work, uint32_t part) {
    const prefab_version *base = work->found->base;
    bool is_stand_in = part >= base->objects.objects.count || base->hash == PREFAB_MISSING;
    work->object = work->found->parts.items[part].object;
    work->components = content_allocate(
        &work->expected, flat_object(work, part)->component_count * sizeof *work->components,
        sizeof(void *));
    const prefab_link *link = prefab_link_in(work->found->flat, work->object);
    content_object *entry = content_add_object(work->source, describe_entry(work, part, link));
    bool is_good = entry && work->components && note_marks(work, link->marks, entry);
    for (uint32_t i = 0;
         is_good && !is_stand_in && i < base->objects.objects.items[part].component_count; i++) {
        is_good = compare_component(work, content_component_of(&base->objects, part, i));
    }
    uint32_t kept = find_unused_entry(work, part, link->part);
    if (!is_good || !add_departures(work, is_stand_in) ||
        (kept != NO_INDEX && !add_unused_components(work, kept))) {
        return false;
    }
    if (part == base->root) {
        work->last_entry = (uint32_t)work->source->objects.count - 1;
    } else if (says_nothing(entry)) {
        work->source->objects.count--;
    } else {
        link_entry(work);
    }
    return true;
}

/* The descendants of a removed part go without saying, but for those that live on elsewhere: if the
 * prefab were rearranged, they would come back with ids that are taken. */
static bool add_removal(finding *work, uint32_t part) {
    const prefab_version *base = work->found->base;
    instar_uuid id = base->objects.objects.items[part].id;
    uint32_t kept = content_find_object(&work->unused, id);
    if (kept != NO_INDEX) {
        work->unused.objects.items[kept].role = OBJECT_DROPPED;
    }
    instar_uuid own_id = work->map.objects[part].id;
    if (work->map.objects[base->parents[part]].is_absent &&
        content_find_object(work->found->flat, own_id) == NO_INDEX &&
        instar_object_from_id(work->source->engine, own_id).id == 0) {
        return true;
    }
    if (!content_add_object(work->source,
                            (content_object){.role = OBJECT_REMOVED_PART, .part = id})) {
        return false;
    }
    link_entry(work);
    return true;
}

/* They are looked up by part, so each entry swaps its two ids. */
static bool read_unused(finding *work, instar_string stored) {
    instar_engine *engine = work->source->engine;
    instar_scene_source text = {"an instance's unused overrides",
                                strings_text(&engine->strings, stored)};
    if (text.text.length > 0 && !content_read(&work->unused, text)) {
        return false;
    }
    for (size_t i = 0; i < work->unused.objects.count; i++) {
        content_object *entry = &work->unused.objects.items[i];
        instar_uuid id = entry->id;
        entry->id = entry->part;
        entry->part = id;
    }
    return text.text.length == 0 || content_index(&work->unused) ||
           engine_out_of_memory(engine, "find overrides");
}

static bool add_unused_entry(finding *work, uint32_t kept) {
    content_object entry = work->unused.objects.items[kept];
    entry.id = entry.part;
    entry.part = work->unused.objects.items[kept].id;
    entry.is_unused = true;
    if (!content_add_object(work->source, entry)) {
        return false;
    }
    link_entry(work);
    return add_unused_components(work, kept);
}

static bool add_entries(finding *work) {
    const found_instance *found = work->found;
    if (!id_map_start(&work->map, &found->base->objects) ||
        !content_add_object(&work->expected, (content_object){0})) {
        return false;
    }
    map_ids(work);
    bool is_good = add_entry(work, found->base->root);
    for (uint32_t part = 0; is_good && part < found->parts.count; part++) {
        if (part != found->base->root) {
            is_good = found->parts.items[part].object != NO_INDEX ? add_entry(work, part)
                                                                  : add_removal(work, part);
        }
    }
    for (uint32_t kept = 1; is_good && kept < work->unused.objects.count; kept++) {
        is_good =
            work->unused.objects.items[kept].role == OBJECT_DROPPED || add_unused_entry(work, kept);
    }
    return is_good;
}

bool overrides_find(const found_instance *found, content *source) {
    instar_engine *engine = source->engine;
    finding work = {
        .found = found, .source = source, .expected.engine = engine, .unused.engine = engine};
    const prefab_link *link =
        prefab_link_in(found->flat, found->parts.items[found->base->root].object);
    bool is_good = read_unused(&work, link->unused) &&
                   (add_entries(&work) || engine_out_of_memory(engine, "find overrides"));
    id_map_free(&work.map);
    content_free(&work.expected);
    content_free(&work.unused);
    return is_good;
}
