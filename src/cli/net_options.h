/* What `serve` and `join` read from the command line. A failure has been logged. */
#ifndef INSTAR_CLI_NET_OPTIONS_H
#define INSTAR_CLI_NET_OPTIONS_H

#include "cli/command.h"

#include <instar/join_key.h>

enum {
    HOST_NAME_SIZE = 256,
};

typedef struct server_address {
    char host[HOST_NAME_SIZE];
    uint16_t port;
} server_address;

bool net_parse_address(const char *text, server_address *address, console *output);

bool net_read_key(instar_engine *engine, const char *path, instar_join_key *key, console *output);

/* A file that does not exist is made, with a new key. */
bool net_read_or_make_key(instar_engine *engine, const char *path, instar_join_key *key,
                          console *output);

#endif
