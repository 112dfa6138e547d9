/* What the server says reliably. */
#include "net/server.h"

#include "sim/sim.h"

enum {
    LEAST_BYTES_TO_PACK = 2048,
};

byte_writer *server_begin_message(instar_server *server, message_kind kind) {
    byte_writer_clear(&server->message);
    write_u8(&server->message, (uint8_t)kind);
    return &server->message;
}

void server_end_message(instar_server *server) {
    message_append(&server->batch, &server->message);
}

static void send_welcome(connection *peer) {
    instar_server *server = peer->server;
    byte_writer *message = server_begin_message(server, MESSAGE_WELCOME);
    write_varint(message, peer->player);
    write_f64(message, instar_engine_time(server->engine).tick_seconds);
    write_varint(message, server->desc.ticks_per_update);
    server_end_message(server);
}

static void send_inputs(connection *peer) {
    const input_names *names = &sim_of(peer->server->engine)->input.names;
    size_t count = (size_t)names->button_count + names->axis_count;
    if (count == peer->inputs_told) {
        return;
    }
    peer->inputs_told = count;
    byte_writer *message = server_begin_message(peer->server, MESSAGE_INPUTS);
    write_varint(message, names->button_count);
    for (size_t i = 0; i < names->button_count; i++) {
        write_name(message, names->buttons[i].name);
    }
    write_varint(message, names->axis_count);
    for (size_t i = 0; i < names->axis_count; i++) {
        write_name(message, names->axes[i].name);
    }
    server_end_message(peer->server);
}

void server_send_news(connection *peer) {
    instar_server *server = peer->server;
    const mirror_types *types = &server->world.types;
    if (peer->state == CONNECTION_NEW) {
        send_welcome(peer);
    }
    send_inputs(peer);
    for (size_t i = 0; types->described_at > peer->told_at && i < types->by_tag.count; i++) {
        const mirror_type *known = &types->by_tag.items[i];
        if (known->type && known->described_at > peer->told_at) {
            message_append(&server->batch, &known->description);
        }
    }
    if (server->roster_changed_at > peer->told_at) {
        write_bytes(server_begin_message(server, MESSAGE_PLAYERS), &server->roster,
                    sizeof server->roster);
        server_end_message(server);
    }
    if (peer->state == CONNECTION_NEW) {
        server_begin_message(server, MESSAGE_INVITATION);
        server_end_message(server);
        peer->state = CONNECTION_INVITED;
    }
    peer->told_at = server->world.moment;
}

static void raise_guard(debt *owed, uint32_t moment) {
    *owed = (debt){.slot = owed->slot,
                   .baseline = moment,
                   .sent_at = moment,
                   .guard = moment,
                   .stream_end = UINT64_MAX,
                   .is_owned = owed->is_owned};
}

void server_send_whole(connection *peer, debt *owed) {
    instar_server *server = peer->server;
    byte_writer_clear(&server->message);
    encode_object(&server->encoding, &server->message, owed->slot, debt_view(owed));
    server_end_message(server);
    bit_set_add(&peer->book.held, owed->slot);
    raise_guard(owed, server->world.moment);
}

void server_send_large_change(connection *peer, debt *owed) {
    instar_server *server = peer->server;
    byte_writer *message = server_begin_message(server, MESSAGE_CHANGE);
    write_varint(message, owed->slot);
    write_varint(message, server->world.moment);
    write_varint(message, server->published_tick);
    encode_changes(&server->encoding, message, owed->slot, debt_view(owed), owed->baseline);
    server_end_message(server);
    raise_guard(owed, server->world.moment);
}

/* One that has been shown again since is replaced by its next message, and needs none. */
void server_send_removals(connection *peer) {
    ledger *book = &peer->book;
    for (size_t i = 0; i < book->removals.count; i++) {
        uint32_t slot = book->removals.items[i];
        if (!ledger_shows(book, slot)) {
            write_varint(server_begin_message(peer->server, MESSAGE_REMOVAL), slot);
            server_end_message(peer->server);
            bit_set_remove(&book->held, slot);
        }
    }
    book->removals.count = 0;
}

static const byte_writer *pack_batch(instar_server *server) {
    const byte_writer *batch = &server->batch;
    if (batch->length < LEAST_BYTES_TO_PACK || batch->length > MOST_SERVER_MESSAGE_BYTES) {
        return batch;
    }
    byte_writer *message = server_begin_message(server, MESSAGE_PACKED);
    write_varint(message, batch->length);
    compressor_pack(&server->packer, message, batch->data, batch->length);
    byte_writer_clear(&server->packed);
    message_append(&server->packed, message);
    bool is_usable = !server->packed.failed && server->packed.length < batch->length &&
                     batch->length / MOST_PACKING_RATIO < message->length;
    return is_usable ? &server->packed : batch;
}

bool server_push_batch(connection *peer) {
    instar_server *server = peer->server;
    stream *messages = &peer->wire.messages;
    if (server->batch.failed || server->batch.length == 0) {
        return !server->batch.failed;
    }
    const byte_writer *batch = pack_batch(server);
    if (!stream_push(messages, batch->data, batch->length)) {
        return false;
    }
    for (size_t i = 0; i < peer->book.debts.count; i++) {
        debt *owed = &peer->book.debts.items[i];
        owed->stream_end = owed->stream_end == UINT64_MAX ? stream_end(messages) : owed->stream_end;
    }
    return true;
}
