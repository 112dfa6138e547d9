/* A spawn looks nothing up by id in the world unless the prefab refers to something outside itself,
 * and allocates nothing of its own once it is warm. */
#include "files/prefab_spawn.h"

#include "core/field.h"
#include "core/hierarchy.h"
#include "core/kind.h"
#include "core/lifecycle.h"
#include "core/preset.h"
#include "core/relationship.h"
#include "files/arrivals.h"
#include "files/content_copy.h"

#include <instar/object.h>

/* A reference to one of the instance's components, whose handle is known only once it is placed. */
typedef struct late_reference {
    size_t holder, offset, target;
} late_reference;

typedef struct spawning {
    arrivals coming; /* the prefab's components come first, at their own positions */
    const prefab_version *version;
    const spawn_desc *desc;
    uint32_t scene;
    instar_string name;
    id_source id_source;
    id_map map;
    ARRAY(mapped_id) ids;
    ARRAY(uint32_t) records;
    ARRAY(late_reference) late;
    content rows; /* only its memory is used */
} spawning;

void spawning_destroy(spawning *work) {
    if (work) {
        const instar_allocator *allocator = &work->coming.engine->allocator;
        arrivals_free(&work->coming);
        ARRAY_FREE(allocator, &work->ids);
        ARRAY_FREE(allocator, &work->records);
        ARRAY_FREE(allocator, &work->late);
        content_free(&work->rows);
        memory_free(allocator, work);
    }
}

const void *prefab_root_row(const prefab_version *version, const component_type *type) {
    uint32_t found =
        content_find_component(&version->objects, version->root, type, (instar_uuid){{0}});
    return found != NO_INDEX ? version->objects.components.items[found].row.bytes : NULL;
}

static uint32_t root_record(const spawning *work) {
    return work->records.items[work->version->root];
}

static bool choose_place(spawning *work) {
    instar_engine *engine = work->coming.engine;
    const spawn_desc *desc = work->desc;
    reason *why = &work->coming.why;
    const object_record *parent = object_lookup(&engine->objects, desc->parent);
    if (desc->parent.id != 0 && (!parent || (parent->flags & OBJECT_LEAVING))) {
        return refuse(why, INSTAR_ERROR_HANDLE, "its parent %s",
                      reference_is_own(engine, INSTAR_OBJECT, desc->parent.id)
                          ? "has been destroyed"
                          : "is not one of this engine's");
    }
    if (desc->scene.id != 0 && !scene_lookup(&engine->objects, desc->scene)) {
        return refuse(why, INSTAR_ERROR_HANDLE, "there is no such scene");
    }
    instar_scene scene = desc->scene.id != 0 ? desc->scene : engine->objects.active_scene;
    scene = parent ? scene_handle(&engine->objects, parent->scene) : scene;
    const scene_record *home = scene_lookup(&engine->objects, scene);
    if (!home || home->is_closed) {
        return refuse(why, home ? INSTAR_ERROR_REFUSED : INSTAR_ERROR_HANDLE, "%s",
                      home ? "its scene is being unloaded" : "there is no such scene");
    }
    work->scene = handle_index(scene.id);
    work->name = work->version->objects.objects.items[work->version->root].name;
    return !desc->name.data ||
           strings_intern(&engine->allocator, &engine->strings, desc->name, &work->name, why);
}

static bool claim_records(spawning *work) {
    instar_engine *engine = work->coming.engine;
    const content *base = &work->version->objects;
    size_t count = base->objects.count;
    if (!ARRAY_RESERVE(&engine->allocator, &work->ids, count + base->components.count) ||
        !ARRAY_RESERVE(&engine->allocator, &work->records, count)) {
        return refuse_out_of_memory(&work->coming.why);
    }
    work->map = (id_map){base, work->ids.items, work->ids.items + count};
    work->id_source = engine->objects.id_source;
    bool is_fresh = instar_uuid_is_none(work->desc->id);
    instar_uuid root = is_fresh ? id_source_next(&work->id_source) : work->desc->id;
    for (uint32_t i = 0; i < count; i++) {
        instar_uuid id =
            i == work->version->root ? root : id_of_part(root, base->objects.items[i].id);
        if (!is_fresh && instar_object_from_id(engine, id).id != 0) {
            return refuse(&work->coming.why, INSTAR_ERROR_REFUSED, "another object has its id");
        }
        work->map.objects[i] = (mapped_id){.id = id};
        work->records.items[i] = arrivals_claim(&work->coming, id, is_fresh);
        if (work->records.items[i] == NO_INDEX) {
            return false;
        }
    }
    id_map_derive_components(&work->map);
    return true;
}

