/* A client runs the ticks of the objects that it owns ahead of the server. When the server's state
 * for one of those ticks differs from what was predicted, they run again from there. */
#include "net/client.h"

#include "core/field.h"
#include "core/loans.h"
#include "net/side.h"
#include "sim/sim.h"

#include <instar/component.h>

static uint64_t *tick_of(const instar_client *client) {
    return &sim_of(client->engine)->state.time.tick;
}

bool prediction_simulates(void *user, uint32_t object) {
    const instar_client *client = user;
    const local_object *local = client_local(client, object);
    if (local && local->copy) {
        return client_predicts(client, local->copy) && !client->is_holding &&
               !(local->copy->is_unrecorded && *tick_of(client) <= local->copy->tick);
    }
    if (local && local->made_at != 0 && client->is_holding) {
        return false;
    }
    return !local || !client->is_running_again || local->made_at > client->rolled_back_to;
}

static const replica_part *part_of(const replica *copy, instar_component component, size_t *hint) {
    for (size_t i = 0; i < copy->shape.part_count; i++) {
        const replica_part *part = &copy->shape.parts[(*hint + i) % copy->shape.part_count];
        if (part->component.id == component.id) {
            *hint += i + 1;
            return part;
        }
    }
    return NULL;
}

static void check_row(const instar_client *client, const replica_part *part, const char *before) {
    component_place place = component_lookup(client->engine, part->component);
    wire_type *sent = part->type;
    for (size_t i = 0; place.type && i < wire_schema(sent)->field_count; i++) {
        const instar_field_info *field = sent->targets[i];
        if (field && !sent->has_been_written_outside &&
            memcmp(before + field->offset,
                   rows_at(&place.type->pool.rows, place.row) + field->offset,
                   field->size * field_element_count(field)) != 0) {
            sent->has_been_written_outside = true;
            engine_log(client->engine, INSTAR_LOG_WARNING,
                       "%s.%s of \"%s\" is predicted, but was written outside a tick; only ticks "
                       "run again after a correction, so write it in FixedUpdate",
                       type_name(place.type), field->name,
                       object_label(client->engine, component_link(place)->owner));
        }
    }
}

void prediction_check_writes(instar_client *client) {
    const predicted_tick *past = predicted_at(client, *tick_of(client));
    for (size_t i = 0; past && i < client->owned.count; i++) {
        const replica *copy = client->owned.items[i];
        byte_reader rows = predicted_rows(past, copy);
        instar_component component;
        size_t hint = 0;
        for (const char *row; (row = predicted_next_row(&rows, &component)) != NULL;) {
            const replica_part *part = part_of(copy, component, &hint);
            if (part) {
                check_row(client, part, row);
            }
        }
    }
}

static void end_tick(instar_client *client) {
    loans_write_back_all(client->engine);
    upkeep_notice(client, *tick_of(client));
    predicted_record(client);
}

/* The host reports as player 1, and the tick reads it as this client's player. */
void prediction_before_tick(instar_client *client) {
    input_table *input = &sim_of(client->engine)->input;
    lead_control *lead = &client->lead;
    uint64_t tick = *tick_of(client) + 1;
    loans_write_back_all(client->engine);
    prediction_check_writes(client);
    upkeep_notice(client, 0);
    client->is_holding =
        lead->holds > 0 || lead->is_server_paused || tick > client->server_tick + MOST_LEAD;
    lead->holds -= lead->holds > 0;
    if (client->is_holding) {
        predicted_record(client);
        client->latest = command_continued(client->latest);
    } else {
        client->latest = input_take_reported(input, 1);
        client->latest.is_present = true;
        command_put(&client->commands, tick, &client->latest);
        client->newest_command = tick;
    }
    players_of(client->engine)->role.is_predicting = true;
    client->reported = input->reported[0];
    input->reported[0] = (instar_input_command){0};
    instar_input_set_command(client->engine, client->player, &client->latest);
}

void prediction_after_tick(instar_client *client) {
    input_table *input = &sim_of(client->engine)->input;
    players_of(client->engine)->role.is_predicting = false;
    input->reported[client->player - 1] = (instar_input_command){0};
    input->reported[0] = client->reported;
    if (!client->is_holding) {
        end_tick(client);
        return;
    }
    upkeep_notice(client, 0);
    const predicted_tick *past = predicted_at(client, --*tick_of(client));
    if (past) {
        loans_recall(client->engine);
        predicted_restore(client, past);
    }
    client->is_holding = false;
}

/* A tick from before the client's first has no command, and the server ran it with none. */
static void run_tick(instar_client *client) {
    const instar_input_command *given = command_at(&client->commands, *tick_of(client) + 1);
    player_command command = {.player = client->player, .command.is_present = true};
    command.command = given ? *given : command.command;
    players_of(client->engine)->role.is_predicting = true;
    frames_run_tick(client->engine, &command, 1);
    players_of(client->engine)->role.is_predicting = false;
    end_tick(client);
}

