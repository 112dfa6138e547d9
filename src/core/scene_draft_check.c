/* Checking a draft's ids and hierarchy, against itself and against the other loaded scenes. */
#include "core/scene_draft_parts.h"

#include "base/hash.h"
#include "core/ids.h"
#include "core/referents.h"

#include <instar/component.h>
#include <instar/object.h>

typedef struct draft_check {
    scene_draft *draft;
    uint32_t scene; /* NO_INDEX to leave the loaded scenes out of it */
    draft_problem *problem;
    draft_problem_handler *handle; /* without one, the first problem ends the check */
    void *user;
} draft_check;

/* Whether the check goes on after the problem, whose reason has been given. */
static bool blame(const draft_check *check, size_t object, uint32_t tag) {
    check->problem->object = object;
    check->problem->type = type_with_tag(&check->draft->engine->types, tag);
    return check->handle && check->handle(check->user, check->problem);
}

static bool blame_memory(const draft_check *check) {
    refuse_out_of_memory(&check->problem->why);
    blame(check, SIZE_MAX, 0);
    return false;
}

static bool blame_component(const draft_check *check, const draft_component *part) {
    return blame(check, part->object, part->tag);
}

static bool refuse_id(const draft_check *check, const char *before, instar_uuid id,
                      const char *after) {
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(id, text);
    return refuse(&check->problem->why, INSTAR_ERROR_REFUSED, "%s %s %s", before, text, after);
}

uint32_t scene_draft_find_object(const scene_draft *draft, instar_uuid id) {
    hash_probe probe = hash_index_probe(&draft->objects_by_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(&draft->objects_by_id, &probe)) != 0;) {
        if (instar_uuid_equal(draft->objects.items[found - 1].id, id)) {
            return found - 1;
        }
    }
    return NO_INDEX;
}

static bool has_other_objects(const draft_check *check) {
    const object_table *objects = &check->draft->engine->objects;
    return check->scene != NO_INDEX &&
           objects->live_count > objects->scenes.items[check->scene].object_count;
}

static bool is_elsewhere(const draft_check *check, instar_object object) {
    const object_record *record = object_lookup(&check->draft->engine->objects, object);
    return record && record->scene != check->scene;
}

static void make_missing_ids(scene_draft *draft) {
    draft->id_source = draft->engine->objects.id_source;
    for (size_t i = 0; i < draft->objects.count; i++) {
        id_source_stir(&draft->id_source, &draft->objects.items[i].id, sizeof(instar_uuid));
    }
    for (size_t i = 0; i < draft->objects.count; i++) {
        if (instar_uuid_is_none(draft->objects.items[i].id)) {
            draft->objects.items[i].id = id_source_next(&draft->id_source);
        }
    }
}

static bool check_object_ids(const draft_check *check) {
    scene_draft *draft = check->draft;
    for (uint32_t i = 0; i < draft->objects.count; i++) {
        instar_uuid id = draft->objects.items[i].id;
        bool is_repeated = scene_draft_find_object(draft, id) != NO_INDEX;
        if (!is_repeated && !(has_other_objects(check) &&
                              is_elsewhere(check, instar_object_from_id(draft->engine, id)))) {
            hash_index_insert(&draft->objects_by_id, hash_uuid(id), i + 1);
            continue;
        }
        refuse_id(check, "duplicate id", id,
                  is_repeated ? "(an earlier object has it too)"
                              : "(an object in another loaded scene has it)");
        if (!blame(check, i, 0)) {
            return false;
        }
    }
    return true;
}

static bool find_parents(const draft_check *check) {
    scene_draft *draft = check->draft;
    for (uint32_t i = 0; i < draft->objects.count; i++) {
        instar_uuid parent = draft->objects.items[i].parent;
        bool is_root = instar_uuid_is_none(parent);
        draft->parents[i] = is_root ? NO_INDEX : scene_draft_find_object(draft, parent);
        if (!is_root && draft->parents[i] == NO_INDEX) {
            refuse_id(check, "its parent", parent, "is not in this scene");
            if (!blame(check, i, 0)) {
                return false;
            }
        }
    }
    return true;
}

/* Each climb stops at the first object that any climb has passed. If it was this one, it went
 * round. */
static bool check_no_cycle(const draft_check *check) {
    const scene_draft *draft = check->draft;
    const instar_allocator *allocator = &draft->engine->allocator;
    uint32_t *climbs = memory_allocate_zeroed(allocator, draft->objects.count, sizeof *climbs);
    if (!climbs) {
        return blame_memory(check);
    }
    bool goes_on = true;
    for (uint32_t start = 0; goes_on && start < draft->objects.count; start++) {
        uint32_t at = start;
        for (; at != NO_INDEX && climbs[at] == 0; at = draft->parents[at]) {
            climbs[at] = start + 1;
        }
        if (at != NO_INDEX && climbs[at] == start + 1) {
            refuse(&check->problem->why, INSTAR_ERROR_REFUSED,
                   "its parents lead back to itself, which is a cycle");
            goes_on = blame(check, at, 0);
        }
    }
    memory_free(allocator, climbs);
    return goes_on;
}