static bool refer(spawning *work, instar_kind kind, instar_uuid id, size_t offset,
                  uint64_t *handle) {
    instar_engine *engine = work->coming.engine;
    uint32_t object = content_find_object(work->map.space, id);
    uint32_t component =
        object == NO_INDEX ? content_find_component_id(work->map.space, id) : NO_INDEX;
    if (object == NO_INDEX && component == NO_INDEX) {
        return arrivals_refer(&work->coming, kind, id, handle);
    }
    *handle = kind == INSTAR_OBJECT && object != NO_INDEX
                  ? object_handle(&engine->objects, work->records.items[object]).id
                  : 0;
    late_reference late = {work->coming.components.count, offset, component};
    return kind == INSTAR_OBJECT || component == NO_INDEX || offset == SIZE_MAX ||
           ARRAY_PUSH(&engine->allocator, &work->late, late) ||
           refuse_out_of_memory(&work->coming.why);
}

/* What it names outside the prefab needs a placeholder while that is not loaded. */
static bool map_table(spawning *work, void *bytes, const void *original) {
    instar_engine *engine = work->coming.engine;
    if (memcmp(bytes, original, sizeof(instar_any)) != 0) {
        return true; /* the caller's own */
    }
    const any_item *table = any_load(engine, *(const instar_any *)bytes);
    uint64_t ignored = 0;
    for (const any_item *item = NULL; (item = any_next_reference(table, item)) != NULL;) {
        if (!refer(work, any_kind(item), any_id(item), SIZE_MAX, &ignored)) {
            return false;
        }
    }
    return id_map_table(engine, &work->map, bytes) || refuse_out_of_memory(&work->coming.why);
}

static bool map_field(spawning *work, const instar_field_info *field, char *row,
                      const char *original) {
    bool is_good = true;
    for (size_t i = 0; is_good && i < field_element_count(field); i++) {
        size_t offset = field_element_offset(field, i);
        if (field->kind == INSTAR_ANY) {
            is_good = map_table(work, row + offset, original + offset);
            continue;
        }
        uint64_t *handle = (void *)(row + offset);
        if (*handle != 0 && handle_tag(*handle) == TAG_FREE) {
            is_good = refer(work, field->kind, content_reference(work->map.space, handle), offset,
                            handle);
        }
    }
    return is_good;
}

static char *copy_row(spawning *work, const instar_schema_info *info, const void *bytes) {
    char *row = content_allocate(&work->rows, info->size, info->align);
    if (!row) {
        refuse_out_of_memory(&work->coming.why);
        return NULL;
    }
    return memcpy(row, bytes, info->size);
}

/* A row without references is placed straight from where it is. */
static bool map_row(spawning *work, const content_component *original, const char **row) {
    const instar_schema_info *info = &original->row.layout->info;
    char *copy = NULL;
    for (size_t i = 0; i < info->field_count; i++) {
        instar_kind kind = info->fields[i].kind;
        if (kind != INSTAR_OBJECT && kind != INSTAR_COMPONENT && kind != INSTAR_ANY) {
            continue;
        }
        if (!copy) {
            *row = copy = copy_row(work, info, *row);
        }
        if (!copy || !map_field(work, &info->fields[i], copy, original->row.bytes)) {
            return false;
        }
    }
    return true;
}

static const component_request *find_request(const spawning *work, const component_type *type,
                                             uint64_t target) {
    for (size_t i = 0; i < work->desc->request_count; i++) {
        const component_request *request = &work->desc->requests[i];
        if (request->type == type &&
            (request->target.id == target || type_has_flag(type, INSTAR_SCHEMA_EXCLUSIVE))) {
            return request;
        }
    }
    return NULL;
}

