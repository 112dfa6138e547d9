#include "base/bytes.h"

#include "base/array.h"

void bytes_reorder(void *numbers, size_t size, size_t width) {
    for (size_t start = 0; !host_is_little_endian() && start < size; start += width) {
        uint8_t *low = (uint8_t *)numbers + start;
        for (uint8_t *high = low + width - 1; low < high; low++, high--) {
            uint8_t spare = *low;
            *low = *high;
            *high = spare;
        }
    }
}

bool byte_writer_reserve(byte_writer *writer, size_t size) {
    if (!writer->failed && size >= writer->capacity - writer->length) {
        writer->failed = size >= SIZE_MAX - writer->length ||
                         !array_grow(writer->allocator, &writer->data, &writer->capacity,
                                     writer->length + size + 1, 1);
    }
    return !writer->failed;
}

void byte_writer_clear(byte_writer *writer) {
    writer->length = 0;
    writer->failed = false;
}

void byte_writer_free(byte_writer *writer) {
    memory_free(writer->allocator, writer->data);
    *writer = (byte_writer){.allocator = writer->allocator};
}

void write_f32(byte_writer *writer, float number) {
    write_numbers(writer, &number, sizeof number, sizeof number);
}

void write_f64(byte_writer *writer, double number) {
    write_numbers(writer, &number, sizeof number, sizeof number);
}

void write_varint(byte_writer *writer, uint64_t number) {
    if (!byte_writer_reserve(writer, VARINT_MAX_BYTES)) {
        return;
    }
    for (; number >= VARINT_MORE; number >>= VARINT_BITS) {
        writer->data[writer->length++] = (uint8_t)(number | VARINT_MORE);
    }
    writer->data[writer->length++] = (uint8_t)number;
}

void write_signed_varint(byte_writer *writer, int64_t number) {
    uint64_t doubled = (uint64_t)number << 1;
    write_varint(writer, number < 0 ? ~doubled : doubled);
}

void write_bytes(byte_writer *writer, const void *bytes, size_t size) {
    write_numbers(writer, bytes, size, 1);
}

void write_numbers(byte_writer *writer, const void *numbers, size_t size, size_t width) {
    uint8_t *space = size > 0 ? write_space(writer, size) : NULL;
    if (space) {
        bytes_reorder(memcpy(space, numbers, size), size, width);
    }
}

void write_text(byte_writer *writer, instar_text text) {
    write_varint(writer, text.length);
    write_bytes(writer, text.data, text.length);
}

void write_name(byte_writer *writer, const char *name) {
    write_text(writer, (instar_text){name, name ? strlen(name) : 0});
}

float read_f32(byte_reader *reader) {
    float number;
    read_numbers(reader, &number, sizeof number, sizeof number);
    return number;
}

double read_f64(byte_reader *reader) {
    double number;
    read_numbers(reader, &number, sizeof number, sizeof number);
    return number;
}

uint64_t read_long_varint(byte_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < sizeof number * CHAR_BIT && reader->at != reader->end;
         shift += VARINT_BITS) {
        uint8_t byte = *reader->at++;
        uint64_t part = byte & (VARINT_MORE - 1);
        if (part << shift >> shift != part) {
            break;
        }
        number |= part << shift;
        if (byte < VARINT_MORE) {
            return number;
        }
    }
    return byte_reader_fail(reader);
}

uint32_t read_count(byte_reader *reader, uint32_t most) {
    uint32_t count = read_at_most(reader, most);
    return count <= bytes_left(reader) ? count : byte_reader_fail(reader);
}

bool read_numbers(byte_reader *reader, void *numbers, size_t size, size_t width) {
    const uint8_t *bytes = read_bytes(reader, size);
    if (!bytes) {
        memset(numbers, 0, size);
        return false;
    }
    bytes_reorder(memcpy(numbers, bytes, size), size, width);
    return true;
}

instar_text read_text(byte_reader *reader) {
    size_t length = read_count(reader, UINT32_MAX);
    const char *text = (const char *)read_bytes(reader, length);
    return (instar_text){text ? text : "", length};
}

bool read_name(byte_reader *reader, char *name, size_t capacity) {
    instar_text text = read_text(reader);
    name[0] = '\0';
    if (text.length >= capacity || memchr(text.data, 0, text.length)) {
        return byte_reader_fail(reader);
    }
    memcpy(name, text.data, text.length);
    name[text.length] = '\0';
    return !reader->failed;
}
