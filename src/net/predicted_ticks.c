/* What a client has predicted, tick by tick: the rows and timers of the objects that it owns, and
 * the states of the host's systems. The rest of the world is never rolled back. */
#include "net/client.h"

#include "core/relationship.h"
#include "sim/sim.h"

static bool holds_object(const predicted_tick *past, const replica *copy) {
    return copy && predicted_rows(past, copy).at != NULL;
}

static const replica *owner_of(const instar_client *client, instar_component component) {
    component_place place = component_lookup(client->engine, component);
    const replica *copy =
        place.type ? client_replica_of(client, component_link(place)->owner) : NULL;
    return copy && replica_is_owned(copy) ? copy : NULL;
}

static void record_rows(const instar_engine *engine, uint32_t index, byte_writer *rows) {
    const object_record *record = object_at(&engine->objects, index);
    for (size_t i = 0; i < engine->types.by_tag.count; i++) {
        const component_type *type = engine->types.by_tag.items[i];
        if (!object_may_have(record, type->tag) || type->is_cosmetic) {
            continue;
        }
        for (instar_component each = component_of_owner(type, index); each.id != 0;
             each.id = type_is_relationship(type) ? edge_next(type, EDGE_OWNER, each).id : 0) {
            write_u64(rows, each.id);
            write_text(rows, (instar_text){
                                 rows_at(&type->pool.rows, pool_row_of_handle(&type->pool, each)),
                                 type->schema->info.size});
        }
    }
    write_u64(rows, 0);
}

static bool record_objects(const instar_client *client, predicted_tick *now) {
    const instar_engine *engine = client->engine;
    byte_writer_clear(&now->rows);
    now->objects.count = 0;
    if (!ARRAY_RESERVE(&engine->allocator, &now->objects, client->owned.count)) {
        return false;
    }
    for (size_t i = 0; i < client->owned.count; i++) {
        const replica *copy = client->owned.items[i];
        now->objects.items[now->objects.count++] =
            (predicted_object){copy->object, now->rows.length};
        if (object_lookup(&engine->objects, copy->object)) {
            record_rows(engine, handle_index(copy->object.id), &now->rows);
        } else {
            write_u64(&now->rows, 0);
        }
    }
    return !now->rows.failed;
}

static bool record_timers(const instar_client *client, predicted_tick *now) {
    const timer_queue *queue = &sim_of(client->engine)->timers.queue;
    now->timers.count = 0;
    for (const timer *each = NULL; (each = timer_queue_next(queue, each)) != NULL;) {
        if (owner_of(client, each->component) &&
            !ARRAY_PUSH(&client->engine->allocator, &now->timers, *each)) {
            return false;
        }
    }
    return true;
}

/* The engine's own systems do not run again, so they are not rolled back either. */
static bool record_systems(instar_engine *engine, byte_writer *states) {
    const sim *simulation = sim_of(engine);
    byte_writer_clear(states);
    engine->seal_depth++;
    for (size_t i = 0; i < simulation->systems.count; i++) {
        const system_record *system = &simulation->systems.items[i];
        if (system->handle.id != 0 && system->desc.save) {
            size_t size = system->desc.save(engine, NULL, 0, system->desc.user);
            write_u64(states, system->handle.id);
            write_u64(states, size);
            uint8_t *space = write_space(states, align_up(size, 2 * sizeof(uint64_t)));
            if (space && size > 0) {
                system->desc.save(engine, space, size, system->desc.user);
            }
        }
    }
    engine->seal_depth--;
    return !states->failed;
}

static void forget(instar_engine *engine, predicted_tick *past) {
    if (past->era != 0) {
        strings_unpin(&engine->strings, past->era);
    }
    past->era = 0;
}

void predicted_record(instar_client *client) {
    instar_engine *engine = client->engine;
    uint64_t tick = instar_engine_time(engine).tick;
    predicted_tick *now = &client->history[tick % TICKS_REMEMBERED];
    forget(engine, now);
    if (client->owned.count == 0) {
        return;
    }
    now->tick = tick;
    now->rows.allocator = now->systems.allocator = &engine->allocator;
    if (!record_objects(client, now) || !record_timers(client, now) ||
        !record_systems(engine, &now->systems) ||
        (now->era = strings_pin(&engine->allocator, &engine->strings)) == 0) {
        client_out_of_memory(client);
    }
}

