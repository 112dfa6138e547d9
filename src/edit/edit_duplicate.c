#include "edit/edit_duplicate.h"

#include "base/hash.h"
#include "core/any_builder.h"
#include "core/field.h"
#include "core/ids.h"
#include "core/kind.h"
#include "edit/edit_address.h"
#include "files/prefab_link.h"

typedef struct object_pair {
    uint32_t original, copy;
} object_pair;

typedef struct duplication {
    transaction *work;
    ARRAY(object_pair) pairs; /* parents first */
    hash_index by_original;   /* positions in `pairs`, plus one */
    any_builder builder;
} duplication;

/* What lies outside the subtree stands for itself. */
static uint32_t counterpart(const duplication *job, uint32_t index) {
    hash_probe probe = hash_index_probe(&job->by_original, hash_mix(index));
    for (uint32_t found; (found = hash_index_next(&job->by_original, &probe)) != 0;) {
        if (job->pairs.items[found - 1].original == index) {
            return job->pairs.items[found - 1].copy;
        }
    }
    return index;
}

static uint32_t target_counterpart(const duplication *job, component_place place) {
    const edge_table *edges = &place.type->pool.edges;
    return type_is_relationship(place.type)
               ? counterpart(job, edge_at(edges, component_link(place)->slot, EDGE_TARGET)->object)
               : NO_INDEX;
}

static uint64_t handle_counterpart(const duplication *job, uint64_t handle) {
    const instar_engine *engine = job->work->engine;
    if (object_lookup(&engine->objects, (instar_object){handle})) {
        return object_handle(&engine->objects, counterpart(job, handle_index(handle))).id;
    }
    component_place place = component_lookup(engine, (instar_component){handle});
    uint32_t owner = place.type ? component_link(place)->owner : NO_INDEX;
    return place.type && counterpart(job, owner) != owner
               ? transaction_find_component(job->work, place.type, counterpart(job, owner),
                                            target_counterpart(job, place))
                     .id
               : handle;
}

static bool copy_object(duplication *job, uint32_t original, instar_uuid id, tree_place place) {
    instar_engine *engine = job->work->engine;
    size_t total = job->pairs.count + 1;
    if (!ARRAY_RESERVE(&engine->allocator, &job->pairs, total) ||
        !hash_index_reserve(&engine->allocator, &job->by_original, total)) {
        return refuse_out_of_memory(&job->work->why);
    }
    object_record record = *object_at(&engine->objects, original);
    uint32_t copy = transaction_make_object(job->work, id, record.name, place);
    if (copy == NO_INDEX) {
        return false;
    }
    job->pairs.items[job->pairs.count++] = (object_pair){original, copy};
    hash_index_insert(&job->by_original, hash_mix(original), (uint32_t)total);
    return transaction_switch(job->work, copy, (record.flags & OBJECT_ACTIVE_SELF) != 0);
}

static bool copy_descendants(duplication *job, id_source *ids) {
    const instar_engine *engine = job->work->engine;
    for (size_t i = 0; i < job->pairs.count; i++) {
        object_pair parent = job->pairs.items[i];
        tree_place place = {parent.copy, NO_INDEX, tree_place_of(engine, parent.copy).scene};
        for (uint32_t child = first_staying_child(engine, parent.original); child != NO_INDEX;
             child = tree_place_of(engine, child).next_sibling) {
            if (!copy_object(job, child, id_source_next(ids), place)) {
                return false;
            }
        }
    }
    return true;
}

/* A part of a prefab's instance that is copied without the instance's root is no part of it. */
static bool goes_along(const duplication *job, component_place place) {
    if (!type_has_flag(place.type, INSTAR_SCHEMA_INTERNAL) || !type_is_durable(place.type)) {
        return type_is_durable(place.type);
    }
    uint64_t root = ((const prefab_link *)rows_at(&place.type->pool.rows, place.row))->instance.id;
    return handle_counterpart(job, root) != root;
}

static bool add_copy(duplication *job, component_place place, uint32_t owner) {
    return transaction_add(job->work, place.type, owner, target_counterpart(job, place),
                           (instar_uuid){{0}})
               .id != 0;
}

