/* Putting a draft into the world.
 *
 * The callbacks of the scene's old objects run in the middle, and may use up whatever is merely
 * reserved. So before them each new object claims its record, as a placeholder that nothing can
 * see, and each new row is promised. */
#include "core/scene_draft_parts.h"

#include "core/hierarchy.h"
#include "core/ids.h"
#include "core/lifecycle.h"
#include "core/object.h"
#include "core/references.h"
#include "core/scene.h"

#include <instar/object.h>

#include <string.h>

typedef struct placement {
    scene_draft *draft;
    instar_engine *engine;
    uint32_t scene;
    uint32_t *records; /* for each of the draft's objects */
    uint32_t *claimed;
    size_t claimed_count;
    bool had_placeholders;
} placement;

static uint32_t claim(placement *work, instar_uuid id, bool may_exist) {
    object_table *objects = &work->engine->objects;
    const instar_allocator *allocator = &work->engine->allocator;
    uint32_t index = may_exist ? object_table_find(allocator, objects, id, TAG_ABSENT) : NO_INDEX;
    if (index == NO_INDEX) {
        index = object_table_claim(allocator, objects, id);
        work->claimed[work->claimed_count++] = index;
    }
    return index;
}

/* A reference to a component starts as a placeholder, whatever its target, and is attached later.
 */
static uint64_t resolve(placement *work, const draft_reference *reference) {
    instar_engine *engine = work->engine;
    if (reference->kind == INSTAR_OBJECT) {
        uint32_t position = scene_draft_find_object(work->draft, reference->target);
        if (position != NO_INDEX) {
            return placeholder_handle(engine, work->records[position], INSTAR_OBJECT);
        }
        instar_object live = instar_object_from_id(engine, reference->target);
        const object_record *record = object_lookup(&engine->objects, live);
        if (record && record->scene != work->scene) {
            return live.id;
        }
    }
    return placeholder_handle(engine, claim(work, reference->target, true), reference->kind);
}

static bool claim_records(placement *work, reason *why) {
    const scene_draft *draft = work->draft;
    const instar_allocator *allocator = &work->engine->allocator;
    size_t most = draft->objects.count;
    for (size_t i = 0; i < draft->references.count; i++) {
        const draft_reference *reference = &draft->references.items[i];
        most += reference->kind != INSTAR_OBJECT ||
                scene_draft_find_object(draft, reference->target) == NO_INDEX;
    }
    for (size_t i = 0; i < draft->edges.count; i++) {
        most += scene_draft_find_object(draft, draft->edges.items[i].target) == NO_INDEX;
    }
    work->records = memory_allocate(allocator, draft->objects.count * sizeof *work->records);
    work->claimed = memory_allocate(allocator, most * sizeof *work->claimed);
    if (!work->records || !work->claimed) {
        return refuse_out_of_memory(why);
    }
    if (!objects_reserve(work->engine, most, why)) {
        return false;
    }
    for (size_t i = 0; i < draft->objects.count; i++) {
        work->records[i] = claim(work, draft->objects.items[i].id, work->had_placeholders);
    }
    for (size_t i = 0; i < draft->references.count; i++) {
        const draft_reference *reference = &draft->references.items[i];
        char *row = draft_bytes(draft, &draft->components.items[reference->component]);
        uint64_t handle = resolve(work, reference);
        if (reference->offset != NO_INDEX) {
            memcpy(row + reference->offset, &handle, sizeof handle);
        }
    }
    for (size_t i = 0; i < draft->edges.count; i++) {
        draft_edge *edge = &draft->edges.items[i];
        edge->handle =
            resolve(work, &(draft_reference){.kind = INSTAR_OBJECT, .target = edge->target});
    }
    return true;
}

static bool promise_rows(placement *work, draft_problem *problem) {
    const scene_draft *draft = work->draft;
    instar_engine *engine = work->engine;
    for (size_t i = 0; i < draft->components.count; i++) {
        const draft_component *part = &draft->components.items[i];
        component_type *type = draft_type(draft, part);
        if (!schema_validate(engine, type->schema, draft_bytes(draft, part), &problem->why)) {
            problem->object = part->object;
            problem->type = draft_type(work->draft, part)->handle;
            return false;
        }
        if (!pool_reserve(&engine->allocator, &type->pool, work->records[part->object])) {
            return refuse_out_of_memory(&problem->why);
        }
        type->pool.promised++;
    }
    for (uint32_t tag = 1; tag < draft->rows.count; tag++) {
        size_t count = draft->rows.items[tag].own_id_count;
        if (count > 0 && !pool_reserve_own_ids(&engine->allocator,
                                               &engine->types.by_tag.items[tag - 1]->pool, count)) {
            return refuse_out_of_memory(&problem->why);
        }
    }
    return true;
}

static void place_objects(const placement *work) {
    const scene_draft *draft = work->draft;
    object_table *objects = &work->engine->objects;
    for (size_t i = 0; i < draft->objects.count; i++) {
        object_table_occupy(objects, work->records[i], work->scene, draft->objects.items[i].name);
        if (draft->objects.items[i].inactive) {
            object_at(objects, work->records[i])->flags ^= OBJECT_ACTIVE_SELF;
        }
    }
    for (size_t i = 0; i < draft->objects.count; i++) {
        uint32_t parent = draft->parents[i];
        hierarchy_link(objects, work->records[i],
                       parent != NO_INDEX ? work->records[parent] : NO_INDEX);
    }
    for (size_t i = 0; i < draft->objects.count; i++) {
        if (draft->parents[i] == NO_INDEX) {
            hierarchy_refresh(work->engine, work->records[i], NULL);
        }
    }
}

