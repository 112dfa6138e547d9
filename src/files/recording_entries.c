#include "files/recording_entries.h"

#include <instar/schema.h>

#include <math.h>

static byte_writer *begin_entry(block_writer *blocks, entry_kind kind) {
    byte_writer *bytes = begin_item(blocks);
    write_varint(bytes, kind);
    return bytes;
}

static instar_text read_checked_text(byte_reader *bytes, size_t longest) {
    instar_text text = read_text(bytes);
    if (text.length > longest || memchr(text.data, 0, text.length)) {
        byte_reader_fail(bytes);
    }
    return text;
}

void entry_write_start(block_writer *blocks, const instar_recording_desc *desc,
                       double tick_seconds) {
    byte_writer *bytes = begin_entry(blocks, ENTRY_START);
    write_u64(bytes, desc->seed);
    write_f64(bytes, tick_seconds);
    write_name(bytes, desc->scene);
    write_name(bytes, instar_version());
}

static void read_start(byte_reader *bytes, recording_entry *entry) {
    entry->as.start.seed = read_u64(bytes);
    entry->as.start.tick_seconds = read_seconds(bytes);
    entry->as.start.scene = read_checked_text(bytes, SIZE_MAX);
    entry->as.start.release = read_checked_text(bytes, INSTAR_MAX_NAME_BYTES);
    if (entry->as.start.tick_seconds == 0) {
        byte_reader_fail(bytes);
    }
}

void entry_write_scripts(block_writer *blocks, const script_prints *prints) {
    byte_writer *bytes = begin_entry(blocks, ENTRY_SCRIPTS);
    write_varint(bytes, prints->all.count);
    for (size_t i = 0; i < prints->all.count; i++) {
        write_name(bytes, prints->all.items[i].name);
        write_u64(bytes, prints->all.items[i].hash);
    }
}

static void read_scripts(byte_reader *bytes, recording_entry *entry) {
    entry->as.scripts.count = read_count(bytes, UINT32_MAX);
    entry->as.scripts.list = *bytes;
    for (size_t i = 0; i < entry->as.scripts.count; i++) {
        read_checked_text(bytes, SIZE_MAX);
        read_u64(bytes);
    }
}

void entry_write_names(block_writer *blocks, const input_names *names) {
    byte_writer *bytes = begin_entry(blocks, ENTRY_NAMES);
    write_varint(bytes, names->button_count);
    write_varint(bytes, names->axis_count);
    for (size_t i = 0; i < names->button_count; i++) {
        write_name(bytes, names->buttons[i].name);
    }
    for (size_t i = 0; i < names->axis_count; i++) {
        write_name(bytes, names->axes[i].name);
    }
}

static void read_names(byte_reader *bytes, recording_entry *entry) {
    entry->as.names.button_count = read_at_most(bytes, INSTAR_MAX_BUTTONS);
    entry->as.names.axis_count = read_at_most(bytes, INSTAR_MAX_AXES);
    for (size_t i = 0; i < entry->as.names.button_count; i++) {
        entry->as.names.buttons[i] = read_checked_text(bytes, INSTAR_MAX_INPUT_NAME_BYTES);
    }
    for (size_t i = 0; i < entry->as.names.axis_count; i++) {
        entry->as.names.axes[i] = read_checked_text(bytes, INSTAR_MAX_INPUT_NAME_BYTES);
    }
}

void entry_write_world(block_writer *blocks, const byte_writer *save_game) {
    write_text(begin_entry(blocks, ENTRY_WORLD),
               (instar_text){(const char *)save_game->data, save_game->length});
}

void entry_write_frame(block_writer *blocks, const frame_record *frame) {
    byte_writer *bytes = begin_entry(blocks, ENTRY_FRAME);
    write_varint(bytes, frame->tick_count);
    write_f64(bytes, frame->seconds);
    write_f64(bytes, frame->unspent);
}

static void read_frame(byte_reader *bytes, frame_record *frame) {
    *frame = (frame_record){.tick_count = read_at_most(bytes, MOST_TICKS_IN_A_FRAME)};
    frame->seconds = read_seconds(bytes);
    frame->unspent = read_seconds(bytes);
}

static void write_command(byte_writer *bytes, const instar_input_command *command) {
    uint32_t axes_given = 0;
    for (size_t axis = 0; axis < INSTAR_MAX_AXES; axis++) {
        bool is_given = command->axes[axis] != 0 || signbit(command->axes[axis]);
        axes_given |= (uint32_t)is_given << axis;
    }
    write_varint(bytes, command->is_present);
    write_varint(bytes, command->held);
    write_varint(bytes, command->pressed);
    write_varint(bytes, command->released);
    write_varint(bytes, axes_given);
    for (size_t axis = 0; axis < INSTAR_MAX_AXES; axis++) {
        if (axes_given >> axis & 1) {
            write_f32(bytes, command->axes[axis]);
        }
    }
}

static void read_command(byte_reader *bytes, instar_input_command *command) {
    command->is_present = read_at_most(bytes, 1);
    command->held = read_varint(bytes);
    command->pressed = read_varint(bytes);
    command->released = read_varint(bytes);
    uint32_t axes_given = read_at_most(bytes, (1U << INSTAR_MAX_AXES) - 1);
    for (size_t axis = 0; axis < INSTAR_MAX_AXES; axis++) {
        command->axes[axis] = axes_given >> axis & 1 ? read_f32(bytes) : 0;
        if (!isfinite(command->axes[axis])) {
            byte_reader_fail(bytes);
        }
    }
}

void entry_write_tick(block_writer *blocks, const player_command *commands, size_t count) {
    byte_writer *bytes = begin_entry(blocks, ENTRY_TICK);
    write_varint(bytes, count);
    for (size_t i = 0; i < count; i++) {
        write_varint(bytes, commands[i].player);
        write_command(bytes, &commands[i].command);
    }
}

static void read_tick(byte_reader *bytes, recording_entry *entry) {
    entry->as.tick.count = read_count(bytes, INSTAR_MAX_PLAYERS);
    player_command *commands = entry->as.tick.commands;
    for (size_t i = 0; i < entry->as.tick.count; i++) {
        commands[i].player = read_at_most(bytes, INSTAR_MAX_PLAYERS);
        read_command(bytes, &commands[i].command);
        if (commands[i].player <= (i > 0 ? commands[i - 1].player : 0)) {
            byte_reader_fail(bytes);
        }
    }
}

void entry_write_check(block_writer *blocks, uint64_t checksum) {
    write_u64(begin_entry(blocks, ENTRY_CHECK), checksum);
}

void entry_write_end(block_writer *blocks) {
    begin_entry(blocks, ENTRY_END);
}

bool entry_read(block_reader *blocks, recording_entry *entry) {
    if (block_reader_is_at_end(blocks)) {
        return false;
    }
    byte_reader *bytes = next_item(blocks);
    entry->kind = (entry_kind)read_at_most(bytes, ENTRY_END);
    switch (entry->kind) {
    case ENTRY_START:
        read_start(bytes, entry);
        break;
    case ENTRY_SCRIPTS:
        read_scripts(bytes, entry);
        break;
    case ENTRY_NAMES:
        read_names(bytes, entry);
        break;
    case ENTRY_WORLD:
        entry->as.world = read_text(bytes);
        break;
    case ENTRY_FRAME:
        read_frame(bytes, &entry->as.frame);
        break;
    case ENTRY_TICK:
        read_tick(bytes, entry);
        break;
    case ENTRY_CHECK:
        entry->as.checksum = read_u64(bytes);
        break;
    case ENTRY_END:
        break;
    }
    return !bytes->failed;
}
