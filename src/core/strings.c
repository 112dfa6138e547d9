#include "core/strings.h"

#include "base/hash.h"
#include "base/utf8.h"

#include <instar/value.h>

#include <string.h>

#define STILL_IN_USE UINT64_MAX

enum {
    BYTES_BEFORE_FIRST_SWEEP = 64 << 10,
    BYTES_WORTH_A_ROW = 8,
};

static string_entry *entry_of(const string_table *table, instar_string string) {
    if (string.id == 0 || string.id > table->entries.count) {
        return NULL;
    }
    string_entry *entry = &table->entries.items[string.id - 1];
    return entry->text ? entry : NULL;
}

static uint32_t find_id(const string_table *table, instar_text text, uint64_t hash, bool is_bytes) {
    hash_probe probe = hash_index_probe(&table->by_text, hash);
    for (uint32_t id; (id = hash_index_next(&table->by_text, &probe)) != 0;) {
        const string_entry *entry = &table->entries.items[id - 1];
        if (entry->is_bytes == is_bytes && entry->length == text.length &&
            memcmp(entry->text, text.data, text.length) == 0) {
            return id;
        }
    }
    return 0;
}

static uint32_t add_entry(const instar_allocator *allocator, string_table *table, instar_text text,
                          uint64_t hash) {
    if (!ARRAY_RESERVE(allocator, &table->entries, table->entries.count + 1) ||
        !hash_index_reserve(allocator, &table->by_text, table->by_text.count + 1)) {
        return 0;
    }
    char *copy = memory_duplicate_text(allocator, text.data, text.length);
    if (!copy) {
        return 0;
    }
    uint32_t id = table->first_free;
    if (id != 0) {
        table->first_free = table->entries.items[id - 1].length;
    } else {
        id = (uint32_t)++table->entries.count;
    }
    table->entries.items[id - 1] = (string_entry){
        .text = copy, .length = (uint32_t)text.length, .hash = hash, .first_era = table->era + 1};
    hash_index_insert(&table->by_text, hash, id);
    table->bytes_since_sweep += text.length + sizeof(string_entry);
    return id;
}

static bool check_length(instar_text text, reason *why) {
    if (!text.data) {
        return refuse(why, INSTAR_ERROR_ARGUMENT, "the text is NULL");
    }
    return text.length <= INSTAR_MAX_STRING_BYTES ||
           refuse(why, INSTAR_ERROR_LIMIT, "the text has %zu bytes, and the limit is %d",
                  text.length, INSTAR_MAX_STRING_BYTES);
}

bool strings_check(instar_text text, reason *why) {
    if (text.length == 0 || !check_length(text, why)) {
        return text.length == 0;
    }
    size_t valid = utf8_valid_length(text.data, text.length);
    if (valid < text.length) {
        return refuse(why, INSTAR_ERROR_VALUE, "the text is not valid UTF-8, at byte %zu",
                      valid + 1);
    }
    if (memchr(text.data, 0, text.length)) {
        return refuse(why, INSTAR_ERROR_VALUE, "the text holds a zero byte");
    }
    return true;
}

bool strings_intern(const instar_allocator *allocator, string_table *table, instar_text text,
                    instar_string *string, reason *why) {
    if (text.length == 0) {
        *string = (instar_string){0};
        return true;
    }
    if (!check_length(text, why)) {
        return false;
    }
    uint64_t hash = hash_bytes(text.data, text.length, 0);
    uint32_t id = find_id(table, text, hash, false);
    if (id == 0) {
        if (!strings_check(text, why)) {
            return false;
        }
        id = add_entry(allocator, table, text, hash);
    }
    if (id == 0) {
        return refuse_out_of_memory(why);
    }
    table->entries.items[id - 1].last_era = STILL_IN_USE;
    *string = (instar_string){id};
    return true;
}

bool strings_find(const string_table *table, instar_text text, instar_string *string) {
    string->id =
        text.length > 0 ? find_id(table, text, hash_bytes(text.data, text.length, 0), false) : 0;
    return string->id != 0 || text.length == 0;
}

instar_text strings_text(const string_table *table, instar_string string) {
    const string_entry *entry = entry_of(table, string);
    return entry && !entry->is_bytes ? (instar_text){entry->text, entry->length}
                                     : (instar_text){"", 0};
}

