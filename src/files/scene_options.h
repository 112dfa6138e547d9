/* What an engine keeps for its scene files. */
#ifndef INSTAR_FILES_SCENE_OPTIONS_H
#define INSTAR_FILES_SCENE_OPTIONS_H

#include <instar/base.h>

bool scene_options_attach(instar_engine *engine);

#endif
