#include "cli/net_options.h"

#include "base/number_text.h"
#include "base/platform.h"
#include "core/errors.h"

enum {
    LARGEST_KEY_FILE = 4096,
};

bool net_parse_address(const char *text, server_address *address, console *output) {
    const char *colon = strchr(text, ':');
    size_t host_length = colon ? (size_t)(colon - text) : 0;
    bool is_negative = false;
    uint64_t port = 0;
    if (host_length == 0 || host_length >= sizeof address->host ||
        !number_parse_integer(colon + 1, strlen(colon + 1), &is_negative, &port) || is_negative ||
        port == 0 || port > UINT16_MAX) {
        console_log(output, INSTAR_LOG_ERROR,
                    "--connect needs a name or an IPv4 address, a colon and a port, such as "
                    "127.0.0.1:7777, and \"%s\" is not that",
                    text);
        return false;
    }
    *address = (server_address){.port = (uint16_t)port};
    memcpy(address->host, text, host_length);
    return true;
}

bool net_read_key(instar_engine *engine, const char *path, instar_join_key *key, console *output) {
    text_buffer text = {.allocator = engine_allocator(engine)};
    platform_error error = {.text = "it holds no key; `instar serve --key-file` makes a new file"};
    bool is_read = platform_read_file(path, LARGEST_KEY_FILE, &text, &error) &&
                   instar_join_key_parse(engine, text_buffer_text(&text), text.length, key);
    if (!is_read) {
        console_log(output, INSTAR_LOG_ERROR, "cannot use %s: %s", path, error.text);
    }
    text_buffer_free(&text);
    return is_read;
}

bool net_read_or_make_key(instar_engine *engine, const char *path, instar_join_key *key,
                          console *output) {
    file_status status;
    platform_error error;
    if (platform_file_status(path, &status, &error) || error.fault != PLATFORM_FAULT_MISSING) {
        return net_read_key(engine, path, key, output);
    }
    char text[INSTAR_JOIN_KEY_TEXT_SIZE];
    if (!instar_join_key_generate(engine, key) || !instar_join_key_format(engine, key, text)) {
        return false;
    }
    text[sizeof text - 1] = '\n';
    if (!platform_replace_private_file(path, text, sizeof text, &error)) {
        console_log(output, INSTAR_LOG_ERROR, "cannot write a join key to %s: %s", path,
                    error.text);
        return false;
    }
    console_log(output, INSTAR_LOG_INFO, "wrote a new join key to %s; give each player a copy",
                path);
    return true;
}