uint32_t strings_intern_bytes(const instar_allocator *allocator, string_table *table,
                              const void *bytes, size_t size) {
    instar_text text = {bytes, size};
    uint64_t hash = hash_bytes(bytes, size, 0);
    uint32_t id = find_id(table, text, hash, true);
    id = id != 0 ? id : add_entry(allocator, table, text, hash);
    if (id != 0) {
        table->entries.items[id - 1].is_bytes = true;
        table->entries.items[id - 1].last_era = STILL_IN_USE;
    }
    return id;
}

const void *strings_bytes(const string_table *table, uint32_t id) {
    const string_entry *entry = entry_of(table, (instar_string){id});
    return entry && entry->is_bytes ? entry->text : NULL;
}

uint64_t strings_hash(const string_table *table, uint32_t id) {
    const string_entry *entry = entry_of(table, (instar_string){id});
    return entry ? entry->hash : 0;
}

uint64_t strings_pin(const instar_allocator *allocator, string_table *table) {
    return ARRAY_PUSH(allocator, &table->pinned_eras, table->era + 1) ? ++table->era : 0;
}

static size_t first_pin_from(const string_table *table, uint64_t era) {
    size_t low = table->first_pin;
    size_t high = table->pinned_eras.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->pinned_eras.items[middle] < era) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The shorter side closes the gap, since a history always unpins its oldest. */
void strings_unpin(string_table *table, uint64_t era) {
    uint64_t *pins = table->pinned_eras.items;
    size_t position = first_pin_from(table, era);
    size_t before = position - table->first_pin;
    size_t after = table->pinned_eras.count - position - 1;
    if (before < after) {
        memmove(pins + table->first_pin + 1, pins + table->first_pin, before * sizeof *pins);
        table->first_pin++;
    } else {
        memmove(pins + position, pins + position + 1, after * sizeof *pins);
        table->pinned_eras.count--;
    }
    if (table->first_pin * 2 > table->pinned_eras.count) {
        ARRAY_DROP_FIRST(&table->pinned_eras, table->first_pin);
        table->first_pin = 0;
    }
}

void strings_revive(string_table *table, uint64_t era) {
    for (size_t i = 0; strings_may_have_lapsed(table, era) && i < table->entries.count; i++) {
        string_entry *entry = &table->entries.items[i];
        if (entry->first_era <= era && era <= entry->last_era) {
            entry->last_era = STILL_IN_USE;
        }
    }
}

bool strings_collection_is_due(const string_table *table, size_t rows) {
    return table->bytes_since_sweep >
           BYTES_BEFORE_FIRST_SWEEP + table->bytes_kept + rows * BYTES_WORTH_A_ROW;
}

void strings_mark(string_table *table, instar_string string) {
    string_entry *entry = entry_of(table, string);
    if (entry) {
        entry->is_marked = true;
    }
}

static bool survives(const string_table *table, string_entry *entry) {
    if (entry->is_marked) {
        entry->is_marked = false;
        entry->last_era = STILL_IN_USE;
        return true;
    }
    if (entry->last_era == STILL_IN_USE) {
        entry->last_era = table->era;
    }
    size_t pin = first_pin_from(table, entry->first_era);
    return pin < table->pinned_eras.count && table->pinned_eras.items[pin] <= entry->last_era;
}

static void count_survivor(string_table *table, const string_entry *entry) {
    size_t bytes = entry->length + sizeof *entry;
    if (entry->last_era == STILL_IN_USE) {
        table->bytes_kept += bytes;
        return;
    }
    /* With a history, all garbage outlives one sweep. Counted in full, it would put off each sweep
     * for longer than the last. */
    table->bytes_kept += bytes / 2;
    table->lapsed_era = entry->last_era > table->lapsed_era ? entry->last_era : table->lapsed_era;
}

void strings_sweep(const instar_allocator *allocator, string_table *table) {
    table->bytes_kept = 0;
    table->bytes_since_sweep = 0;
    table->lapsed_era = 0;
    table->sweep_count++;
    for (uint32_t id = 1; id <= table->entries.count; id++) {
        string_entry *entry = &table->entries.items[id - 1];
        if (!entry->text) {
            continue;
        }
        if (survives(table, entry)) {
            count_survivor(table, entry);
            continue;
        }
        hash_index_remove(&table->by_text, entry->hash, id);
        memory_free(allocator, entry->text);
        *entry = (string_entry){.length = table->first_free};
        table->first_free = id;
    }
}

void strings_free(const instar_allocator *allocator, string_table *table) {
    for (size_t i = 0; i < table->entries.count; i++) {
        memory_free(allocator, table->entries.items[i].text);
    }
    ARRAY_FREE(allocator, &table->entries);
    ARRAY_FREE(allocator, &table->pinned_eras);
    hash_index_free(allocator, &table->by_text);
}
