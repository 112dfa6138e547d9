/* What the parts of a save game share while it is written or read. Each part has a file with its
 * writer and its reader side by side; docs/saves.md gives the format.
 *
 * A reader returns false with the cause in `why`, or with the block reader failed. Nothing that it
 * builds is in the engine yet, but for strings and sequences, which are not state. */
#ifndef INSTAR_FILES_SAVE_PARTS_H
#define INSTAR_FILES_SAVE_PARTS_H

#include "core/schema_bytes.h"
#include "core/world_parts.h"
#include "files/blocks.h"
#include "sim/system_states.h"

/* Strings, tables and sequences are written where they first occur, and then go by number. */
typedef ARRAY(uint32_t) value_numbers;

typedef struct save_writer {
    instar_engine *engine;
    block_writer *blocks;
    reason *why;
    type_list types;            /* those that are saved, by name */
    value_numbers type_numbers; /* by tag; from 1, and zero if the type is not saved */
    value_numbers strings;      /* by id; tables are among them */
    value_numbers sequences;    /* by id */
    uint32_t string_count, table_count, sequence_count;
} save_writer;

typedef struct saved_type {
    recorded_schema recorded;
    instar_uuid id_salt;
    uint32_t row_count, failed_count;
    component_type *type;  /* NULL if it is unknown and has no rows */
    bool must_migrate;     /* its rows are in `old_rows`, laid out as recorded */
    bool replaces_dormant; /* the type takes the recorded schema along with the world */
    bool replaces_salt;    /* and likewise the recorded salt */
    pool components;
    row_pages old_rows;
    instar_migration_report *report;
} saved_type;

typedef struct save_reader {
    instar_engine *engine;
    block_reader blocks;
    reason *why;
    ARRAY(saved_type) types;
    value_numbers strings, tables, sequences; /* the engine's ids, by number less one */
    /* By object: the number of the latest type that had a row for it, or NOT_AN_OWNER. */
    ARRAY(uint16_t) latest_types;
    world_parts world;
    sim_state state;
    timer_image timers;
    system_states systems;
    uint64_t scripts_hash;
} save_reader;

enum {
    NOT_AN_OWNER = UINT16_MAX,
};

/* For a reader that finds a rule of the format broken. Returns false. */
static inline bool save_is_malformed(save_reader *reader) {
    return byte_reader_fail(&reader->blocks.block);
}

static inline bool save_is_sound(const save_reader *reader) {
    return !reader->blocks.block.failed;
}

/* A count of things that take a byte or more each, in this block or later ones. */
static inline uint32_t save_read_count(save_reader *reader, uint32_t most) {
    uint64_t size = reader->blocks.content_size;
    return read_at_most(next_item(&reader->blocks), size < most ? (uint32_t)size : most);
}

/* Indices mostly go up by one, so they are written as steps, which are short and pack well. */
static inline void write_step(byte_writer *bytes, uint32_t *previous, uint32_t index) {
    write_signed_varint(bytes, (int64_t)index - *previous);
    *previous = index;
}

/* Fails the reader unless the index is below `count`. */
static inline bool read_step(byte_reader *bytes, uint32_t *index, size_t count) {
    uint64_t next = *index + (uint64_t)read_signed_varint(bytes);
    *index = (uint32_t)next;
    return (next < count && !bytes->failed) || byte_reader_fail(bytes);
}

/* save_types.c */
bool save_write_types(save_writer *writer);
bool save_read_types(save_reader *reader);

/* save_objects.c */
void save_write_objects(save_writer *writer);
bool save_read_objects(save_reader *reader);

/* save_pools.c: which rows there are, whose they are, and their slots, ids and edges */
void save_write_pool(save_writer *writer, component_type *type);
bool save_read_pool(save_reader *reader, saved_type *saved);

/* save_edges.c */
void save_write_edges(save_writer *writer, const pool *components);
bool save_read_edges(save_reader *reader, pool *components);

/* save_rows.c */
bool save_write_rows(save_writer *writer, const component_type *type);
bool save_read_rows(save_reader *reader, saved_type *saved);
bool save_validate_rows(instar_engine *engine, const component_type *type, reason *why);
/* Puts the object and the type in front of the reason, and returns false. */
bool save_blame_row(const instar_engine *engine, const component_type *type, uint32_t row,
                    reason *why);

/* save_values.c: an element whose bytes mean something only to one engine. Each is an item. */
void save_write_value(save_writer *writer, const instar_field_info *field, const void *bytes);
bool save_read_value(save_reader *reader, const instar_field_info *field, void *bytes);
void save_write_string(save_writer *writer, instar_string string);
bool save_read_string(save_reader *reader, instar_string *string);

/* save_simulation.c */
bool save_write_simulation(save_writer *writer);
bool save_read_simulation(save_reader *reader);

/* save_install.c: puts what has been read in the world's place, all or nothing. */
bool save_install(save_reader *reader, const char *name);

#endif
