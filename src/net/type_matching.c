/* Making one of a client's types fit the server's. The server decides the replicated fields, and
 * the client keeps its other fields, its hooks and its code. */
#include "net/wire_types.h"

#include "core/dormant.h"
#include "core/field.h"
#include "core/number.h"
#include "core/registration.h"
#include "core/was.h"

static instar_text text_of(const char *name) {
    return instar_value_string(name).as.text;
}

static const instar_field_info *find_earlier(const instar_schema_info *info, const char *was) {
    was_walk walk = {.rest = was};
    for (instar_text name; was_next(&walk, &name);) {
        const instar_field_info *field = field_find(info, name, NULL);
        if (field) {
            return field;
        }
    }
    return NULL;
}

const instar_field_info *type_match_field(const wire_type *sent, size_t field,
                                          const instar_schema_info *local) {
    instar_text name = text_of(wire_schema(sent)->fields[field].name);
    const instar_field_info *found = field_find(local, name, NULL);
    for (size_t i = 0; !found && i < local->field_count; i++) {
        const instar_field_info *each = &local->fields[i];
        if (was_includes(each->was, name) &&
            !field_find(wire_schema(sent), text_of(each->name), NULL)) {
            found = each;
        }
    }
    if (!found && local->is_struct) {
        found = find_earlier(local, sent->field_was.items[field]);
    }
    return found;
}

bool type_field_fits(const instar_field_info *sent, const instar_field_info *local, reason *why) {
    reason unused;
    why = why ? why : &unused;
    if (sent->kind != local->kind ||
        (sent->value_type && strcmp(sent->value_type, local->value_type) != 0)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it is of kind %s on the server and %s here",
                      sent->value_type ? sent->value_type : instar_kind_name(sent->kind),
                      local->value_type ? local->value_type : instar_kind_name(local->kind));
    }
    if (field_element_count(sent) != field_element_count(local)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "it has %zu elements on the server and %zu here",
                      field_element_count(sent), field_element_count(local));
    }
    for (size_t i = 0; i < sent->member_count; i++) {
        if (field_find_member(local, text_of(sent->members[i].name)) == NO_INDEX) {
            return refuse(why, INSTAR_ERROR_REFUSED, "it has the member \"%s\" only on the server",
                          sent->members[i].name);
        }
    }
    bool is_narrower = (local->min.kind != INSTAR_NONE &&
                        (sent->min.kind == INSTAR_NONE || number_less(&sent->min, &local->min))) ||
                       (local->max.kind != INSTAR_NONE &&
                        (sent->max.kind == INSTAR_NONE || number_less(&local->max, &sent->max)));
    return !is_narrower ||
           refuse(why, INSTAR_ERROR_REFUSED, "its limits are narrower here than on the server");
}

/* `why` names the first field that does not. */
static bool all_fit(const wire_type *sent, reason *why) {
    const instar_schema_info *info = wire_schema(sent);
    for (size_t i = 0; i < info->field_count; i++) {
        const instar_field_info *target = type_match_field(sent, i, &sent->local->schema->info);
        if (!target) {
            refuse(why, INSTAR_ERROR_REFUSED, "only the server has it");
        }
        if (!target || !type_field_fits(&info->fields[i], target, why)) {
            return refuse(why, INSTAR_ERROR_REFUSED, "%s.%s does not match: %s", info->name,
                          info->fields[i].name, why->text);
        }
    }
    return true;
}

static bool is_matched(const wire_type *sent, const instar_field_info *field) {
    for (size_t i = 0; sent && i < wire_schema(sent)->field_count; i++) {
        if (type_match_field(sent, i, &sent->local->schema->info) == field) {
            return true;
        }
    }
    return false;
}

static bool is_withdrawn(const wire_type *sent, const wire_type *previous,
                         const instar_field_info *field) {
    return previous && previous->local == sent->local && is_matched(previous, field) &&
           !is_matched(sent, field);
}

