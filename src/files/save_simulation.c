/* A save game's clock, random generator, timers and stateful systems. */
#include "files/save_parts.h"

#include "sim/script_prints.h"

/* Ticks and timers' ids stay far enough below their type's limit never to go round. */
#define LARGEST_COUNTER ((uint64_t)1 << 62)

static const instar_field_info component_field = {.kind = INSTAR_COMPONENT};

static uint64_t read_counter(byte_reader *bytes) {
    uint64_t number = read_varint(bytes);
    return number <= LARGEST_COUNTER ? number : byte_reader_fail(bytes);
}

static void write_clock(byte_writer *bytes, const sim_state *state) {
    write_varint(bytes, state->time.tick);
    write_varint(bytes, state->time.frame);
    write_f64(bytes, state->time.tick_seconds);
    write_f64(bytes, state->time.frame_seconds);
    write_f64(bytes, state->time.unspent);
    write_numbers(bytes, state->random.words, sizeof state->random.words, sizeof(uint64_t));
}

static void read_clock(byte_reader *bytes, sim_state *state) {
    state->time.tick = read_counter(bytes);
    state->time.frame = read_counter(bytes);
    state->time.tick_seconds = read_seconds(bytes);
    state->time.frame_seconds = read_seconds(bytes);
    state->time.unspent = read_seconds(bytes);
    uint64_t *words = state->random.words;
    read_numbers(bytes, words, sizeof state->random.words, sizeof *words);
    /* From all zeroes the generator gives nothing but zeroes. */
    if (state->time.tick_seconds == 0 || (words[0] | words[1] | words[2] | words[3]) == 0) {
        byte_reader_fail(bytes);
    }
}

static bool write_timers(save_writer *writer) {
    instar_engine *engine = writer->engine;
    timer_image image = {0};
    bool is_saved = timers_save(engine, &image);
    timer_image_sort(&image);
    write_varint(begin_item(writer->blocks), image.last_id);
    write_varint(begin_item(writer->blocks), image.timers.count);
    uint64_t previous_id = 0;
    for (size_t i = 0; i < image.timers.count; i++) {
        const timer *each = &image.timers.items[i];
        byte_writer *bytes = begin_item(writer->blocks);
        write_varint(bytes, each->id - previous_id - 1);
        write_varint(bytes,
                     each->due != TIMER_HELD ? each->due - instar_engine_time(engine).tick : 0);
        write_varint(bytes, each->period);
        write_name(bytes, method_name(engine, each->method));
        save_write_value(writer, &component_field, &each->component);
        previous_id = each->id;
    }
    ARRAY_FREE(&engine->allocator, &image.timers);
    return is_saved || refuse_out_of_memory(writer->why);
}

static bool read_checked_name(byte_reader *bytes, char name[INSTAR_MAX_NAME_BYTES + 1]) {
    return (read_name(bytes, name, INSTAR_MAX_NAME_BYTES + 1) &&
            name_check(name, "a name", &(reason){0})) ||
           byte_reader_fail(bytes);
}

/* `*each` holds the timer before. */
static bool read_timer(save_reader *reader, timer *each) {
    instar_engine *engine = reader->engine;
    byte_reader *bytes = next_item(&reader->blocks);
    each->id += read_counter(bytes) + 1;
    uint64_t wait = read_counter(bytes);
    each->due = wait > 0 ? reader->state.time.tick + wait : TIMER_HELD;
    each->period = read_counter(bytes);
    char method[INSTAR_MAX_NAME_BYTES + 1];
    if (!read_checked_name(bytes, method) || each->id > reader->timers.last_id) {
        return save_is_malformed(reader);
    }
    return strings_intern(&engine->allocator, &sim_of(engine)->methods.names,
                          instar_value_string(method).as.text, &each->method, reader->why) &&
           save_read_value(reader, &component_field, &each->component);
}

static bool read_timers(save_reader *reader) {
    reader->timers.last_id = read_counter(next_item(&reader->blocks));
    timer each = {0};
    for (size_t left = save_read_count(reader, INSTAR_MAX_TIMERS); left > 0; left--) {
        if (!read_timer(reader, &each)) {
            return false;
        }
        if (!ARRAY_PUSH(&reader->engine->allocator, &reader->timers.timers, each)) {
            return refuse_out_of_memory(reader->why);
        }
    }
    return true;
}

static bool write_systems(save_writer *writer) {
    system_states states = {0};
    bool is_saved = system_states_save(writer->engine, &states, writer->why);
    write_varint(begin_item(writer->blocks), states.count);
    for (size_t i = 0; is_saved && i < states.count; i++) {
        byte_writer *bytes = begin_item(writer->blocks);
        write_name(bytes, states.items[i].name);
        write_text(bytes, (instar_text){states.items[i].bytes, states.items[i].size});
    }
    system_states_free(&writer->engine->allocator, &states);
    return is_saved;
}

static bool read_systems(save_reader *reader) {
    const instar_allocator *allocator = &reader->engine->allocator;
    for (size_t left = save_read_count(reader, UINT16_MAX); left > 0; left--) {
        if (!ARRAY_EXTEND(allocator, &reader->systems, reader->systems.count + 1)) {
            return refuse_out_of_memory(reader->why);
        }
        system_state *state = &reader->systems.items[reader->systems.count - 1];
        byte_reader *bytes = next_item(&reader->blocks);
        if (!read_checked_name(bytes, state->name)) {
            return false;
        }
        instar_text saved = read_text(bytes);
        state->size = saved.length;
        state->bytes = memory_duplicate(allocator, saved.data, saved.length);
        if (!state->bytes) {
            return refuse_out_of_memory(reader->why);
        }
    }
    return true;
}

bool save_write_simulation(save_writer *writer) {
    uint64_t scripts_hash = 0;
    if (!script_prints_total(writer->engine, &scripts_hash)) {
        return refuse_out_of_memory(writer->why);
    }
    byte_writer *bytes = begin_item(writer->blocks);
    write_u64(bytes, scripts_hash);
    write_clock(bytes, &sim_of(writer->engine)->state);
    return write_timers(writer) && write_systems(writer);
}

bool save_read_simulation(save_reader *reader) {
    byte_reader *bytes = next_item(&reader->blocks);
    reader->scripts_hash = read_u64(bytes);
    read_clock(bytes, &reader->state);
    return read_timers(reader) && read_systems(reader);
}
