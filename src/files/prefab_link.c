#include "files/prefab_link.h"

#include "base/text_split.h"
#include "core/field.h"
#include "core/was.h"

component_type *prefab_link_register(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(prefab_link, instance)}, {INSTAR_FIELD(prefab_link, part)},
        {INSTAR_FIELD(prefab_link, marks)},    {INSTAR_FIELD(prefab_link, prefab)},
        {INSTAR_FIELD(prefab_link, version)},  {INSTAR_FIELD(prefab_link, unused)},
    };
    const instar_schema_desc desc = {
        .name = PREFAB_LINK_TYPE,
        .flags = INSTAR_SCHEMA_INTERNAL,
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = sizeof(prefab_link),
        .align = _Alignof(prefab_link),
    };
    return registry_lookup(&engine->types, instar_engine_register_component_struct(engine, &desc));
}

const prefab_link *prefab_link_of(const instar_engine *engine, uint32_t object) {
    const pool *links = &prefab_link_type(engine)->pool;
    uint32_t row = pool_row_of_owner(links, object);
    return row != NO_INDEX ? (const prefab_link *)(void *)rows_at(&links->rows, row) : NULL;
}

const prefab_link *prefab_link_in(const content *all, uint32_t object) {
    uint32_t position =
        content_find_component(all, object, prefab_link_type(all->engine), (instar_uuid){{0}});
    return position != NO_INDEX
               ? (const prefab_link *)(void *)all->components.items[position].row.bytes
               : NULL;
}

bool prefab_is_root(const instar_engine *engine, uint32_t object) {
    const prefab_link *link = prefab_link_of(engine, object);
    return link && link->instance.id == object_handle(&engine->objects, object).id;
}

uint32_t prefab_root_of(const instar_engine *engine, uint32_t object) {
    const prefab_link *own = prefab_link_of(engine, object);
    for (const prefab_link *link = own; link && link->instance.id == own->instance.id;) {
        if (prefab_is_root(engine, object)) {
            return object;
        }
        object = object_at(&engine->objects, object)->parent;
        link = prefab_link_of(engine, object);
    }
    return NO_INDEX;
}

/* No name holds a control character. */
void prefab_mark_append(text_buffer *marks, prefab_mark mark) {
    char target[INSTAR_UUID_TEXT_SIZE] = "";
    if (!instar_uuid_is_none(mark.target)) {
        instar_uuid_format(mark.target, target);
    }
    const char *const pieces[] = {
        mark.type ? type_name(mark.type) : "", "\t", mark.field, "\t", target, "\n"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        text_append(marks, pieces[i]);
    }
}

static const char *find_marked_field(const component_type *type, instar_text name) {
    const instar_schema_info *info = &type->schema->info;
    const instar_field_info *field = field_find(info, name, NULL);
    for (size_t i = 0; !field && i < info->field_count; i++) {
        field = was_includes(info->fields[i].was, name) ? &info->fields[i] : NULL;
    }
    return field ? field->name : NULL;
}

static const char *find_marked_property(instar_text name) {
    static const char *const properties[] = {MARK_NAME, MARK_ACTIVE, MARK_PARENT};
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        if (was_includes(properties[i], name)) {
            return properties[i];
        }
    }
    return NULL;
}

bool prefab_mark_next(const instar_engine *engine, instar_text *marks, prefab_mark *mark) {
    *mark = (prefab_mark){0};
    while (!mark->field && marks->length > 0) {
        instar_text line = text_take_until(marks, '\n');
        instar_text type = text_take_until(&line, '\t');
        instar_text field = text_take_until(&line, '\t');
        *mark = (prefab_mark){.type = registry_find_successor(&engine->types, type)};
        instar_uuid_parse(line.data, line.length, &mark->target);
        if (mark->type) {
            mark->field = find_marked_field(mark->type, field);
        } else if (type.length == 0) {
            mark->field = find_marked_property(field);
        }
    }
    return mark->field != NULL;
}

bool prefab_marks_store(instar_engine *engine, const text_buffer *marks, instar_string *stored) {
    reason why;
    return !marks->failed &&
           strings_intern(&engine->allocator, &engine->strings,
                          (instar_text){text_buffer_text(marks), marks->length}, stored, &why);
}

void prefab_marks_refresh(instar_engine *engine) {
    pool *links = &prefab_link_type(engine)->pool;
    text_buffer text = {.allocator = &engine->allocator};
    instar_string before = {0};
    instar_string after = {0};
    for (uint32_t row = 0; row < links->links.count; row++) {
        const prefab_link *link = (void *)rows_at(&links->rows, row);
        if (link->marks.id != before.id) {
            before = link->marks;
            text_buffer_clear(&text);
            instar_text rest = strings_text(&engine->strings, before);
            for (prefab_mark mark; prefab_mark_next(engine, &rest, &mark);) {
                prefab_mark_append(&text, mark);
            }
            after = prefab_marks_store(engine, &text, &after) ? after : before;
        }
        if (after.id != before.id) {
            ((prefab_link *)(void *)pool_write(links, row))->marks = after;
        }
    }
    text_buffer_free(&text);
}
