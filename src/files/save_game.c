#include "files/save_game.h"

#include "core/dormant.h"
#include "files/save_parts.h"

#include <instar/save.h>

static bool write_parts(save_writer *writer) {
    if (!save_write_types(writer)) {
        return false;
    }
    save_write_objects(writer);
    for (size_t i = 0; i < writer->types.count; i++) {
        save_write_pool(writer, writer->types.items[i]);
        if (!save_write_rows(writer, writer->types.items[i])) {
            return false;
        }
    }
    return save_write_simulation(writer);
}

bool save_game_write(instar_engine *engine, block_style style, byte_writer *file, reason *why) {
    const instar_allocator *allocator = &engine->allocator;
    block_writer blocks;
    block_writer_start(&blocks, allocator, FORMAT_SAVE_GAME, style);
    save_writer writer = {.engine = engine, .blocks = &blocks, .why = why};
    *file = (byte_writer){.allocator = allocator};
    bool is_written = write_parts(&writer) && block_writer_flush(&blocks, why);
    if (is_written) {
        *file = blocks.file;
        blocks.file.data = NULL;
    }
    block_writer_free(&blocks);
    ARRAY_FREE(allocator, &writer.types);
    ARRAY_FREE(allocator, &writer.type_numbers);
    ARRAY_FREE(allocator, &writer.strings);
    ARRAY_FREE(allocator, &writer.sequences);
    return is_written;
}

static bool read_parts(save_reader *reader) {
    if (!save_read_types(reader)) {
        return false;
    }
    if (!world_parts_create(reader->engine, &reader->world)) {
        return refuse_out_of_memory(reader->why);
    }
    bool is_read = save_read_objects(reader);
    for (size_t i = 0; is_read && i < reader->types.count; i++) {
        saved_type *saved = &reader->types.items[i];
        is_read = save_read_pool(reader, saved) && save_read_rows(reader, saved);
    }
    return is_read && save_read_simulation(reader) &&
           (block_reader_is_at_end(&reader->blocks) || save_is_malformed(reader));
}

static void free_reader(save_reader *reader) {
    const instar_allocator *allocator = &reader->engine->allocator;
    for (size_t i = 0; i < reader->types.count; i++) {
        saved_type *saved = &reader->types.items[i];
        recorded_schema_free(reader->engine, &saved->recorded);
        pool_free(allocator, &saved->components);
        rows_free(allocator, &saved->old_rows);
        memory_free(allocator, saved->report);
    }
    ARRAY_FREE(allocator, &reader->types);
    ARRAY_FREE(allocator, &reader->strings);
    ARRAY_FREE(allocator, &reader->tables);
    ARRAY_FREE(allocator, &reader->sequences);
    ARRAY_FREE(allocator, &reader->latest_types);
    ARRAY_FREE(allocator, &reader->timers.timers);
    system_states_free(allocator, &reader->systems);
    world_parts_free(allocator, &reader->world);
    block_reader_free(&reader->blocks);
}

bool save_game_load(instar_engine *engine, const char *name, const void *bytes, size_t size,
                    reason *why) {
    size_t type_count = engine->types.by_tag.count;
    save_reader reader = {.engine = engine, .why = why};
    *why = (reason){0};
    bool is_read =
        block_reader_open(&reader.blocks, &engine->allocator, FORMAT_SAVE_GAME, bytes, size, why) &&
        read_parts(&reader);
    bool is_loaded =
        block_reader_check(&reader.blocks, why) && is_read && save_install(&reader, name);
    free_reader(&reader);
    if (!is_loaded) {
        dormant_withdraw(engine, type_count);
        why->code = why->code == INSTAR_ERROR_OUT_OF_MEMORY || why->code == INSTAR_ERROR_LIMIT
                        ? why->code
                        : INSTAR_ERROR_FILE;
    }
    return is_loaded;
}

void *instar_game_save_bytes(instar_engine *engine, size_t *size) {
    static const char action[] = "save the game";
    if (!engine_check_idle(engine, action) || !engine_check_pointer(engine, size, action, "size")) {
        return NULL;
    }
    byte_writer file;
    reason why;
    if (!save_game_write(engine, BLOCKS_PACKED, &file, &why)) {
        engine_fail(engine, why.code, "cannot %s: %s", action, why.text);
    }
    *size = file.length;
    return file.data;
}

bool instar_game_save_file(instar_engine *engine, const char *path) {
    static const char action[] = "save the game";
    if (!engine_check_idle(engine, action) || !engine_check_pointer(engine, path, action, "path")) {
        return false;
    }
    byte_writer file;
    platform_error error;
    reason why;
    bool is_saved = save_game_write(engine, BLOCKS_PACKED, &file, &why) &&
                    (platform_replace_file(path, file.data, file.length, &error) ||
                     refuse_for_disk(&why, &error));
    byte_writer_free(&file);
    return is_saved || engine_fail(engine, why.code, "cannot save %s: %s", path, why.text);
}

bool instar_game_load_bytes(instar_engine *engine, const char *name, const void *bytes,
                            size_t size) {
    static const char action[] = "load a save game";
    if (!engine_check_idle(engine, action) ||
        (size > 0 && !engine_check_pointer(engine, bytes, action, "bytes"))) {
        return false;
    }
    name = name ? name : "the save game";
    reason why;
    return save_game_load(engine, name, bytes, size, &why) ||
           engine_fail(engine, why.code, "cannot load %s: %s", name, why.text);
}

bool instar_game_load_file(instar_engine *engine, const char *path) {
    static const char action[] = "load a save game";
    if (!engine_check_idle(engine, action) || !engine_check_pointer(engine, path, action, "path")) {
        return false;
    }
    text_buffer file = {.allocator = &engine->allocator};
    platform_error error;
    reason why;
    bool is_loaded = platform_read_file(path, INSTAR_MAX_SAVE_BYTES, &file, &error)
                         ? save_game_load(engine, path, file.data, file.length, &why)
                         : refuse_for_disk(&why, &error);
    text_buffer_free(&file);
    return is_loaded || engine_fail(engine, why.code, "cannot load %s: %s", path, why.text);
}