static bool put_reference(duplication *job, const any_item *item) {
    instar_engine *engine = job->work->engine;
    uint64_t handle = handle_counterpart(job, any_target(engine, item));
    const instar_field_info field = {.kind = any_kind(item)};
    return any_put_reference(&job->builder, field.kind,
                             handle != 0 ? field_reference_id(engine, &field, &handle)
                                         : any_id(item));
}

/* Built anew, since keys that are references are sorted by id. */
static bool put_item(duplication *job, const any_item *item) {
    if (kind_family_of(any_kind(item)) == FAMILY_REFERENCE) {
        return put_reference(job, item);
    }
    if (any_tag_of(item) != ANY_TABLE) {
        return any_put_item(&job->builder, item);
    }
    bool is_put = any_open_table(&job->builder);
    const any_item *end = any_after(item);
    for (const any_item *part = any_first_key(item); is_put && part != end;
         part = any_after(part)) {
        is_put = put_item(job, part);
    }
    return is_put && any_close_table(&job->builder);
}

static bool redirect_table(duplication *job, char *bytes) {
    instar_engine *engine = job->work->engine;
    instar_any stored;
    memcpy(&stored, bytes, sizeof stored);
    const any_item *item = any_load(engine, stored);
    if (!any_next_reference(item, NULL)) {
        return true;
    }
    any_begin(&job->builder, "the table", &job->work->why);
    if (!put_item(job, item) ||
        !any_store(engine, any_result(&job->builder), &stored, &job->work->why)) {
        return false;
    }
    memcpy(bytes, &stored, sizeof stored);
    return true;
}

/* Members without a field may point at what the original owns, so they keep their defaults. */
static bool fill_copy(duplication *job, component_place place, uint32_t owner) {
    instar_component copy =
        transaction_find_component(job->work, place.type, owner, target_counterpart(job, place));
    const char *from = rows_at(&place.type->pool.rows, place.row);
    char *to = pool_write(&place.type->pool, place_of_live(job->work->engine, copy).row);
    transaction_mark_loaded(job->work, copy);
    for (element_cursor at = {0}; element_next(&place.type->schema->info, &at);) {
        memcpy(to + at.offset, from + at.offset, at.field->size);
        if (kind_family_of(at.field->kind) == FAMILY_REFERENCE) {
            uint64_t handle = handle_counterpart(job, element_handle(from, &at));
            memcpy(to + at.offset, &handle, sizeof handle);
        } else if (at.field->kind == INSTAR_ANY && !redirect_table(job, to + at.offset)) {
            return false;
        }
    }
    return true;
}

static bool for_each_component(duplication *job,
                               bool (*visit)(duplication *, component_place, uint32_t owner)) {
    const instar_engine *engine = job->work->engine;
    for (size_t i = 0; i < job->pairs.count; i++) {
        object_pair pair = job->pairs.items[i];
        for (instar_component component = {0};
             (component = component_after(engine, pair.original, component)).id != 0;) {
            component_place place = place_of_live(engine, component);
            if (!reference_is_leaving(engine, component.id) && goes_along(job, place) &&
                !visit(job, place, pair.copy)) {
                return false;
            }
        }
    }
    return true;
}

bool edit_duplicate(edit_context *context, const instar_edit *edit) {
    transaction *work = context->work;
    uint32_t root = address_object(work, edit->object, "object");
    duplication job = {.work = work, .builder.engine = work->engine};
    bool is_copied =
        root != NO_INDEX &&
        copy_object(&job, root, edit_new_id(context, edit), tree_place_of(work->engine, root)) &&
        copy_descendants(&job, context->ids) && for_each_component(&job, add_copy) &&
        for_each_component(&job, fill_copy);
    for (size_t i = 0; is_copied && i < job.pairs.count; i++) {
        is_copied = transaction_add_required(work, job.pairs.items[i].copy);
    }
    if (is_copied) {
        edit_concerns_object(context, counterpart(&job, root));
        is_copied = edit_give_name(context, edit, counterpart(&job, root));
    }
    ARRAY_FREE(&work->engine->allocator, &job.pairs);
    hash_index_free(&work->engine->allocator, &job.by_original);
    any_builder_free(&job.builder);
    return is_copied;
}
