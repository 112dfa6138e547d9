#include "edit/kept_values.h"

#include "core/was.h"

static void free_component(instar_engine *engine, kept_component *component) {
    stored_row_free(engine, &component->row);
    memory_free(&engine->allocator, component->is_kept);
}

void kept_values_clear(kept_values *kept) {
    for (size_t i = 0; i < kept->components.count; i++) {
        free_component(kept->engine, &kept->components.items[i]);
    }
    ARRAY_FREE(&kept->engine->allocator, &kept->components);
    if (kept->string_era != 0) {
        strings_unpin(&kept->engine->strings, kept->string_era);
    }
    kept->string_era = 0;
}

size_t kept_values_count(const kept_values *kept) {
    size_t count = 0;
    for (size_t i = 0; i < kept->components.count; i++) {
        const kept_component *component = &kept->components.items[i];
        for (size_t j = 0; j < component->row.layout->info.field_count; j++) {
            count += component->is_kept[j];
        }
    }
    return count;
}

static bool keeps(const kept_component *component, const element_cursor *at) {
    return component->is_kept[at->field - component->row.layout->info.fields];
}

static bool continues_kept_field(const kept_component *component, const instar_field_info *field) {
    const instar_schema_info *old = &component->row.layout->info;
    for (size_t i = 0; i < old->field_count; i++) {
        const char *name = old->fields[i].name;
        if (component->is_kept[i] &&
            (strcmp(name, field->name) == 0 ||
             was_includes(field->was, instar_value_string(name).as.text))) {
            return true;
        }
    }
    return false;
}

static bool migrate(kept_values *kept, kept_component *component, reason *why) {
    instar_engine *engine = kept->engine;
    const component_type *type = registry_type(&engine->types, component->key.tag);
    const instar_schema_info *info = &type->schema->info;
    if (component->row.layout == type->schema) {
        return true;
    }
    bool *is_kept = memory_allocate_zeroed(&engine->allocator, info->field_count, sizeof(bool));
    for (size_t i = 0; is_kept && i < info->field_count; i++) {
        is_kept[i] = continues_kept_field(component, &info->fields[i]);
    }
    /* The first renewal leaves room for the second, which cannot fail then. */
    bool is_migrated =
        ((is_kept && string_pin_renew(engine, &kept->string_era)) || refuse_out_of_memory(why)) &&
        stored_row_migrate(engine, type, &component->row, why);
    memory_free(&engine->allocator, is_migrated ? component->is_kept : is_kept);
    if (is_migrated) {
        component->is_kept = is_kept;
        string_pin_renew(engine, &kept->string_era);
    }
    return is_migrated;
}

void kept_values_migrate(kept_values *kept) {
    reason why;
    for (size_t i = 0; i < kept->components.count; i++) {
        migrate(kept, &kept->components.items[i], &why);
    }
}

static kept_component *find_component(const kept_values *kept, const component_key *key) {
    for (size_t i = 0; i < kept->components.count; i++) {
        if (component_keys_equal(&kept->components.items[i].key, key)) {
            return &kept->components.items[i];
        }
    }
    return NULL;
}

/* What was kept before, and is not being kept again, stays as it was then. */
static void carry_over(kept_component *fresh, const kept_component *earlier) {
    const instar_schema_info *info = &fresh->row.layout->info;
    for (element_cursor at = {0}; element_next(info, &at);) {
        if (keeps(earlier, &at) && !keeps(fresh, &at)) {
            stored_row_copy_at(&fresh->row, &earlier->row, &at);
        }
    }
    for (size_t i = 0; i < info->field_count; i++) {
        fresh->is_kept[i] |= earlier->is_kept[i];
    }
}

bool kept_values_add(kept_values *kept, component_place place, const instar_field_info *field,
                     reason *why) {
    instar_engine *engine = kept->engine;
    const instar_schema_info *info = &place.type->schema->info;
    kept_component fresh = {
        .key = component_key_of(engine, place),
        .object_name = object_at(&engine->objects, component_link(place)->owner)->name,
        .is_kept = memory_allocate_zeroed(&engine->allocator, info->field_count, sizeof(bool)),
    };
    bool has_room =
        fresh.is_kept && stored_row_take(engine, place, &fresh.row) &&
        ARRAY_RESERVE(&engine->allocator, &kept->components, kept->components.count + 1) &&
        string_pin_renew(engine, &kept->string_era);
    kept_component *earlier = find_component(kept, &fresh.key);
    if (!(has_room || refuse_out_of_memory(why)) || (earlier && !migrate(kept, earlier, why))) {
        free_component(engine, &fresh);
        return false;
    }
    for (size_t i = 0; i < info->field_count; i++) {
        fresh.is_kept[i] =
            field ? field == &info->fields[i] : !(info->fields[i].flags & INSTAR_FIELD_READONLY);
    }
    if (earlier) {
        carry_over(&fresh, earlier);
        free_component(engine, earlier);
    }
    *(earlier ? earlier : &kept->components.items[kept->components.count++]) = fresh;
    return true;
}

/* One that was added during play is added again. */
static instar_component find_or_add(transaction *work, const component_key *key) {
    component_type *type = registry_type(&work->engine->types, key->tag);
    instar_component component = transaction_find_by_key(work, key);
    uint32_t owner = transaction_find_object(work, key->object);
    uint32_t target = transaction_find_object(work, key->target);
    if (component.id != 0) {
        return component;
    }
    if (owner == NO_INDEX || type_is_relationship(type) != (target != NO_INDEX)) {
        refuse(&work->why, INSTAR_ERROR_HANDLE, "%s existed only during play",
               owner == NO_INDEX ? "the object" : "its target");
        return component;
    }
    component = transaction_add(work, type, owner, target, (instar_uuid){{0}});
    return component.id != 0 && transaction_add_required(work, owner) ? component
                                                                      : (instar_component){0};
}

static bool write_component(transaction *work, const kept_component *kept) {
    instar_component component = find_or_add(work, &kept->key);
    bool is_written = component.id != 0 && transaction_write(work, component);
    for (element_cursor at = {0}; is_written && element_next(&kept->row.layout->info, &at);) {
        is_written =
            !keeps(kept, &at) || transaction_restore_element(work, component, &kept->row, &at);
    }
    return is_written;
}

void kept_values_apply(kept_values *kept, undo_stack *stack) {
    instar_engine *engine = kept->engine;
    if (kept->string_era != 0) {
        strings_revive(&engine->strings, kept->string_era);
    }
    stack->merge_key = 0;
    for (size_t i = 0; i < kept->components.count; i++) {
        kept_component *component = &kept->components.items[i];
        transaction work;
        transaction_begin(&work, engine);
        work.edit = 1;
        bool is_written = migrate(kept, component, &work.why) && write_component(&work, component);
        if (!is_written) {
            transaction_cancel(&work);
        }
        if (!is_written || !undo_stack_commit(stack, &work, "Keep tuned values", 1)) {
            engine_log(engine, INSTAR_LOG_WARNING, "the values of \"%s\" %s were not kept: %s",
                       instar_string_text(engine, component->object_name),
                       type_name(registry_type(&engine->types, component->key.tag)), work.why.text);
        }
    }
    stack->merge_key = 0;
}