static instar_uuid derived_id(const scene_draft *draft, const draft_component *part) {
    return id_salted(draft->objects.items[part->object].id, draft_type(draft, part));
}

static instar_uuid component_id(const scene_draft *draft, const draft_component *part) {
    return part->id != NO_INDEX ? draft->ids.items[part->id] : derived_id(draft, part);
}

/* Forgets the given ids that are the derived ones, and says whether any own id is in play. */
static bool find_own_ids(scene_draft *draft) {
    size_t count = 0;
    for (size_t i = 0; i < draft->rows.count; i++) {
        draft->rows.items[i].own_id_count = 0;
    }
    for (size_t i = 0; i < draft->components.count; i++) {
        draft_component *part = &draft->components.items[i];
        if (part->id != NO_INDEX && !type_is_relationship(draft_type(draft, part)) &&
            instar_uuid_equal(component_id(draft, part), derived_id(draft, part))) {
            part->id = NO_INDEX;
        }
        draft->rows.items[part->tag].own_id_count += part->id != NO_INDEX;
        count += part->id != NO_INDEX;
    }
    for (size_t i = 0; i < draft->engine->types.by_tag.count; i++) {
        count += draft->engine->types.by_tag.items[i]->pool.slots_by_own_id.count;
    }
    return count > 0;
}

static const draft_component *find_component(const scene_draft *draft, const hash_index *by_id,
                                             instar_uuid id) {
    hash_probe probe = hash_index_probe(by_id, hash_uuid(id));
    for (uint32_t found; (found = hash_index_next(by_id, &probe)) != 0;) {
        if (instar_uuid_equal(component_id(draft, &draft->components.items[found - 1]), id)) {
            return &draft->components.items[found - 1];
        }
    }
    return NULL;
}

static bool id_is_taken(const draft_check *check, const hash_index *seen, instar_uuid id) {
    const scene_draft *draft = check->draft;
    if (find_component(draft, seen, id)) {
        return true;
    }
    instar_component live = has_other_objects(check) ? instar_component_from_id(draft->engine, id)
                                                     : (instar_component){0};
    return live.id != 0 && is_elsewhere(check, instar_component_object(draft->engine, live));
}

/* Derived ids differ whenever their objects' ids do, so only own ids call for this. */
static bool check_component_ids(const draft_check *check) {
    const scene_draft *draft = check->draft;
    hash_index seen = {0};
    bool is_sound = hash_index_reserve(&draft->engine->allocator, &seen, draft->components.count) ||
                    blame_memory(check);
    for (uint32_t i = 0; is_sound && i < draft->components.count; i++) {
        const draft_component *part = &draft->components.items[i];
        if (part->id == NO_INDEX && type_is_relationship(draft_type(draft, part))) {
            continue; /* it is given a free one */
        }
        instar_uuid id = component_id(draft, part);
        if (!id_is_taken(check, &seen, id)) {
            hash_index_insert(&seen, hash_uuid(id), i + 1);
            continue;
        }
        refuse_id(check, "duplicate id", id,
                  "(another component has it; leave it out to get a new one)");
        is_sound = blame_component(check, part);
    }
    hash_index_free(&draft->engine->allocator, &seen);
    return is_sound;
}

/* Refuses an edge that clashes with one in `seen`, and otherwise adds it. */
static bool check_edge(const draft_check *check, hash_index *seen, uint32_t position) {
    const scene_draft *draft = check->draft;
    const draft_edge *edge = &draft->edges.items[position];
    const draft_component *part = &draft->components.items[edge->component];
    bool is_exclusive = type_has_flag(draft_type(draft, part), INSTAR_SCHEMA_EXCLUSIVE);
    if (instar_uuid_is_none(edge->target)) {
        return refuse(&check->problem->why, INSTAR_ERROR_REFUSED,
                      "it is a relationship, and needs a \"target\" with an object's id");
    }
    uint64_t hash = hash_combine(handle_make(part->object, part->tag),
                                 is_exclusive ? 0 : hash_uuid(edge->target));
    hash_probe probe = hash_index_probe(seen, hash);
    for (uint32_t found; (found = hash_index_next(seen, &probe)) != 0;) {
        const draft_edge *other = &draft->edges.items[found - 1];
        const draft_component *other_part = &draft->components.items[other->component];
        if (other_part->object != part->object || other_part->tag != part->tag) {
            continue;
        }
        if (is_exclusive) {
            return refuse(&check->problem->why, INSTAR_ERROR_REFUSED,
                          "it is exclusive, and the object has more than one; keep one");
        }
        if (instar_uuid_equal(other->target, edge->target)) {
            return refuse_id(check, "the object has two for the target", edge->target,
                             "(keep one)");
        }
    }
    hash_index_insert(seen, hash, position + 1);
    return true;
}