/* Last, so that none takes an id that the draft gives to another. */
static void give_missing_edge_ids(const placement *work) {
    const scene_draft *draft = work->draft;
    for (size_t i = 0; i < draft->edges.count; i++) {
        const draft_component *part = &draft->components.items[draft->edges.items[i].component];
        if (part->id == NO_INDEX && draft->edges.items[i].slot != NO_INDEX) {
            id_give_to_edge(work->engine, draft_type(draft, part), draft->edges.items[i].slot);
        }
    }
}

/* A callback of the objects that the draft replaces may have destroyed it, in another scene. */
static bool has_lost_target(const instar_engine *engine, const draft_edge *edge) {
    return !object_lookup(&engine->objects, (instar_object){edge->handle}) &&
           !placeholder_of(engine, edge->handle);
}

static void place_components(const placement *work) {
    const scene_draft *draft = work->draft;
    size_t next_edge = 0;
    for (size_t i = 0; i < draft->components.count; i++) {
        const draft_component *part = &draft->components.items[i];
        component_type *type = draft_type(draft, part);
        draft_edge *edge = type_is_relationship(type) ? &draft->edges.items[next_edge++] : NULL;
        if (edge && has_lost_target(work->engine, edge)) {
            continue;
        }
        instar_component component = storage_insert(work->engine, type, work->records[part->object],
                                                    draft_bytes(draft, part));
        type->pool.links.items[type->pool.links.count - 1].state =
            type->schema->after_load ? ROW_LOADED : 0;
        if (part->id != NO_INDEX) {
            pool_set_own_id(&type->pool, handle_index(component.id), draft->ids.items[part->id]);
        }
        if (edge) {
            edge->slot = handle_index(component.id);
            edges_link(&type->pool, edge->slot, handle_index(edge->handle));
        }
        lifecycle_mark_type(type);
    }
}

static void shrink(const instar_allocator *allocator, void *items, size_t *capacity, size_t count,
                   size_t item_size) {
    void *block = NULL;
    memcpy(&block, items, sizeof block);
    block =
        count > 0 && count < *capacity ? memory_resize(allocator, block, count * item_size) : NULL;
    if (block) {
        memcpy(items, &block, sizeof block);
        *capacity = count;
    }
}

/* A load's memory peaks while the draft and the world stand side by side. */
static void slim_draft(scene_draft *draft) {
    const instar_allocator *allocator = &draft->engine->allocator;
    hash_index_free(allocator, &draft->objects_by_id);
    shrink(allocator, &draft->objects.items, &draft->objects.capacity, draft->objects.count,
           ARRAY_ITEM_SIZE(&draft->objects));
    shrink(allocator, &draft->components.items, &draft->components.capacity,
           draft->components.count, ARRAY_ITEM_SIZE(&draft->components));
}

static bool prepare(placement *work, draft_problem *problem) {
    if (!scene_draft_finish_object(work->draft)) {
        return refuse_out_of_memory(&problem->why);
    }
    if (!scene_draft_check(work->draft, work->scene, problem) ||
        !claim_records(work, &problem->why)) {
        return false;
    }
    slim_draft(work->draft);
    return promise_rows(work, problem) && (references_reserve_detach(work->engine, work->scene) ||
                                           refuse_out_of_memory(&problem->why));
}

/* A callback that instantiates a prefab ends every promise in the pools that it uses. */
static void clear_scene_keeping_rows(const placement *work) {
    const type_list *types = &work->engine->types.by_tag;
    for (size_t i = 0; i < types->count; i++) {
        types->items[i]->pool.awaited = types->items[i]->pool.promised;
        types->items[i]->pool.promised = 0;
    }
    scene_clear(work->engine, work->scene);
    for (size_t i = 0; i < types->count; i++) {
        types->items[i]->pool.awaited = 0;
    }
}

static void place(const placement *work) {
    instar_engine *engine = work->engine;
    engine->objects.id_source = work->draft->id_source;
    references_detach(engine, work->scene);
    clear_scene_keeping_rows(work);
    if (work->draft->scene_name.id != 0) {
        engine->objects.scenes.items[work->scene].name = work->draft->scene_name;
    }
    place_objects(work);
    place_components(work);
    give_missing_edge_ids(work);
    storage_tidy(engine);
    references_resolve(engine);
}

bool scene_draft_commit(scene_draft *draft, instar_scene scene, draft_problem *problem) {
    instar_engine *engine = draft->engine;
    *problem = (draft_problem){.object = SIZE_MAX};
    if (!scene_lookup(&engine->objects, scene)) {
        return refuse(&problem->why, INSTAR_ERROR_HANDLE, "the scene is none or destroyed");
    }
    if (engine->callback_depth > 0 || engine->seal_depth > 0 || engine->storage.open_loops > 0) {
        return refuse(&problem->why, INSTAR_ERROR_BUSY,
                      "a scene cannot be loaded inside a callback or a loop");
    }
    placement work = {.draft = draft,
                      .engine = engine,
                      .scene = handle_index(scene.id),
                      .had_placeholders = engine->objects.absent_count > 0};
    bool had_id_index = engine->objects.by_id.capacity > 0;
    bool is_ready = prepare(&work, problem);
    if (is_ready) {
        place(&work);
    }
    while (!is_ready && work.claimed_count > 0) {
        object_table_unclaim(&engine->objects, work.claimed[--work.claimed_count]);
    }
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        engine->types.by_tag.items[i]->pool.promised = 0;
    }
    if (!had_id_index) {
        hash_index_free(&engine->allocator, &engine->objects.by_id);
    }
    memory_free(&engine->allocator, work.records);
    memory_free(&engine->allocator, work.claimed);
    if (is_ready) {
        lifecycle_catch_up(engine);
    }
    return is_ready;
}