static bool is_unwanted(const instar_client *client, instar_component component) {
    const component_type *type = registry_type(&client->engine->types, handle_tag(component.id));
    return wire_type_for(&client->types, type) && client_can_remove(client, component);
}

/* Whether the server's state is the one in `rows`. */
static bool agrees(instar_client *client, replica *copy, byte_reader rows) {
    size_t matched = 0;
    size_t hint = 0;
    instar_component component;
    for (const char *row; (row = predicted_next_row(&rows, &component)) != NULL;) {
        const replica_part *part = part_of(copy, component, &hint);
        const char *filled = part ? replica_filled_copy(client, copy, part, row) : NULL;
        if (filled ? memcmp(filled, row, part->type->local->schema->info.size) != 0
                   : is_unwanted(client, component)) {
            return false;
        }
        matched += part != NULL;
    }
    for (uint32_t i = 0; i < copy->shape.part_count; i++) {
        const replica_part *part = &copy->shape.parts[i];
        matched += copy->is_waiting && type_is_relationship(part->type->local) &&
                   !component_lookup(client->engine, part->component).type;
    }
    return matched >= copy->shape.part_count;
}

/* The earliest tick at which the server has contradicted the history, or UINT64_MAX. */
static uint64_t find_disagreement(instar_client *client) {
    uint64_t earliest = UINT64_MAX;
    uint64_t now = *tick_of(client);
    bool is_correction = false;
    for (size_t i = 0; i < client->owned.count; i++) {
        replica *copy = client->owned.items[i];
        if (copy->checked_moment == copy->moment || copy->tick > now ||
            now - copy->tick > MOST_LEAD) {
            continue;
        }
        byte_reader rows =
            predicted_rows(copy->is_newly_owned ? NULL : predicted_at(client, copy->tick), copy);
        copy->is_unrecorded = !rows.at;
        copy->is_newly_owned = false;
        if (!rows.at || !agrees(client, copy, rows)) {
            earliest = copy->tick < earliest ? copy->tick : earliest;
            is_correction |= rows.at != NULL;
        }
        copy->checked_moment = copy->moment;
    }
    client->wire.stats.corrections += is_correction;
    return earliest;
}

void prediction_remove_added(instar_client *client, const replica *copy) {
    byte_reader rows = predicted_rows(predicted_at(client, *tick_of(client)), copy);
    instar_component component;
    size_t hint = 0;
    while (predicted_next_row(&rows, &component)) {
        if (!part_of(copy, component, &hint) && is_unwanted(client, component)) {
            instar_component_remove(client->engine, component);
        }
    }
}

static void take_server_state(instar_client *client) {
    for (size_t i = 0; i < client->owned.count; i++) {
        replica *copy = client->owned.items[i];
        if (copy->tick == *tick_of(client)) {
            replica_build(client, copy);
            side_settle(client->engine);
            replica_write_values(client, copy);
        }
    }
    predicted_record(client);
}

static void run_again(instar_client *client, uint64_t from) {
    instar_engine *engine = client->engine;
    uint64_t now = *tick_of(client);
    bool was_resimulating = engine->functions.is_resimulating;
    engine->functions.is_resimulating = client->is_running_again = true;
    client->rolled_back_to = from;
    upkeep_undo_after(client, from);
    for (size_t i = 0; i < client->owned.count; i++) {
        prediction_remove_added(client, client->owned.items[i]);
    }
    side_settle(engine);
    *tick_of(client) = from;
    if (predicted_at(client, from)) {
        predicted_restore(client, predicted_at(client, from));
    }
    take_server_state(client);
    while (*tick_of(client) < now && !client_has_failed(client)) {
        run_tick(client);
        take_server_state(client);
    }
    *tick_of(client) = now;
    engine->functions.is_resimulating = was_resimulating;
    client->is_running_again = false;
}

void prediction_forget(instar_client *client) {
    predicted_clear(client);
    for (size_t i = 0; i < client->owned.count; i++) {
        client->owned.items[i]->checked_moment = 0;
    }
}

static void reset_clock(instar_client *client) {
    *tick_of(client) = lead_reset(client, instar_engine_time(client->engine).tick_seconds);
    client->newest_command = *tick_of(client);
    memset(client->commands.ticks, 0, sizeof client->commands.ticks);
    upkeep_undo_after(client, MADE_BY_NEWS);
    prediction_forget(client);
}

void prediction_update(instar_client *client) {
    lead_control *lead = &client->lead;
    bool is_astray =
        *tick_of(client) < client->server_tick || *tick_of(client) != client->newest_command;
    if (lead->needs_reset || (lead->is_running && is_astray)) {
        reset_clock(client);
    }
    if (!lead->is_running || client->engine->mode != INSTAR_MODE_PLAY) {
        return;
    }
    upkeep_notice(client, MADE_BY_NEWS);
    uint64_t from = find_disagreement(client);
    if (from != UINT64_MAX) {
        run_again(client, from);
    }
    for (; lead->hurries > 0; lead->hurries--) {
        client->latest = command_continued(client->latest);
        command_put(&client->commands, ++client->newest_command, &client->latest);
        run_tick(client);
    }
}
