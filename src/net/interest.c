/* Which objects a client gets. An object is looked at before any change of it is sent. Those that
 * do not change are looked at in turn, since the viewpoint and the host's mind may.
 *
 * Each object that is still to be sent costs every update something. So when many come into view at
 * once, as for a client that joins, most wait in a queue, where they cost nothing. */
#include "net/server.h"

#include "builtin/placement.h"

enum {
    MOMENTS_IN_A_SWEEP = 8,
    MOST_UNSENT = 4096,
};

/* What is shown stays until it is this much farther, so that nothing flickers at the rim. */
static const double leaving_distance = 1.1;

static bool has_rule(const instar_server *server) {
    return server->desc.view_distance > 0 || server->desc.is_visible;
}

static void add_viewpoint(connection *peer, uint32_t object) {
    const instar_engine *engine = peer->server->engine;
    placement place = placement_of(&engine->objects, object, placement_read_stored,
                                   &peer->server->world.transform->pool);
    peer->book.has_failed |=
        !ARRAY_PUSH(&engine->allocator, &peer->viewpoints, place.world.position);
}

static void find_viewpoints(const instar_server *server) {
    const mirror *world = &server->world;
    connection *by_owner[INSTAR_MAX_PLAYERS + 1] = {0};
    for (size_t i = 0; i < server->connections.count; i++) {
        connection *peer = server->connections.items[i];
        peer->viewpoints.count = 0;
        if (object_lookup(&world->engine->objects, peer->viewpoint)) {
            add_viewpoint(peer, handle_index(peer->viewpoint.id));
        } else {
            by_owner[peer->player] = peer;
        }
    }
    const pool *marks = &world->networked->pool;
    for (uint32_t row = 0; row < marks->links.count; row++) {
        row_link link = marks->links.items[row];
        uint32_t owner = ((const instar_networked *)(void *)rows_at(&marks->rows, row))->owner;
        if (owner <= INSTAR_MAX_PLAYERS && by_owner[owner] && !link_is_dead(link) &&
            row_of_object(&world->transform->pool, link.owner)) {
            add_viewpoint(by_owner[owner], link.owner);
        }
    }
    for (size_t i = 0; i < server->connections.count; i++) {
        if (server->connections.items[i]->viewpoints.count == 0) {
            add_viewpoint(server->connections.items[i], NO_INDEX);
        }
    }
}

static bool is_near(const connection *peer, instar_vec3 position, bool is_shown) {
    double most = peer->server->desc.view_distance * (is_shown ? leaving_distance : 1);
    for (size_t i = 0; i < peer->viewpoints.count; i++) {
        instar_vec3 eye = peer->viewpoints.items[i];
        double x = (double)position.x - eye.x;
        double y = (double)position.y - eye.y;
        double z = (double)position.z - eye.z;
        if (x * x + y * y + z * z <= most * most) {
            return true;
        }
    }
    return false;
}

/* An object goes with its ancestors, without which it would be in the wrong place. */
static bool is_in_audience(const connection *peer, uint32_t slot, bool is_shown) {
    const mirror *world = &peer->server->world;
    const instar_transform *topmost = NULL;
    bool is_at_any_distance = peer->server->desc.view_distance <= 0;
    while (slot != NO_INDEX) {
        const mirror_entry *entry = mirror_at(world, slot);
        bool is_own = entry->owner == peer->player;
        if (entry->audience == INSTAR_AUDIENCE_NOBODY ||
            (entry->audience == INSTAR_AUDIENCE_OWNER && !is_own)) {
            return false;
        }
        is_at_any_distance |= is_own || entry->audience == INSTAR_AUDIENCE_EVERYONE;
        const instar_transform *local =
            is_at_any_distance ? NULL : row_of_object(&world->transform->pool, slot);
        topmost = local ? local : topmost;
        slot = entry->parent.id != 0 ? handle_index(entry->parent.id) : NO_INDEX;
    }
    return is_at_any_distance || !topmost || is_near(peer, topmost->position, is_shown);
}

static bool host_allows(const connection *peer, uint32_t slot) {
    const instar_server_desc *desc = &peer->server->desc;
    instar_engine *engine = peer->server->engine;
    if (!desc->is_visible) {
        return true;
    }
    engine->seal_depth++;
    engine->callback_depth++;
    bool is_allowed =
        desc->is_visible(engine, peer->player, object_handle(&engine->objects, slot), desc->user);
    engine->callback_depth--;
    engine->seal_depth--;
    return is_allowed;
}

static void consider(connection *peer, uint32_t slot, bool may_queue) {
    const mirror *world = &peer->server->world;
    const mirror_entry *entry = mirror_at(world, slot);
    bool is_shown = ledger_shows(&peer->book, slot);
    bool is_visible =
        entry->parts && is_in_audience(peer, slot, is_shown) && host_allows(peer, slot);
    bool is_urgent = entry->owner == peer->player || entry->priority > 1;
    if (is_visible && !is_shown && may_queue && !is_urgent && peer->unsent_count >= MOST_UNSENT) {
        bit_set_add(&peer->book.queued, slot);
        peer->has_queue = true;
    } else if (is_visible && (!is_shown || entry->shaped_at == world->moment)) {
        peer->unsent_count++;
        ledger_show(&peer->book, slot, entry->owner == peer->player);
    } else if (is_shown && !is_visible) {
        ledger_hide(&peer->book, slot);
    }
}

static void consider_all(connection *peer, const slot_list *slots) {
    for (size_t i = 0; i < slots->count; i++) {
        consider(peer, slots->items[i], true);
    }
}

/* It goes round, so that no slot waits for ever. */
static void serve_queue(connection *peer) {
    const ledger *book = &peer->book;
    peer->unsent_count = 0;
    for (size_t i = 0; i < book->debts.count; i++) {
        peer->unsent_count += book->debts.items[i].needs_whole;
    }
    while (peer->has_queue && peer->unsent_count < MOST_UNSENT) {
        if (bit_set_take(&book->queued, &peer->queue_position)) {
            consider(peer, peer->queue_position, false);
        } else {
            peer->has_queue = peer->queue_position != 0;
            peer->queue_position = 0;
        }
    }
}

void interest_hurry(connection *peer, uint32_t slot) {
    if (bit_set_has(&peer->book.queued, slot)) {
        bit_set_remove(&peer->book.queued, slot);
        if (!ledger_shows(&peer->book, slot)) {
            consider(peer, slot, false);
        }
    }
}

void interest_begin_moment(instar_server *server) {
    server->sweep_position = (server->sweep_position + 1) % MOMENTS_IN_A_SWEEP;
    if (server->desc.view_distance > 0) {
        find_viewpoints(server);
    }
}

void interest_update(connection *peer, bool looks_at_all) {
    const instar_server *server = peer->server;
    const mirror *world = &server->world;
    serve_queue(peer);
    size_t share = world->entries.count / MOMENTS_IN_A_SWEEP + 1;
    size_t first = looks_at_all ? 0 : share * server->sweep_position;
    size_t end = looks_at_all ? world->entries.count : first + (has_rule(server) ? share : 0);
    for (size_t slot = first; slot < end && slot < world->entries.count; slot++) {
        consider(peer, (uint32_t)slot, true);
    }
    consider_all(peer, &world->reshaped);
    if (has_rule(server)) {
        consider_all(peer, &world->changed);
    }
}
