/* Definitions that teach a code editor the script API and an engine's components. Present when the
 * library is built with INSTAR_SCRIPT. */
#ifndef INSTAR_DEFINITIONS_H
#define INSTAR_DEFINITIONS_H

#include <instar/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum instar_definitions_format {
    INSTAR_DEFINITIONS_LUAU,               /* a definition file for luau-lsp */
    INSTAR_DEFINITIONS_LUAU_DOCUMENTATION, /* its documentation file, for the package name @instar
                                            */
    INSTAR_DEFINITIONS_LUA,                /* a definition file for lua-language-server */
} instar_definitions_format;

/* Covers the components and value types that are registered now, from C and by scripts, and runs
 * no script. The text ends in a zero; free it with instar_free. NULL on failure. */
INSTAR_API char *instar_definitions_text(instar_engine *engine, instar_definitions_format format);

#ifdef __cplusplus
}
#endif

#endif
