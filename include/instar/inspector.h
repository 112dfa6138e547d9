/* The inspector: a page for the browser, and MCP at /mcp, served on loopback from the host's loop.
 * Present when the library is built with INSTAR_INSPECTOR.
 *
 *     instar_inspector *inspector = instar_inspector_start(engine, NULL);
 *     puts(instar_inspector_link(inspector));
 *     ...
 *     if (instar_inspector_poll(inspector)) {
 *         instar_engine_advance(engine, seconds);
 *     }
 */
#ifndef INSTAR_INSPECTOR_H
#define INSTAR_INSPECTOR_H

#include <instar/tools.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct instar_inspector instar_inspector;

/* Zeroed members mean the default. */
typedef struct instar_inspector_desc {
    uint16_t port;           /* any free one */
    instar_editor *editor;   /* the engine's, which outlives the inspector; or it makes its own */
    instar_project *project; /* for its own editor: where scenes are saved and scripts are read */
    bool read_only;          /* clients may look and send input, and nothing else */
    /* Each start makes a new token. With this file, which only the user can read, a page that is
     * still open learns it, and "any free port" prefers the last one. Its folder has to exist. */
    const char *restart_file;
    uint64_t reserved[8];
} instar_inspector_desc;

/* Listens on 127.0.0.1. `desc` may be NULL. NULL on failure, as when the port is taken. */
INSTAR_API instar_inspector *instar_inspector_start(instar_engine *engine,
                                                    const instar_inspector_desc *desc);

/* Call it before the engine is destroyed, and not from a tool. NULL is allowed. */
INSTAR_API void instar_inspector_stop(instar_inspector *inspector);

/* Answers the requests that are ready, never waits, and polls the project. Call it before each
 * frame. Returns whether that frame is to run: false while the game is paused or being edited.
 * For NULL it is true, so the loop is the same with no inspector. */
INSTAR_API bool instar_inspector_poll(instar_inspector *inspector);

/* "http://127.0.0.1:PORT/#token=TOKEN", for as long as the inspector lasts. Whoever has it can
 * change the game and the project's files. Empty for NULL. */
INSTAR_API const char *instar_inspector_link(const instar_inspector *inspector);

/* What the page and MCP call, for instar_tools_register. The inspector owns it. */
INSTAR_API instar_tools *instar_inspector_tools(const instar_inspector *inspector);

#ifdef __cplusplus
}
#endif

#endif
