#include "files/content_migrate.h"

#include "core/migration.h"
#include "files/content_copy.h"

typedef struct migrating {
    const content *from, *fresh;
    content *to;
    ARRAY(migration_plan) plans;
} migrating;

static bool has_woken(const content_component *component) {
    return component->row.layout != component->type->schema &&
           (component->row.layout->info.flags & INSTAR_SCHEMA_UNPARSED);
}

bool content_has_woken(const content *all) {
    for (size_t i = 0; i < all->components.count; i++) {
        if (has_woken(&all->components.items[i])) {
            return true;
        }
    }
    return false;
}

static migration_plan *plan_for(migrating *work, const content_component *component) {
    const instar_allocator *allocator = &work->to->engine->allocator;
    for (size_t i = 0; i < work->plans.count; i++) {
        if (work->plans.items[i].from == component->row.layout) {
            return &work->plans.items[i];
        }
    }
    if (!ARRAY_PUSH(allocator, &work->plans, (migration_plan){0})) {
        return NULL;
    }
    migration_plan *plan = &work->plans.items[work->plans.count - 1];
    return migration_plan_make(allocator, plan, component->row.layout, component->type->schema)
               ? plan
               : NULL;
}

/* The live instances have passed the same `migrate`, so its objection to a row is no failure. */
static bool migrate_row(migrating *work, content_component *component) {
    migration_plan *plan = plan_for(work, component);
    size_t field_count = component->type->schema->info.field_count;
    content_row row = content_new_row(work->to, component->type->schema);
    uint8_t *causes = content_allocate(work->to, field_count, 1);
    if (!plan || !row.bytes || !causes) {
        return false;
    }
    reason ignored;
    migration_move_row(plan, component->row.bytes, row.bytes);
    migration_finish_row(work->to->engine, plan, component->row.bytes, row.bytes, &ignored);
    for (size_t i = 0; component->causes && i < field_count; i++) {
        const field_move *move = &plan->moves[i];
        causes[i] = move->elements > 0 ? component->causes[move->from - plan->from->info.fields]
                                       : OVERRIDE_NONE;
    }
    component->causes = component->causes ? causes : NULL;
    component->row = row;
    return true;
}

static bool add_component(migrating *work, const content_component *component) {
    const content *from = work->from;
    if (work->fresh && has_woken(component)) {
        uint32_t owner =
            content_find_object(work->fresh, from->objects.items[component->object].id);
        uint32_t found =
            content_find_component(work->fresh, owner, component->type, component->target);
        from = found != NO_INDEX ? work->fresh : from;
        component = found != NO_INDEX ? &from->components.items[found] : component;
    }
    content_component *copy = content_copy_component(work->to, from, component, NULL);
    return copy && (copy->row.layout == copy->type->schema || migrate_row(work, copy));
}

bool content_migrate(const content *from, const content *fresh, content *to) {
    migrating work = {.from = from, .fresh = fresh, .to = to};
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < from->objects.count; i++) {
        const content_object *object = &from->objects.items[i];
        is_good = content_add_object(to, *object) != NULL;
        for (uint32_t j = 0; is_good && j < object->component_count; j++) {
            is_good = add_component(&work, content_component_of(from, i, j));
        }
        is_good = is_good && (object->role != OBJECT_PLAIN || content_add_requirements(to));
        if (is_good) {
            to->objects.items[i].next_part = object->next_part;
        }
    }
    for (size_t i = 0; i < work.plans.count; i++) {
        migration_plan_free(&to->engine->allocator, &work.plans.items[i]);
    }
    ARRAY_FREE(&to->engine->allocator, &work.plans);
    return is_good;
}
