/* Undoing what a client's own code has done to the server's objects, and clearing away what it has
 * made in the server's stead. Both wait until the server has had its say on that tick. */
#include "net/client.h"

#include "builtin/placement.h"
#include "core/lifecycle.h"
#include "net/side.h"

#include <instar/object.h>
#include <instar/sim.h>

local_object *client_local(const instar_client *client, uint32_t index) {
    const object_table *objects = &client->engine->objects;
    bool is_seen = index < client->locals.count && index < objects->records.count &&
                   client->locals.items[index].stamp == object_at(objects, index)->stamp;
    return is_seen ? &client->locals.items[index] : NULL;
}

replica *client_replica_of(const instar_client *client, uint32_t index) {
    const local_object *local = client_local(client, index);
    return local ? local->copy : NULL;
}

static bool has_header_of(const object_table *objects, const object_record *record,
                          const replica_shape *shape) {
    bool has_parent = record->parent != NO_INDEX;
    bool is_active = (shape->header & (has_parent ? HEADER_ACTIVE_SELF : HEADER_ACTIVE)) != 0;
    return record->name.id == shape->name.id &&
           is_active == ((record->flags & OBJECT_ACTIVE_SELF) != 0) &&
           instar_uuid_equal(has_parent ? objects->ids.items[record->parent] : (instar_uuid){{0}},
                             shape->parent);
}

static void notice_object(instar_client *client, uint32_t index, uint64_t tick) {
    const object_table *objects = &client->engine->objects;
    const object_record *record = object_at(objects, index);
    local_object *local = &client->locals.items[index];
    if (!object_is_live(record)) {
        return;
    }
    if (local->stamp != record->stamp) {
        *local = (local_object){.stamp = record->stamp, .made_at = tick};
        if (tick != 0 &&
            !ARRAY_PUSH(&client->engine->allocator, &client->made, object_handle(objects, index))) {
            client_out_of_memory(client);
        }
    } else if (local->copy && !has_header_of(objects, record, &local->copy->shape)) {
        local->copy->is_misshapen = client->has_misshapen = true;
    } else if (local->copy) {
        sibling_order_check(client, local->copy);
    }
}

void upkeep_notice(instar_client *client, uint64_t tick) {
    const object_table *objects = &client->engine->objects;
    if (!ARRAY_EXTEND(&client->engine->allocator, &client->locals, objects->records.count)) {
        client_out_of_memory(client);
        return;
    }
    for (size_t block = 0; marks_take(&objects->dirty, &block, DIRTY_FOR_NET); block++) {
        item_range indices = block_items(block, objects->records.count);
        for (uint32_t index = indices.first; index < indices.end; index++) {
            notice_object(client, index, tick);
        }
    }
}

static bool server_would_send(const instar_client *client, uint32_t index) {
    const instar_networked *networked = row_of_object(&client->networked->pool, index);
    if (networked) {
        return networked->audience != INSTAR_AUDIENCE_NOBODY;
    }
    for (size_t i = 0; i < client->types.all.count; i++) {
        const wire_type *sent = client->types.all.items[i];
        if (sent->views[VIEW_OWNER].word_count > 0 &&
            pool_row_of_owner(&sent->local->pool, index) != NO_INDEX) {
            return true;
        }
    }
    return false;
}

/* Judges what was made from tick `first` to `last`. Callbacks add nothing to the list. */
static void judge_made(instar_client *client, uint64_t first, uint64_t last, bool is_undone) {
    size_t kept = 0;
    for (size_t i = 0; i < client->made.count; i++) {
        instar_object object = client->made.items[i];
        uint32_t index = handle_index(object.id);
        local_object *local =
            object_lookup(&client->engine->objects, object) ? client_local(client, index) : NULL;
        if (!local || local->copy) {
            continue;
        }
        if (local->made_at < first || local->made_at > last) {
            client->made.items[kept++] = object;
        } else if (is_undone || server_would_send(client, index)) {
            instar_object_destroy(client->engine, object);
        } else {
            local->made_at = 0;
        }
    }
    client->made.count = kept;
}

