/* Assets. A field of kind INSTAR_UUID names one; what stands behind the id is the host's. */
#ifndef INSTAR_ASSET_H
#define INSTAR_ASSET_H

#include <instar/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Either function may be NULL. They return NULL for an id that they do not know, are never asked
 * about none, and may not change the engine. */
typedef struct instar_asset_resolver {
    void *(*resolve)(void *user, instar_uuid id);
    const char *(*name)(void *user, instar_uuid id); /* for tools to show */
    void *user;
    uint64_t reserved[4];
} instar_asset_resolver;

/* A zeroed resolver removes the current one. */
INSTAR_API bool instar_asset_set_resolver(instar_engine *engine, instar_asset_resolver resolver);

/* Both give what the resolver gives, and keep nothing. NULL is not an error: a field may name an
 * asset that is missing, and keeps its id. */
INSTAR_API void *instar_asset_resolve(instar_engine *engine, instar_uuid id);
INSTAR_API const char *instar_asset_name(instar_engine *engine, instar_uuid id);

#ifdef __cplusplus
}
#endif

#endif
