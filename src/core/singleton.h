/* The one instance of a type, such as the score. It is a component like any other. */
#ifndef INSTAR_CORE_SINGLETON_H
#define INSTAR_CORE_SINGLETON_H

#include "core/component.h"

/* Fails if there are several. `*found` is none if there is no instance yet. */
bool singleton_find(instar_engine *engine, const component_type *type, instar_component *found);

/* Spawns an object for the first request's type, and returns that component. */
instar_component singleton_create(instar_engine *engine, const component_request *requests,
                                  size_t count);

#endif
