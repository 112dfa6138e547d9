/* The components that every engine has. */
#ifndef INSTAR_BUILTIN_BUILTIN_H
#define INSTAR_BUILTIN_BUILTIN_H

#include <instar/base.h>

bool value_types_register(instar_engine *engine);
bool transform_register(instar_engine *engine);
bool shape_register(instar_engine *engine);
bool networked_register(instar_engine *engine);
bool particle_emitter_register(instar_engine *engine);
bool space_attach(instar_engine *engine);

#endif
