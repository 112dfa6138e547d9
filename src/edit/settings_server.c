#include "edit/settings_server.h"

#include "base/array.h"
#include "base/number_text.h"
#include "edit/settings_object.h"

#include <math.h>

static bool read_size(json_reader *reader, const json_token *value, double *size) {
    return (value->kind == JSON_NUMBER &&
            number_parse_double(value->text.data, value->text.length, size) && isfinite(*size) &&
            *size > 0) ||
           json_fail_expected(reader, value, "a number above 0");
}

static bool read_whole(json_reader *reader, const json_token *value, uint32_t *whole) {
    bool is_negative = false;
    uint64_t number = 0;
    if (value->kind != JSON_NUMBER ||
        !number_parse_integer(value->text.data, value->text.length, &is_negative, &number) ||
        is_negative || number == 0 || number > UINT32_MAX) {
        return json_fail_expected(reader, value, "a whole number from 1 to 2^32 - 1");
    }
    *whole = (uint32_t)number;
    return true;
}

#define SERVER_SETTING(member, read)                                                               \
    static bool read_##member(json_reader *reader, const json_token *value, void *desc) {          \
        return read(reader, value, &((instar_server_desc *)desc)->member);                         \
    }

SERVER_SETTING(max_clients, read_whole)
SERVER_SETTING(ticks_per_update, read_whole)
SERVER_SETTING(bytes_per_second, read_whole)
SERVER_SETTING(events_per_second, read_whole)
SERVER_SETTING(timeout, read_size)
SERVER_SETTING(position_precision, read_size)
SERVER_SETTING(rotation_precision, read_size)
SERVER_SETTING(view_distance, read_size)

bool settings_read_server(json_reader *reader, const json_token *value, instar_server_desc *desc) {
    static const setting_key keys[] = {
        {"maxClients", read_max_clients},
        {"ticksPerUpdate", read_ticks_per_update},
        {"bytesPerSecond", read_bytes_per_second},
        {"eventsPerSecond", read_events_per_second},
        {"timeout", read_timeout},
        {"positionPrecision", read_position_precision},
        {"rotationPrecision", read_rotation_precision},
        {"viewDistance", read_view_distance},
    };
    return value->kind == JSON_OBJECT
               ? settings_read_object(reader, keys, COUNT_OF(keys), desc)
               : json_fail_expected(reader, value, "an object, such as {\"maxClients\": 8}");
}
