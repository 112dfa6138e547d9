/* Reads "server" in instar.json. */
#ifndef INSTAR_EDIT_SETTINGS_SERVER_H
#define INSTAR_EDIT_SETTINGS_SERVER_H

#include "json/json_reader.h"

#include <instar/net.h>

bool settings_read_server(json_reader *reader, const json_token *value, instar_server_desc *desc);

#endif
