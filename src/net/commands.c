#include "net/commands.h"

#include <math.h>

enum {
    HAS_HELD = 1 << 0,
    HAS_EDGES = 1 << 1,
    HAS_FIRST_AXIS = 1 << 2,
    HAS_ALL = (HAS_FIRST_AXIS << INSTAR_MAX_AXES) - 1,
};

void command_write(byte_writer *writer, const instar_input_command *command,
                   const instar_input_command *other) {
    uint32_t parts = (command->held != other->held ? HAS_HELD : 0) |
                     (command->pressed != 0 || command->released != 0 ? HAS_EDGES : 0);
    for (size_t i = 0; i < INSTAR_MAX_AXES; i++) {
        parts |= command->axes[i] != other->axes[i] ? (uint32_t)HAS_FIRST_AXIS << i : 0;
    }
    write_varint(writer, parts);
    if (parts & HAS_HELD) {
        write_varint(writer, command->held);
    }
    if (parts & HAS_EDGES) {
        write_varint(writer, command->pressed);
        write_varint(writer, command->released);
    }
    for (size_t i = 0; i < INSTAR_MAX_AXES; i++) {
        if (parts & (uint32_t)HAS_FIRST_AXIS << i) {
            write_f32(writer, command->axes[i]);
        }
    }
}

instar_input_command command_read(byte_reader *reader, const instar_input_command *other) {
    instar_input_command command = command_continued(*other);
    uint32_t parts = read_at_most(reader, HAS_ALL);
    if (parts & HAS_HELD) {
        command.held = read_varint(reader);
    }
    if (parts & HAS_EDGES) {
        command.pressed = read_varint(reader);
        command.released = read_varint(reader);
    }
    for (size_t i = 0; i < INSTAR_MAX_AXES; i++) {
        if (parts & (uint32_t)HAS_FIRST_AXIS << i) {
            command.axes[i] = read_f32(reader);
        }
        if (!isfinite(command.axes[i])) {
            byte_reader_fail(reader);
        }
    }
    return command;
}