void predicted_clear(instar_client *client) {
    for (size_t i = 0; i < TICKS_REMEMBERED; i++) {
        predicted_tick *past = &client->history[i];
        forget(client->engine, past);
        byte_writer_free(&past->rows);
        byte_writer_free(&past->systems);
        ARRAY_FREE(&client->engine->allocator, &past->objects);
        ARRAY_FREE(&client->engine->allocator, &past->timers);
    }
}

const predicted_tick *predicted_at(const instar_client *client, uint64_t tick) {
    const predicted_tick *past = &client->history[tick % TICKS_REMEMBERED];
    bool is_valid = past->era != 0 && past->tick == tick &&
                    client->types_version == client->engine->types.version;
    return is_valid ? past : NULL;
}

/* Objects mostly keep their place in the list, so the search starts there. */
byte_reader predicted_rows(const predicted_tick *past, const replica *copy) {
    for (size_t i = 0; past && i < past->objects.count; i++) {
        const predicted_object *held =
            &past->objects.items[(copy->owned_place + i) % past->objects.count];
        if (held->object.id == copy->object.id) {
            return byte_reader_of(past->rows.data + held->start, past->rows.length - held->start);
        }
    }
    return (byte_reader){0};
}

const char *predicted_next_row(byte_reader *rows, instar_component *component) {
    component->id = rows->at ? read_u64(rows) : 0;
    return component->id != 0 ? read_text(rows).data : NULL;
}

static bool restore_timers(const instar_client *client, const predicted_tick *past) {
    timer_queue *queue = &sim_of(client->engine)->timers.queue;
    if (!timer_queue_reserve(&client->engine->allocator, queue,
                             queue->heap.count + past->timers.count)) {
        return false;
    }
    for (const timer *each = NULL; (each = timer_queue_next(queue, each)) != NULL;) {
        if (holds_object(past, owner_of(client, each->component))) {
            timer_queue_remove(queue, each);
        }
    }
    for (size_t i = 0; i < past->timers.count; i++) {
        if (owner_of(client, past->timers.items[i].component)) {
            timer_queue_insert(queue, past->timers.items[i]);
        }
    }
    return true;
}

static void restore_systems(instar_engine *engine, const byte_writer *states) {
    const sim *simulation = sim_of(engine);
    engine->seal_depth++;
    for (byte_reader reader = byte_reader_of(states->data, states->length);
         bytes_left(&reader) > 0;) {
        uint64_t handle = read_u64(&reader);
        size_t size = read_u64(&reader);
        const void *bytes = read_bytes(&reader, align_up(size, 2 * sizeof(uint64_t)));
        for (size_t i = 0; i < simulation->systems.count; i++) {
            const instar_system_desc *system = &simulation->systems.items[i].desc;
            if (simulation->systems.items[i].handle.id == handle &&
                (!system->prepare_restore ||
                 system->prepare_restore(engine, bytes, size, system->user) == INSTAR_OK)) {
                system->restore(engine, bytes, size, system->user);
            }
        }
    }
    engine->seal_depth--;
}

void predicted_restore(instar_client *client, const predicted_tick *past) {
    instar_engine *engine = client->engine;
    for (size_t i = 0; i < client->owned.count; i++) {
        byte_reader rows = predicted_rows(past, client->owned.items[i]);
        instar_component component;
        for (const char *row; (row = predicted_next_row(&rows, &component)) != NULL;) {
            component_place place = component_lookup(engine, component);
            if (place.type) {
                memcpy(pool_write(&place.type->pool, place.row), row,
                       place.type->schema->info.size);
            }
        }
    }
    if (!restore_timers(client, past)) {
        client_out_of_memory(client);
    }
    restore_systems(engine, &past->systems);
}
