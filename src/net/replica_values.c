/* From a replica's words to the engine's rows, through the checks of any other write. */
#include "net/client.h"

#include "core/field.h"
#include "core/kind.h"
#include "net/wire_ids.h"

uint64_t replica_resolve(instar_client *client, replica *copy, instar_kind kind, instar_uuid id) {
    if (instar_uuid_is_none(id)) {
        return 0;
    }
    uint64_t handle = handle_of_id(client->engine, kind, id);
    copy->has_references = true;
    copy->is_waiting |= handle == 0;
    replica *target = client_replica_of(client, object_of_target(client->engine, kind, handle));
    if (target) {
        target->is_referred_to = true;
    }
    return handle;
}

void replica_mark_stale(instar_client *client, replica *copy) {
    if (!copy->is_stale) {
        copy->is_stale = ARRAY_PUSH(&client->engine->allocator, &client->stale, copy->slot) ||
                         client_out_of_memory(client);
    }
}

static void warn(const instar_client *client, wire_type *sent, const char *field,
                 const reason *why) {
    if (!sent->has_been_warned_of) {
        sent->has_been_warned_of = true;
        engine_log(
            client->engine, INSTAR_LOG_WARNING,
            "a value from the server is ignored, as later ones of its type may be: %s%s%s: %s",
            wire_schema(sent)->name, field ? "." : "", field ? field : "", why->text);
    }
}

/* A shared value was checked when it was read. A reference need not fit its field yet. */
static bool fill_element(instar_client *client, replica *copy, const word_field *field,
                         const instar_field_info *target, const uint32_t *words, char *bytes,
                         reason *why) {
    if (field->coding == CODING_SHARED) {
        words_to_element(field, words, bytes);
        return true;
    }
    if (field->coding == CODING_REFERENCE) {
        uint64_t handle = replica_resolve(client, copy, target->kind, words_to_id(words));
        memcpy(bytes, &handle, sizeof handle);
        return true;
    }
    uint64_t sent[LARGEST_KIND_SIZE / sizeof(uint64_t)];
    words_to_element(field, words, sent);
    instar_value value = field_decode(client->engine, field->info, sent);
    return field_encode(client->engine, target, &value, bytes, why);
}

static void fill_row(instar_client *client, replica *copy, const replica_part *part, char *row) {
    const word_layout *layout = &part->type->views[replica_view(&copy->shape)];
    for (size_t i = 0; i < layout->fields.count; i++) {
        const word_field *field = &layout->fields.items[i];
        const instar_field_info *target = wire_target(part->type, field);
        const uint32_t *words = copy->shape.words + part->first_word + field->first_word;
        for (size_t element = 0; target && element < field->element_count; element++) {
            reason why;
            if (!fill_element(client, copy, field, target, words + element * field->element_words,
                              row + field_element_offset(target, element), &why)) {
                warn(client, part->type, target->name, &why);
            }
        }
    }
}

char *replica_filled_copy(instar_client *client, replica *copy, const replica_part *part,
                          const void *row) {
    const schema *layout = part->type->local->schema;
    byte_writer_clear(&client->row);
    uint8_t *space = write_space(&client->row, layout->info.size + layout->info.align);
    if (!space) {
        client_out_of_memory(client);
        return NULL;
    }
    char *filled =
        (char *)space + (align_up((uintptr_t)space, layout->info.align) - (uintptr_t)space);
    memcpy(filled, row, layout->info.size);
    if (layout != part->type->bound_to) {
        return filled;
    }
    fill_row(client, copy, part, filled);
    reason why;
    if (layout->validate && !schema_validate(client->engine, layout, filled, &why)) {
        warn(client, part->type, NULL, &why);
        memcpy(filled, row, layout->info.size);
    }
    return filled;
}

void replica_write_values(instar_client *client, replica *copy) {
    for (uint32_t i = 0; i < copy->shape.part_count; i++) {
        const replica_part *part = &copy->shape.parts[i];
        component_place place = component_lookup(client->engine, part->component);
        const char *row = place.type ? rows_at(&place.type->pool.rows, place.row) : NULL;
        char *filled = row ? replica_filled_copy(client, copy, part, row) : NULL;
        if (filled && copy->track && place.type == client->transform) {
            smoothing_blend(client, copy, (void *)filled);
        }
        if (filled && memcmp(row, filled, place.type->schema->info.size) != 0) {
            memcpy(pool_write(&place.type->pool, place.row), filled, place.type->schema->info.size);
        }
    }
}

/* Those that are still on their way somewhere stay in the list. */
void client_write_stale(instar_client *client) {
    size_t kept = 0;
    for (size_t i = 0; i < client->stale.count; i++) {
        replica *copy = replicas_find(&client->replicas, client->stale.items[i]);
        if (!copy || !copy->is_stale) {
            continue;
        }
        copy->is_stale = false;
        if (!client_predicts(client, copy)) {
            smoothing_drop_past(client, copy);
            replica_write_values(client, copy);
        }
        if (copy->track) {
            client->stale.items[kept++] = copy->slot;
        }
    }
    client->stale.count = kept;
    for (size_t i = 0; i < kept; i++) {
        replicas_find(&client->replicas, client->stale.items[i])->is_stale = true;
    }
}