void field_reset(const instar_schema_info *info, const instar_field_info *field, char *row) {
    memcpy(row + field->offset, (const char *)info->defaults + field->offset,
           field_element_count(field) * field->size);
}

/* A script may still use such a field, so it stays, as a client that joins now would have it. */
static void reset_withdrawn(const wire_type *sent, const wire_type *previous) {
    const instar_schema_info *info = &sent->local->schema->info;
    pool *components = &sent->local->pool;
    for (const instar_field_info *field = info->fields; field < info->fields + info->field_count;
         field++) {
        size_t rows = is_withdrawn(sent, previous, field) ? components->links.count : 0;
        for (uint32_t row = 0; row < rows; row++) {
            field_reset(info, field, pool_write(components, row));
        }
    }
}

static bool keeps_all_fields(const component_type *type) {
    return type->schema->origin == SCHEMA_FROM_SCRIPT || type->schema->info.is_struct;
}

/* `own` describes the type as it is, and `fields` has room for both sides' fields. */
static size_t merge_fields(const wire_type *sent, const wire_type *previous,
                           const instar_schema_desc *own, instar_field_desc *fields) {
    const instar_schema_info *info = &sent->local->schema->info;
    size_t count = info->field_count;
    for (size_t i = 0; i < count; i++) {
        fields[i] = own->fields[i];
        fields[i].description = info->fields[i].description;
        fields[i].was = info->fields[i].was;
        fields[i].precision = info->fields[i].precision;
    }
    for (size_t i = 0; i < wire_schema(sent)->field_count; i++) {
        const instar_field_info *target = type_match_field(sent, i, info);
        instar_field_desc taken = sent->recorded.desc.fields[i];
        if (!target) {
            taken.was = keeps_all_fields(sent->local) ? NULL : sent->field_was.items[i];
            fields[count++] = taken;
        } else if (!type_field_fits(&wire_schema(sent)->fields[i], target, NULL)) {
            taken.name = target->name;
            taken.was = target->was;
            taken.description = target->description;
            fields[target - info->fields] = taken;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i >= info->field_count || keeps_all_fields(sent->local) ||
            !is_withdrawn(sent, previous, &info->fields[i])) {
            fields[kept++] = fields[i];
        }
    }
    return kept;
}

/* The presets of its requirements cannot be described again, so they are moved over. */
static bool replace(instar_engine *engine, component_type *type, instar_schema_desc *desc,
                    reason *why) {
    schema *old = schema_retain(type->schema);
    const char **names =
        memory_allocate_zeroed(&engine->allocator, old->info.requirement_count, sizeof *names);
    for (size_t i = 0; names && i < old->info.requirement_count; i++) {
        names[i] = type_name(type_requirement(&engine->types, type, i));
    }
    desc->requirements = names;
    desc->requirement_count = old->info.requirement_count;
    schema_change change = {.desc = desc, .origin = old->origin};
    size_t failed = 0;
    bool is_replaced =
        names ? registration_apply(engine, &change, 1, &failed, why) : refuse_out_of_memory(why);
    if (is_replaced) {
        memcpy(&type->schema->presets, &old->presets, sizeof old->presets);
        memset(&old->presets, 0, sizeof old->presets);
        engine_log(engine, INSTAR_LOG_INFO, "took the server's form of %s",
                   type->last_migration->summary);
    }
    memory_free(&engine->allocator, names);
    schema_release(&engine->allocator, old);
    return is_replaced;
}

static instar_schema_desc describe_again(const wire_type *sent) {
    const schema *old = sent->local->schema;
    const char *name = wire_schema(sent)->name;
    bool is_renamed =
        !keeps_all_fields(sent->local) && was_includes(sent->was, text_of(old->info.name));
    return (instar_schema_desc){
        .name = is_renamed ? name : old->info.name,
        .was = is_renamed ? sent->was : old->info.was,
        .description = old->info.description,
        .flags = (old->info.flags & ~(uint32_t)(INSTAR_SCHEMA_DORMANT | INSTAR_SCHEMA_EXCLUSIVE)) |
                 (wire_schema(sent)->flags & INSTAR_SCHEMA_EXCLUSIVE),
        .version = old->info.version,
        .migrate_to_defaults = true,
        .on_add = old->on_add,
        .on_remove = old->on_remove,
        .after_load = old->after_load,
        .validate = old->validate,
        .user = old->user,
    };
}

