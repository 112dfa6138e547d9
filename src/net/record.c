#include "net/record.h"

void record_put_shared(record_writer *record, uint32_t word, const byte_writer *value) {
    record_put(record, word, 0, WIDTH_OF_SHARED);
    bit_writer_align(&record->bits);
    write_text(record->bits.bytes, (instar_text){(const char *)value->data, value->length});
    record->bits.bytes->failed |= value->failed;
}

static uint64_t read_skipped(bit_reader *bits) {
    uint32_t length = 0;
    while (read_bits(bits, 1) == 0) {
        if (++length == WORD_BITS) {
            return UINT32_MAX;
        }
    }
    return (uint64_t)1 << length | read_bits(bits, length);
}

bool record_next(record_reader *record, record_item *item) {
    bit_reader *bits = &record->bits;
    uint64_t word = record->next_word;
    if (read_bits(bits, 1) == 0) {
        if (read_bits(bits, 1) == 0) {
            return false;
        }
        word += read_skipped(bits);
    }
    if (read_bits(bits, 1) == 1) {
        record->width = read_bits(bits, WIDTH_FIELD_BITS) + 1;
    }
    if (word >= UINT32_MAX || record->width == 0) {
        return byte_reader_fail(bits->bytes);
    }
    *item = (record_item){.word = (uint32_t)word, .width = record->width};
    record->next_word = item->word + 1;
    if (item->width == WIDTH_OF_SHARED) {
        bit_reader_align(bits);
        instar_text value = read_text(bits->bytes);
        item->shared = byte_reader_of(value.data, value.length);
    } else {
        item->bits = read_bits(bits, item->width);
    }
    return !bits->bytes->failed;
}

uint32_t record_item_value(const record_item *item, uint32_t held) {
    uint32_t sign = 1U << (item->width - 1);
    return held + ((low_bits(item->bits - held, item->width) ^ sign) - sign);
}
