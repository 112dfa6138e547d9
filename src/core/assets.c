/* Asking the host about assets. */
#include "core/engine.h"

bool instar_asset_set_resolver(instar_engine *engine, instar_asset_resolver resolver) {
    static const char action[] = "set the asset resolver";
    if (!engine_check_unsealed(engine, action) || !ENGINE_CHECK_DESC(engine, &resolver, action)) {
        return false;
    }
    engine->assets = resolver;
    return true;
}

void *instar_asset_resolve(instar_engine *engine, instar_uuid id) {
    if (!engine || !engine->assets.resolve || instar_uuid_is_none(id)) {
        return NULL;
    }
    engine->seal_depth++;
    void *asset = engine->assets.resolve(engine->assets.user, id);
    engine->seal_depth--;
    return asset;
}

const char *instar_asset_name(instar_engine *engine, instar_uuid id) {
    if (!engine || !engine->assets.name || instar_uuid_is_none(id)) {
        return NULL;
    }
    engine->seal_depth++;
    const char *name = engine->assets.name(engine->assets.user, id);
    engine->seal_depth--;
    return name;
}
