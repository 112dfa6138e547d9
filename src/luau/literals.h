/* The values of number and string tokens. A malformed one fails the source. */
#ifndef INSTAR_LUAU_LITERALS_H
#define INSTAR_LUAU_LITERALS_H

#include "luau/lexer.h"

/* `room` has as many bytes as the token. */
double luau_read_number(luau_source *source, const luau_token *token, char *room);

/* For any kind of string token. The result is in `room`, which has as many bytes as the token. */
instar_text luau_read_string(luau_source *source, const luau_token *token, char *room);

#endif
