#include "files/scene_options.h"

bool scene_options_attach(instar_engine *engine) {
    return engine != NULL;
}