void upkeep_undo_after(instar_client *client, uint64_t tick) {
    judge_made(client, tick + 1, UINT64_MAX, true);
    upkeep_notice(client, MADE_BY_NEWS);
}

static bool is_whole(const instar_client *client, const replica *copy) {
    for (uint32_t i = 0; i < copy->shape.part_count; i++) {
        const replica_part *part = &copy->shape.parts[i];
        bool may_wait = copy->is_waiting && type_is_relationship(part->type->local);
        if (!may_wait && !component_lookup(client->engine, part->component).type) {
            return false;
        }
    }
    return object_lookup(&client->engine->objects, copy->object) != NULL;
}

/* What a prediction has destroyed stays away until the server could have said the same. */
static bool is_due_a_build(instar_client *client, replica *copy, bool has_world_changed) {
    if (copy->missing_since == 0 && has_world_changed && !is_whole(client, copy)) {
        copy->missing_since = instar_engine_time(client->engine).tick + 1;
    }
    if (copy->missing_since == 0) {
        return copy->is_misshapen;
    }
    uint64_t now = instar_engine_time(client->engine).tick;
    bool is_due = client->is_ending || client->lead.is_server_paused ||
                  copy->missing_since <= client->server_tick || copy->missing_since > now + 1;
    client->has_misshapen |= !is_due;
    client->has_lost_targets |= is_due && copy->is_referred_to;
    return is_due;
}

static void build_misshapen(instar_client *client) {
    bool has_world_changed = client->change_count != client->engine->storage.change_count;
    if (!has_world_changed && !client->has_misshapen) {
        return;
    }
    client->has_misshapen = false;
    client->change_count = client->engine->storage.change_count;
    for (size_t i = 0; i < client->replicas.all.count && !client_has_failed(client); i++) {
        if (is_due_a_build(client, client->replicas.all.items[i], has_world_changed)) {
            replica_build(client, client->replicas.all.items[i]);
        }
    }
}

static void build_referrers(instar_client *client) {
    bool has_arrivals = client->has_arrivals;
    bool has_lost_targets = client->has_lost_targets;
    client->has_arrivals = client->has_lost_targets = false;
    for (size_t i = 0; (has_arrivals || has_lost_targets) && i < client->replicas.all.count; i++) {
        replica *copy = client->replicas.all.items[i];
        if (copy->missing_since == 0 && object_lookup(&client->engine->objects, copy->object) &&
            !client_has_failed(client) &&
            (has_lost_targets ? copy->has_references : copy->is_waiting)) {
            replica_build(client, copy);
        }
    }
}

static void take_written_rows(instar_client *client, bool marks_stale) {
    for (size_t i = 0; i < client->types.all.count; i++) {
        const wire_type *sent = client->types.all.items[i];
        const pool *components = &sent->local->pool;
        for (size_t block = 0; sent->views[VIEW_OWNER].word_count > 0 &&
                               marks_take(&components->dirty, &block, DIRTY_FOR_NET);
             block++) {
            item_range rows = block_items(block, marks_stale ? components->links.count : 0);
            for (uint32_t row = rows.first; row < rows.end; row++) {
                replica *copy = client_replica_of(client, components->links.items[row].owner);
                if (copy) {
                    replica_mark_stale(client, copy);
                }
            }
        }
    }
}

void upkeep_build(instar_client *client) {
    upkeep_notice(client, MADE_BY_NEWS);
    build_referrers(client);
    build_misshapen(client);
    if (client->has_arrivals) {
        build_referrers(client);
    }
}

void upkeep_write(instar_client *client) {
    side_settle(client->engine);
    take_written_rows(client, true);
    client_write_stale(client);
    take_written_rows(client, false);
}

void upkeep_judge(instar_client *client) {
    lifecycle_start(client->engine);
    upkeep_notice(client, MADE_BY_NEWS);
    bool is_all = client->is_ending || client->lead.is_server_paused;
    judge_made(client, 0, is_all ? UINT64_MAX : client->server_tick, false);
    upkeep_notice(client, MADE_BY_NEWS);
}
