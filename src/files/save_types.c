/* A save game's list of types, and which of the engine's each of them stands for. */
#include "files/save_parts.h"

#include "core/dormant.h"
#include "core/migration.h"

#define ENGINE_PREFIX "instar."

/* A host rebuilds its internal components in `after_load`. The engine's own are state. */
static bool belongs_in_a_save(const instar_schema_info *info) {
    return !(info->flags & INSTAR_SCHEMA_INTERNAL) ||
           strncmp(info->name, ENGINE_PREFIX, strlen(ENGINE_PREFIX)) == 0;
}

static bool is_saved(const component_type *type) {
    return type->pool.slots.count > 0 && !type->is_cosmetic &&
           belongs_in_a_save(&type->schema->info);
}

bool save_write_types(save_writer *writer) {
    const instar_engine *engine = writer->engine;
    const type_list *all = &engine->types.by_name;
    if (!ARRAY_RESERVE(&engine->allocator, &writer->types, all->count) ||
        !ARRAY_EXTEND(&engine->allocator, &writer->type_numbers, all->count + 1)) {
        return refuse_out_of_memory(writer->why);
    }
    for (size_t i = 0; i < all->count; i++) {
        if (is_saved(all->items[i])) {
            writer->types.items[writer->types.count++] = all->items[i];
            writer->type_numbers.items[all->items[i]->tag] = (uint32_t)writer->types.count;
        }
    }
    write_varint(begin_item(writer->blocks), writer->types.count);
    for (size_t i = 0; i < writer->types.count; i++) {
        const component_type *type = writer->types.items[i];
        byte_writer *bytes = begin_item(writer->blocks);
        schema_write(engine, bytes, &type->schema->info);
        write_bytes(bytes, &type->id_salt, sizeof type->id_salt);
        write_varint(bytes, type->pool.links.count);
    }
    return true;
}

static const instar_schema_info *recorded_info(const saved_type *saved) {
    return &saved->recorded.layout->info;
}

static instar_text recorded_name(const saved_type *saved) {
    return instar_value_string(recorded_info(saved)->name).as.text;
}

static bool read_type(save_reader *reader, saved_type *saved) {
    byte_reader *bytes = next_item(&reader->blocks);
    if (!schema_read(reader->engine, bytes, &saved->recorded, reader->why)) {
        return false;
    }
    read_numbers(bytes, &saved->id_salt, sizeof saved->id_salt, 1);
    saved->row_count = read_at_most(bytes, 1U << SLOT_BITS);
    bool is_in_order = saved == reader->types.items ||
                       strcmp(recorded_info(saved - 1)->name, recorded_info(saved)->name) < 0;
    return is_in_order && belongs_in_a_save(recorded_info(saved)) ? save_is_sound(reader)
                                                                  : save_is_malformed(reader);
}

/* A defined type goes to the saved one of its own name, and only then to one that it was. */
static void match_defined_types(save_reader *reader) {
    registry *types = &reader->engine->types;
    types->visit++;
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 0; i < reader->types.count; i++) {
            saved_type *saved = &reader->types.items[i];
            component_type *type = round == 0
                                       ? registry_find(types, recorded_name(saved))
                                       : registry_find_successor(types, recorded_name(saved));
            if (!saved->type && type && !type_is_dormant(type) && type_visit(types, type)) {
                saved->type = type;
            }
        }
    }
}

static bool plan_migration(save_reader *reader, saved_type *saved) {
    const instar_schema_info *today = &saved->type->schema->info;
    saved->must_migrate = !migration_is_needless(saved->recorded.layout, saved->type->schema) ||
                          (recorded_info(saved)->flags & INSTAR_SCHEMA_UNPARSED);
    return saved->row_count == 0 || recorded_info(saved)->version <= today->version ||
           refuse(reader->why, INSTAR_ERROR_FILE,
                  "it has version %u of %s, and the game has only version %u; it was saved by a "
                  "newer game",
                  recorded_info(saved)->version, today->name, today->version);
}

/* A dormant type that the engine has may be of another form. Its instances are about to go. */
static bool find_dormant_type(save_reader *reader, saved_type *saved) {
    component_type *known = registry_find(&reader->engine->types, recorded_name(saved));
    if (!known) {
        if (saved->row_count > 0) {
            saved->type = dormant_register(reader->engine, &saved->recorded.desc, reader->why);
        }
        return saved->type || saved->row_count == 0;
    }
    uint32_t changed_flags = known->schema->info.flags ^ recorded_info(saved)->flags;
    if ((changed_flags & INSTAR_SCHEMA_RELATIONSHIP) && (known->dependent_count || known->group)) {
        return refuse(reader->why, INSTAR_ERROR_REFUSED,
                      "nothing defines %s, which is in use in another form; load its script first",
                      type_name(known));
    }
    saved->type = known;
    saved->replaces_dormant =
        changed_flags != 0 || !migration_is_needless(saved->recorded.layout, known->schema);
    return true;
}

static bool is_salt_taken(const save_reader *reader, const saved_type *saved) {
    const type_list *types = &reader->engine->types.by_tag;
    bool is_taken = false;
    for (size_t i = 0; i < types->count; i++) {
        is_taken |= instar_uuid_equal(types->items[i]->id_salt, saved->id_salt);
    }
    for (const saved_type *earlier = reader->types.items; earlier < saved; earlier++) {
        is_taken |= instar_uuid_equal(earlier->id_salt, saved->id_salt);
    }
    return is_taken;
}

/* A type that was renamed while the saved game ran kept the salt of its first name, and goes on
 * with it. Snapshots do not hold salts, so while there are any, the ids are stored instead. */
static bool may_take_salt(const save_reader *reader, const saved_type *saved) {
    const instar_engine *engine = reader->engine;
    return saved->type && !instar_uuid_equal(saved->id_salt, saved->type->id_salt) &&
           strcmp(type_name(saved->type), recorded_info(saved)->name) == 0 &&
           sim_of(engine)->snapshots.count == 0 && !engine->modules[MODULE_HISTORY].state &&
           !is_salt_taken(reader, saved);
}

bool save_read_types(save_reader *reader) {
    size_t count = save_read_count(reader, INSTAR_MAX_TYPES);
    if (!ARRAY_EXTEND(&reader->engine->allocator, &reader->types, count)) {
        return refuse_out_of_memory(reader->why);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_type(reader, &reader->types.items[i])) {
            return false;
        }
    }
    match_defined_types(reader);
    for (size_t i = 0; i < count; i++) {
        saved_type *saved = &reader->types.items[i];
        if (!(saved->type ? plan_migration(reader, saved) : find_dormant_type(reader, saved))) {
            return false;
        }
        saved->replaces_salt = may_take_salt(reader, saved);
    }
    return save_is_sound(reader);
}