static bool check_edges(const draft_check *check) {
    const scene_draft *draft = check->draft;
    hash_index seen = {0};
    bool is_sound = hash_index_reserve(&draft->engine->allocator, &seen, draft->edges.count) ||
                    blame_memory(check);
    for (uint32_t i = 0; is_sound && i < draft->edges.count; i++) {
        is_sound =
            check_edge(check, &seen, i) ||
            blame_component(check, &draft->components.items[draft->edges.items[i].component]);
    }
    hash_index_free(&draft->engine->allocator, &seen);
    return is_sound;
}

/* The components are in the order of their objects. */
static bool object_has(const scene_draft *draft, uint32_t object, const component_type *type) {
    const draft_component *parts = draft->components.items;
    size_t low = 0;
    for (size_t high = draft->components.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (parts[middle].object < object) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < draft->components.count && parts[low].object == object; low++) {
        if (draft_type(draft, &parts[low]) == type) {
            return true;
        }
    }
    return false;
}

/* The name for referent_refuse, or NULL if the target fits or is not in the draft. */
static const char *unfit_target(const scene_draft *draft, const hash_index *components_by_id,
                                const draft_reference *reference) {
    const component_type *wanted = referent_type(draft->engine, reference->limited);
    if (reference->kind == INSTAR_COMPONENT) {
        const draft_component *part = find_component(draft, components_by_id, reference->target);
        return part && draft_type(draft, part) != wanted ? type_name(draft_type(draft, part))
                                                         : NULL;
    }
    uint32_t object = scene_draft_find_object(draft, reference->target);
    return object != NO_INDEX && !object_has(draft, object, wanted)
               ? instar_string_text(draft->engine, draft->objects.items[object].name)
               : NULL;
}

static bool index_components(const scene_draft *draft, hash_index *by_id) {
    if (!hash_index_reserve(&draft->engine->allocator, by_id, draft->components.count)) {
        return false;
    }
    for (uint32_t i = 0; i < draft->components.count; i++) {
        hash_index_insert(by_id, hash_uuid(component_id(draft, &draft->components.items[i])),
                          i + 1);
    }
    return true;
}

static bool check_referents(const draft_check *check) {
    const scene_draft *draft = check->draft;
    reason *why = &check->problem->why;
    hash_index components_by_id = {0};
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < draft->references.count; i++) {
        const draft_reference *reference = &draft->references.items[i];
        if (!reference->limited) {
            continue;
        }
        is_sound = reference->kind == INSTAR_OBJECT || components_by_id.count > 0 ||
                   index_components(draft, &components_by_id) || blame_memory(check);
        const char *unfit = is_sound ? unfit_target(draft, &components_by_id, reference) : NULL;
        if (unfit) {
            referent_refuse(draft->engine, reference->limited, unfit, why);
            refuse(why, why->code, "%s: %s", reference->limited->name, why->text);
            is_sound = blame_component(check, &draft->components.items[reference->component]);
        }
    }
    hash_index_free(&draft->engine->allocator, &components_by_id);
    return is_sound;
}

static bool check_repeats(const draft_check *check) {
    const scene_draft *draft = check->draft;
    for (size_t i = 0; i < draft->repeated.count; i++) {
        refuse(&check->problem->why, INSTAR_ERROR_REFUSED, "the object has this component twice");
        if (!blame_component(check, &draft->components.items[draft->repeated.items[i]])) {
            return false;
        }
    }
    return true;
}

static bool check_all(const draft_check *check) {
    scene_draft *draft = check->draft;
    const instar_allocator *allocator = &draft->engine->allocator;
    memory_free(allocator, draft->parents);
    hash_index_free(allocator, &draft->objects_by_id);
    draft->parents = memory_allocate(allocator, draft->objects.count * sizeof *draft->parents);
    if (!draft->parents ||
        !hash_index_reserve(allocator, &draft->objects_by_id, draft->objects.count)) {
        return blame_memory(check);
    }
    make_missing_ids(draft);
    return check_repeats(check) && check_object_ids(check) && find_parents(check) &&
           check_no_cycle(check) && check_edges(check) &&
           (!find_own_ids(draft) || check_component_ids(check)) && check_referents(check);
}

bool scene_draft_check(scene_draft *draft, uint32_t scene, draft_problem *problem) {
    return check_all(&(draft_check){.draft = draft, .scene = scene, .problem = problem});
}

void scene_draft_list_problems(scene_draft *draft, draft_problem_handler *handle, void *user) {
    draft_problem problem = {0};
    draft_check check = {draft, NO_INDEX, &problem, handle, user};
    bool goes_on = (scene_draft_finish_object(draft) || blame_memory(&check)) && check_all(&check);
    for (size_t i = 0; goes_on && i < draft->components.count; i++) {
        const draft_component *part = &draft->components.items[i];
        goes_on = schema_validate(draft->engine, draft_type(draft, part)->schema,
                                  draft_bytes(draft, part), &problem.why) ||
                  blame_component(&check, part);
    }
}