static bool migrate(instar_engine *engine, const wire_type *sent, const wire_type *previous,
                    reason *why) {
    const instar_schema_info *info = &sent->local->schema->info;
    byte_writer bytes = {.allocator = &engine->allocator};
    schema_write(engine, &bytes, info);
    byte_reader reader = byte_reader_of(bytes.data, bytes.length);
    recorded_schema own = {0};
    instar_field_desc *fields = memory_allocate_zeroed(
        &engine->allocator, info->field_count + wire_schema(sent)->field_count, sizeof *fields);
    bool is_done = fields && !bytes.failed ? schema_read(engine, &reader, &own, why)
                                           : refuse_out_of_memory(why);
    if (is_done) {
        instar_schema_desc desc = describe_again(sent);
        desc.fields = fields;
        desc.field_count = merge_fields(sent, previous, &own.desc, fields);
        is_done = replace(engine, sent->local, &desc, why);
    }
    recorded_schema_free(engine, &own);
    memory_free(&engine->allocator, fields);
    byte_writer_free(&bytes);
    return is_done ||
           refuse(why, why->code, "%s cannot be migrated: %s", wire_schema(sent)->name, why->text);
}

static bool needs_migration(const wire_type *sent, const wire_type *previous, reason *why) {
    const instar_schema_info *info = &sent->local->schema->info;
    bool is_needed = !all_fit(sent, why);
    if (keeps_all_fields(sent->local)) {
        return is_needed;
    }
    for (size_t i = 0; i < info->field_count; i++) {
        is_needed |= is_withdrawn(sent, previous, &info->fields[i]);
    }
    return is_needed || was_includes(sent->was, text_of(info->name));
}

static component_type *find_local(const instar_engine *engine, const wire_type *sent) {
    component_type *type =
        registry_find_successor(&engine->types, text_of(wire_schema(sent)->name));
    was_walk walk = {.rest = sent->was};
    for (instar_text name; !type && was_next(&walk, &name);) {
        type = registry_find(&engine->types, name);
    }
    return type;
}

bool type_adopt(instar_engine *engine, wire_type *sent, const wire_type *previous, reason *why) {
    const instar_schema_info *info = wire_schema(sent);
    sent->local = sent->local ? sent->local : find_local(engine, sent);
    if (!sent->local || type_has_flag(sent->local, INSTAR_SCHEMA_UNPARSED)) {
        sent->local = dormant_register(engine, &sent->recorded.desc, why);
        return sent->local || refuse(why, why->code, "%s: %s", info->name, why->text);
    }
    uint32_t differences =
        (info->flags ^ sent->local->schema->info.flags) &
        (INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_EXCLUSIVE | INSTAR_SCHEMA_INTERNAL);
    if (differences & (INSTAR_SCHEMA_RELATIONSHIP | INSTAR_SCHEMA_INTERNAL)) {
        return refuse(why, INSTAR_ERROR_REFUSED, "%s does not match: it is %s on one side only",
                      info->name,
                      differences & INSTAR_SCHEMA_INTERNAL ? "internal" : "a relationship");
    }
    bool is_needed = needs_migration(sent, previous, why);
    if (sent->local->schema->info.is_struct && is_needed) {
        return refuse(why, why->code, "%s, and a struct schema cannot change", why->text);
    }
    if ((is_needed || differences != 0) && !sent->local->schema->info.is_struct &&
        !migrate(engine, sent, previous, why)) {
        return false;
    }
    reset_withdrawn(sent, previous);
    return true;
}
