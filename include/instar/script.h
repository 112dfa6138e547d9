/* Loading and hot-reloading scripts. Present when the library is built with INSTAR_SCRIPT. */
#ifndef INSTAR_SCRIPT_H
#define INSTAR_SCRIPT_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zeroed members mean the default. */
typedef struct instar_script_desc {
    bool no_jit;          /* interpret only, for platforms that forbid making code at run time */
    uint64_t step_budget; /* loop turns and calls that one callback or one load may take */
    instar_logger print;  /* where `print` goes, if not to the log */
    size_t memory_cap;    /* bytes that the VM may hold */
    uint64_t reserved[16];
} instar_script_desc;

typedef struct instar_script_source {
    const char *name;
    const char *source;
    size_t length;
} instar_script_source;

/* Finds a script that another requires and that is not loaded yet. `find` returns false if there
 * is none of that name. The text must stay valid until `find` is next called, or the load ends. */
typedef struct instar_script_finder {
    bool (*find)(void *user, const char *name, instar_text *source);
    void *user;
} instar_script_finder;

/* Optional. It starts the VM, so it has to come before the first load. */
INSTAR_API bool instar_script_configure(instar_engine *engine, const instar_script_desc *desc);

/* Runs a script's top level and registers what it defines. A name that is already loaded is a hot
 * reload, which also reloads the scripts that require it. All or nothing: on failure the last good
 * version keeps running. `name` is a path with forward slashes, which `require` resolves against.
 * Refused inside a callback or a loop. */
INSTAR_API bool instar_script_load(instar_engine *engine, const char *name, const char *source,
                                   size_t length);

/* The same for several scripts as one change, so that defines can move between them. */
INSTAR_API bool instar_script_load_all(instar_engine *engine, const instar_script_source *scripts,
                                       size_t count);

/* Forgets a script. Its components keep their data, dormant, until some script defines them. */
INSTAR_API bool instar_script_unload(instar_engine *engine, const char *name);

INSTAR_API bool instar_script_is_loaded(instar_engine *engine, const char *name);

/* A zeroed finder removes the current one. */
INSTAR_API bool instar_script_set_finder(instar_engine *engine, instar_script_finder finder);

/* Runs a test script once. Unlike a loaded script it may touch the scene, has no step budget of
 * its own, and gets `Host`. False on an uncaught error. */
INSTAR_API bool instar_script_exec(instar_engine *engine, const char *name, const char *source,
                                   size_t length);

/* How many callbacks have raised an error since the engine was made. */
INSTAR_API uint64_t instar_script_failure_count(const instar_engine *engine);

#ifdef __cplusplus
}
#endif

#endif
