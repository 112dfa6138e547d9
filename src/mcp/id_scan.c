#include "mcp/id_scan.h"

#include <string.h>

static const char id_key[] = "\"id\":";

static void keep(id_scan *scan, char byte) {
    if (!scan->is_found && scan->length < sizeof scan->member) {
        scan->member[scan->length++] = byte;
    }
}

static void end_member(id_scan *scan) {
    scan->is_found = scan->length > strlen(id_key) && scan->length < sizeof scan->member &&
                     memcmp(scan->member, id_key, strlen(id_key)) == 0;
    scan->length = scan->is_found ? scan->length : 0;
}

static void take_outside_string(id_scan *scan, char byte) {
    bool closes = (byte == '}' || byte == ']') && scan->depth > 0;
    if (scan->depth == 1 && (closes || byte == ',')) {
        end_member(scan);
    } else if (scan->depth > 0 && (unsigned char)byte > ' ') {
        keep(scan, byte);
    }
    scan->depth = scan->depth + (byte == '{' || byte == '[') - closes;
    scan->is_in_string = byte == '"';
}

void id_scan_feed(id_scan *scan, instar_text bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        char byte = bytes.data[i];
        if (!scan->is_in_string) {
            take_outside_string(scan, byte);
            continue;
        }
        keep(scan, byte);
        scan->is_in_string = scan->is_escaped || byte != '"';
        scan->is_escaped = !scan->is_escaped && byte == '\\';
    }
}

instar_text id_scan_result(const id_scan *scan) {
    return scan->is_found && scan->depth == 0
               ? (instar_text){scan->member + strlen(id_key), scan->length - strlen(id_key)}
               : (instar_text){"", 0};
}
