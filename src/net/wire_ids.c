#include "net/wire_ids.h"

#include <instar/component.h>
#include <instar/object.h>

void write_id(byte_writer *writer, instar_uuid id) {
    write_bytes(writer, id.bytes, sizeof id.bytes);
}

instar_uuid read_id(byte_reader *reader) {
    instar_uuid id;
    read_numbers(reader, id.bytes, sizeof id.bytes, 1);
    return id;
}

uint64_t handle_of_id(instar_engine *engine, instar_kind kind, instar_uuid id) {
    if (instar_uuid_is_none(id)) {
        return 0;
    }
    return kind == INSTAR_OBJECT ? instar_object_from_id(engine, id).id
                                 : instar_component_from_id(engine, id).id;
}

uint32_t object_of_target(const instar_engine *engine, instar_kind kind, uint64_t handle) {
    if (kind == INSTAR_OBJECT) {
        return handle != 0 ? handle_index(handle) : NO_INDEX;
    }
    component_place place = component_lookup(engine, (instar_component){handle});
    return place.type ? component_link(place)->owner : NO_INDEX;
}
