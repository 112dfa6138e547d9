/* The parts of a client. */
#ifndef INSTAR_NET_CLIENT_H
#define INSTAR_NET_CLIENT_H

#include "base/compression.h"
#include "net/channel.h"
#include "net/commands.h"
#include "net/replicas.h"
#include "sim/players.h"
#include "sim/timer_queue.h"

#include <instar/builtin.h>

enum {
    MOST_LEAD = TICKS_REMEMBERED - 16, /* ticks ahead of the server's latest that has been heard */
    MADE_BY_NEWS = 1, /* as a tick: by a callback that the server's news caused, and so past */
    MOST_BYTES_AHEAD = 1 << 20, /* of events that the server has not taken */
};

/* What the client knows of the object at one of its engine's indices. */
typedef struct local_object {
    uint32_t stamp;   /* the rest holds only while this is the object's */
    replica *copy;    /* NULL for one of the client's own */
    uint64_t made_at; /* the tick that made it, if one did */
} local_object;

typedef struct predicted_object {
    instar_object object;
    size_t start; /* in `rows` */
} predicted_object;

/* What a client predicts, as it was after one tick. */
typedef struct predicted_tick {
    uint64_t tick;
    uint64_t era; /* keeps the rows' strings; zero if no tick is here */
    ARRAY(predicted_object) objects;
    byte_writer rows, systems;
    ARRAY(timer) timers;
} predicted_tick;

/* How far the client's ticks run ahead of the server's. See lead.c. */
typedef struct lead_control {
    bool is_running, needs_reset, is_server_paused;
    uint32_t holds, hurries; /* ticks to pass over, and to add */
    uint64_t valid_from;     /* samples of earlier commands show no adjustment yet */
    uint32_t sample_count;
    double sum, least, spread;
} lead_control;

/* The server's buttons or axes, and where each is among the client's. */
typedef struct input_map {
    uint32_t count;
    char names[INSTAR_MAX_BUTTONS][INSTAR_MAX_INPUT_NAME_BYTES + 1];
    uint32_t places[INSTAR_MAX_BUTTONS]; /* NO_INDEX for one that it does not have */
} input_map;

struct instar_client {
    instar_engine *engine;
    instar_client_desc desc;
    instar_client_state state;
    reason failure; /* its code is INSTAR_OK until there is one */
    bool is_connected, is_welcome, is_ending, has_ignored_an_event;
    uint32_t player, moments_per_update;
    uint32_t server_moment;
    uint64_t server_tick;
    double shown_moment;

    const component_type *transform, *networked;
    wire_types types;
    uint64_t types_version, restore_count;
    replica_table replicas;
    ARRAY(local_object) locals;
    ARRAY(uint32_t) stale;    /* slots */
    ARRAY(uint32_t) unsorted; /* the slots of parents */
    bool has_unsorted_roots;
    size_t sorting_debt;
    ARRAY(instar_object) made; /* by ticks or by the server's news, and not yet judged */
    uint32_t change_count;     /* the storage's, when the world was last in shape */
    bool has_misshapen, has_arrivals, has_lost_targets;
    bool are_values_written; /* for the handlers of this update's events */

    ARRAY(replica *) owned;
    bool is_in_tick, is_running_again;
    bool is_holding;         /* the running tick is one that is passed over */
    uint64_t rolled_back_to; /* while ticks run again */
    lead_control lead;
    input_map buttons, axes;
    size_t inputs_mapped;          /* how many the client had when the places were found */
    instar_input_command reported; /* the host's, while a tick reads it as another player's */
    instar_input_command latest;
    uint64_t newest_command, sent_command;
    double sent_at;

    byte_writer message, batch, row; /* scratch */
    compressor unpacker;
    channel wire;
    command_ring commands;
    predicted_tick history[TICKS_REMEMBERED];
};

/* These two note why the connection has to end, unless that is known already, and return false. */
bool client_fail(instar_client *client, const reason *why);
bool client_out_of_memory(instar_client *client);