static bool add_prefab_component(spawning *work, uint32_t position) {
    const content_component *original = &work->version->objects.components.items[position];
    arriving_component component = {
        .type = original->type,
        .row = original->row.bytes,
        .owner = work->records.items[original->object],
        .id = work->map.components[position].id,
    };
    uint64_t target = 0;
    bool is_edge = type_is_relationship(original->type);
    if (is_edge && !refer(work, INSTAR_OBJECT, original->target, SIZE_MAX, &target)) {
        return false;
    }
    component.target = handle_index(target);
    const component_request *request =
        original->object == work->version->root ? find_request(work, original->type, target) : NULL;
    const object_record *aim =
        object_lookup(&work->coming.engine->objects, (instar_object){target});
    if (is_edge && (request || target == 0 || (aim && (aim->flags & OBJECT_LEAVING)))) {
        return arrivals_add(&work->coming, (arriving_component){0});
    }
    component.row = request && request->bytes ? request->bytes : component.row;
    return map_row(work, original, &component.row) && arrivals_add(&work->coming, component);
}

/* The root's types are the visited ones. */
static bool add_requirements(spawning *work, const component_type *type) {
    instar_engine *engine = work->coming.engine;
    size_t first = work->coming.components.count;
    for (size_t i = 0; i < type_requirement_count(type); i++) {
        component_type *required = type_requirement(&engine->types, type, i);
        if (!type_visit(&engine->types, required)) {
            continue;
        }
        char *row = copy_row(work, &required->schema->info, required->schema->info.defaults);
        if (!row || !arrivals_add(&work->coming,
                                  (arriving_component){
                                      .type = required, .row = row, .owner = root_record(work)})) {
            return false;
        }
        preset_apply(engine, type->schema, required, row);
    }
    bool is_good = true;
    for (size_t i = first, end = work->coming.components.count; is_good && i < end; i++) {
        is_good = add_requirements(work, work->coming.components.items[i].type);
    }
    return is_good;
}

static bool add_request(spawning *work, size_t position) {
    instar_engine *engine = work->coming.engine;
    const component_request *request = &work->desc->requests[position];
    component_type *type = request->type;
    reason *why = &work->coming.why;
    if (type_is_relationship(type)) {
        if (!edge_reserve(engine, root_record(work), work->desc->requests, position, why)) {
            return false;
        }
    } else if (!type_visit(&engine->types, type)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "%s is given twice", type_name(type));
    } else if (prefab_root_row(work->version, type)) {
        return true;
    }
    return arrivals_add(&work->coming,
                        (arriving_component){
                            .type = type,
                            .row = request->bytes ? request->bytes : type->schema->info.defaults,
                            .owner = root_record(work),
                            .target = handle_index(request->target.id),
                        });
}

static bool add_requests(spawning *work) {
    registry *types = &work->coming.engine->types;
    const content *base = &work->version->objects;
    size_t first = work->coming.components.count;
    bool is_good = true;
    types->visit++;
    for (size_t i = 0; is_good && i < work->desc->request_count; i++) {
        is_good = add_request(work, i);
    }
    size_t end = work->coming.components.count;
    for (uint32_t i = 0;
         first < end && i < base->objects.items[work->version->root].component_count; i++) {
        type_visit(types, content_component_of(base, work->version->root, i)->type);
    }
    for (size_t i = first; is_good && i < end; i++) {
        is_good = add_requirements(work, work->coming.components.items[i].type);
    }
    return is_good;
}

static bool add_link(spawning *work, uint32_t part) {
    instar_engine *engine = work->coming.engine;
    component_type *type = prefab_link_type(engine);
    const prefab_version *version = work->version;
    const instar_schema_info *info = &type->schema->info;
    prefab_link *link = (void *)copy_row(work, info, info->defaults);
    if (!link) {
        return false;
    }
    link->instance = object_handle(&engine->objects, root_record(work));
    link->part = version->objects.objects.items[part].id;
    if (part == version->root) {
        link->prefab = version->name;
        link->version = version->hash;
    }
    return arrivals_add(&work->coming, (arriving_component){.type = type,
                                                            .row = (char *)link,
                                                            .owner = work->records.items[part]});
}

