#include "tools/name_index.h"

#include "core/hierarchy.h"

enum {
    SEARCHES_WORTH_AN_INDEX = 8,
};

void name_index_free(const instar_engine *engine, name_index *names) {
    ARRAY_FREE(&engine->allocator, &names->first_entries);
    ARRAY_FREE(&engine->allocator, &names->entries);
    ARRAY_FREE(&engine->allocator, &names->current_entries);
    *names = (name_index){0};
}

static void add(const instar_engine *engine, name_index *names, uint32_t object) {
    const instar_allocator *allocator = &engine->allocator;
    uint32_t name = object_at(&engine->objects, object)->name.id;
    if (!ARRAY_EXTEND(allocator, &names->first_entries, (size_t)name + 1) ||
        !ARRAY_EXTEND(allocator, &names->current_entries, (size_t)object + 1) ||
        !ARRAY_RESERVE(allocator, &names->entries, names->entries.count + 1)) {
        name_index_free(engine, names);
        return;
    }
    uint32_t *first = &names->first_entries.items[name];
    names->entries.items[names->entries.count++] = (name_entry){object, *first};
    *first = names->current_entries.items[object] = (uint32_t)names->entries.count;
}

void name_index_note(const instar_engine *engine, name_index *names, uint32_t object,
                     bool with_descendants) {
    for (uint32_t next = object; names->is_built && next != NO_INDEX;
         next = with_descendants ? hierarchy_next(&engine->objects, next, object) : NO_INDEX) {
        add(engine, names, next);
    }
}

void name_index_visit(const instar_engine *engine, name_index *names, instar_string name,
                      name_visitor *visit, void *user) {
    const object_table *objects = &engine->objects;
    if (!names->is_built) {
        names->is_built = ++names->searches == SEARCHES_WORTH_AN_INDEX;
        for (uint32_t object = 0; object < objects->records.count; object++) {
            const object_record *record = object_at(objects, object);
            if (record->name.id == name.id && object_is_live(record)) {
                visit(user, object);
            }
            if (names->is_built && object_is_live(record)) {
                add(engine, names, object);
            }
        }
        return;
    }
    for (uint32_t at = name.id < names->first_entries.count ? names->first_entries.items[name.id]
                                                            : 0;
         at != 0; at = names->entries.items[at - 1].next) {
        uint32_t object = names->entries.items[at - 1].object;
        if (names->current_entries.items[object] == at &&
            object_is_live(object_at(objects, object))) {
            visit(user, object);
        }
    }
}