static inline bool client_has_failed(const instar_client *client) {
    return client->failure.code != INSTAR_OK;
}

static inline bool client_predicts(const instar_client *client, const replica *copy) {
    return replica_is_owned(copy) && !client->is_ending;
}

/* client_reading.c: the first is the channel's section_reader. */
void client_read_section(void *user, section_kind kind, byte_reader *packet, bool is_newest);
void client_read_messages(instar_client *client);

/* replica_shaping.c. These run callbacks. */
void replica_take_shape(instar_client *client, replica *copy, replica_shape *shape);
void replica_build(instar_client *client, replica *copy);
void replica_depart(instar_client *client, replica *copy);
/* False if it is gone, or something of the client's own requires it. */
bool client_can_remove(const instar_client *client, instar_component component);

/* replica_values.c. These run none. */
/* The handle of a live object or component, or zero. The replica is built again when that changes.
 */
uint64_t replica_resolve(instar_client *client, replica *copy, instar_kind kind, instar_uuid id);
void replica_mark_stale(instar_client *client, replica *copy);
/* A copy of the row, in scratch memory, with the server's values laid over it. NULL on failure. */
char *replica_filled_copy(instar_client *client, replica *copy, const replica_part *part,
                          const void *row);
void replica_write_values(instar_client *client, replica *copy);
void client_write_stale(instar_client *client);

/* upkeep.c */
/* NULL unless the index is that of a live object which the client has seen. */
local_object *client_local(const instar_client *client, uint32_t index);
replica *client_replica_of(const instar_client *client, uint32_t index);
/* Notes the objects that have come or changed. New ones count as made in `tick`, unless it is zero.
 */
void upkeep_notice(instar_client *client, uint64_t tick);
/* Destroys what ticks after this one have made. */
void upkeep_undo_after(instar_client *client, uint64_t tick);
/* Makes the world's shape what the replicas say, and then its values. The second runs no callback.
 */
void upkeep_build(instar_client *client);
void upkeep_write(instar_client *client);
/* Destroys what was made in the server's stead, once the server's own would be here. */
void upkeep_judge(instar_client *client);

/* sibling_order.c */
void sibling_order_check(instar_client *client, const replica *copy);
void sibling_order_restore(instar_client *client);

/* smoothing.c */
void smoothing_advance(instar_client *client, double seconds);
/* After the replica's words have changed. */
void smoothing_note(instar_client *client, replica *copy);
/* Ends the replica's track once all of it has been shown. */
void smoothing_drop_past(instar_client *client, replica *copy);
/* The transform to show, of a replica that has a track. */
void smoothing_blend(const instar_client *client, const replica *copy, instar_transform *transform);

/* lead.c */
void lead_note_clock(instar_client *client, uint64_t tick, uint64_t newest_command);
/* Starts afresh, and gives the tick that the client should be at. */
uint64_t lead_reset(instar_client *client, double tick_seconds);

/* client_input.c */
void client_read_input_names(instar_client *client, byte_reader *message);
void client_send_commands(instar_client *client);

/* predicted_ticks.c */
void predicted_record(instar_client *client);
void predicted_restore(instar_client *client, const predicted_tick *past);
void predicted_clear(instar_client *client);
/* NULL if that tick is not remembered. */
const predicted_tick *predicted_at(const instar_client *client, uint64_t tick);
/* The rows of one object. The reader is zeroed if `past` is NULL or does not have the object. */
byte_reader predicted_rows(const predicted_tick *past, const replica *copy);
/* NULL after the last. The bytes are not aligned. */
const char *predicted_next_row(byte_reader *rows, instar_component *component);

/* prediction.c */
bool prediction_simulates(void *user, uint32_t object);
void prediction_before_tick(instar_client *client);
void prediction_after_tick(instar_client *client);
void prediction_check_writes(instar_client *client);
/* Removes the components that ticks have added, of types that the server knows. */
void prediction_remove_added(instar_client *client, const replica *copy);
void prediction_forget(instar_client *client);
void prediction_update(instar_client *client);

#endif