static bool prepare(spawning *work) {
    const content *base = &work->version->objects;
    bool is_good = choose_place(work) && claim_records(work);
    for (uint32_t i = 0; is_good && i < base->components.count; i++) {
        is_good = add_prefab_component(work, i);
    }
    is_good = is_good && add_requests(work);
    for (uint32_t i = 0; is_good && i < base->objects.count; i++) {
        is_good = add_link(work, i);
    }
    return is_good;
}

static void place(spawning *work) {
    instar_engine *engine = work->coming.engine;
    object_table *objects = &engine->objects;
    const prefab_version *version = work->version;
    const uint32_t *records = work->records.items;
    size_t count = version->objects.objects.count;
    objects->id_source = work->id_source;
    for (uint32_t i = 0; i < count; i++) {
        const content_object *original = &version->objects.objects.items[i];
        object_table_occupy(objects, records[i], work->scene,
                            i == version->root ? work->name : original->name);
        if (original->inactive) {
            object_write(objects, records[i])->flags ^= OBJECT_ACTIVE_SELF;
        }
    }
    uint32_t above = work->desc->parent.id != 0 ? handle_index(work->desc->parent.id) : NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        hierarchy_link(objects, records[i],
                       i == version->root ? above : records[version->parents[i]]);
    }
    hierarchy_refresh(engine, root_record(work), NULL);
    arrivals_place(&work->coming);
    const arriving_component *placed = work->coming.components.items;
    for (size_t i = 0; i < work->late.count; i++) {
        const late_reference *late = &work->late.items[i];
        component_place holder = place_of_live(engine, placed[late->holder].handle);
        memcpy(pool_write(&holder.type->pool, holder.row) + late->offset,
               &placed[late->target].handle, sizeof(instar_component));
    }
    storage_tidy(engine);
}

static void run_hooks(const spawning *work, size_t count) {
    static void (*const steps[])(instar_engine *, instar_component) = {
        lifecycle_announce, lifecycle_finish_loading, lifecycle_wake};
    const arriving_component *placed = work->coming.components.items;
    for (size_t i = 0; work->desc->defers_hooks && i < count; i++) {
        if (placed[i].type) {
            lifecycle_mark_type(placed[i].type);
        }
    }
    for (size_t step = 0; !work->desc->defers_hooks && step < COUNT_OF(steps); step++) {
        for (size_t i = 0; i < count; i++) {
            steps[step](work->coming.engine, placed[i].handle);
        }
    }
}

/* A hook may spawn too, so the memory is taken out of the library while it is in use. */
static spawning *take_memory(instar_engine *engine) {
    spawning *work = prefabs_of(engine)->spare_spawning;
    prefabs_of(engine)->spare_spawning = NULL;
    if (!work && (work = memory_allocate_zeroed(&engine->allocator, 1, sizeof *work)) != NULL) {
        work->coming.engine = work->rows.engine = engine;
    }
    return work;
}

static void give_memory_back(instar_engine *engine, spawning *work) {
    work->coming.claimed.count = work->coming.components.count = work->late.count = 0;
    content_clear(&work->rows);
    spawning_destroy(prefabs_of(engine)->spare_spawning);
    prefabs_of(engine)->spare_spawning = work;
}

instar_object prefab_spawn(instar_engine *engine, const prefab_version *version,
                           const spawn_desc *desc) {
    static const char action[] = "instantiate a prefab";
    instar_object root = {0};
    if (!engine_check_open(engine, action)) {
        return root;
    }
    spawning *work = take_memory(engine);
    if (!work) {
        engine_out_of_memory(engine, action);
        return root;
    }
    work->version = version;
    work->desc = desc;
    bool is_ready = prepare(work);
    if (is_ready) {
        place(work);
    }
    arrivals_end(&work->coming, is_ready);
    if (is_ready) {
        root = object_handle(&engine->objects, root_record(work));
        run_hooks(work, work->coming.components.count);
    } else {
        engine_fail(engine, work->coming.why.code, "cannot instantiate the prefab \"%s\": %s",
                    instar_string_text(engine, version->name), work->coming.why.text);
    }
    give_memory_back(engine, work);
    return root;
}
