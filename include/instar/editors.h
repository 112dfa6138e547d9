/* Definitions that teach a code editor the script API and an engine's components. Present when the
 * library is built with INSTAR_SCRIPT. */
#ifndef INSTAR_EDITORS_H
#define INSTAR_EDITORS_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum instar_editor_format {
    INSTAR_EDITOR_LUAU,               /* a definition file for luau-lsp */
    INSTAR_EDITOR_LUAU_DOCUMENTATION, /* its documentation file, for the package name @instar */
    INSTAR_EDITOR_LUA,                /* a definition file for lua-language-server */
} instar_editor_format;

/* Covers the components and value types that are registered now, from C and by scripts, and runs
 * no script. The text ends in a zero; free it with instar_text_free. NULL on failure. */
INSTAR_API char *instar_editor_definitions(instar_engine *engine, instar_editor_format format);

#ifdef __cplusplus
}
#endif

#endif
