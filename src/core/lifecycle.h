/* Which hooks and callbacks a component is due, and running them.
 *
 * A row's state says what it has had. Each step changes the state before it calls out and looks the
 * component up again afterwards, so a callback may do anything, and no step runs twice. */
#ifndef INSTAR_CORE_LIFECYCLE_H
#define INSTAR_CORE_LIFECYCLE_H

#include "core/engine.h"

/* `on_add`, for what the component requires and then for itself. */
void lifecycle_announce(instar_engine *engine, instar_component component);

/* `after_load`, if it is due. */
void lifecycle_finish_loading(instar_engine *engine, instar_component component);

/* `Awake` and `OnEnable`, for what the component requires and then for itself. */
void lifecycle_wake(instar_engine *engine, instar_component component);

/* `OnEnable` or `OnDisable`, after the object's activation has changed. */
void lifecycle_settle_object(instar_engine *engine, instar_object object);

/* `OnDisable`, `OnDestroy` and `on_remove`, for what requires the component and then for itself. */
void lifecycle_farewell(instar_engine *engine, instar_component component);

/* The same for an object's components, and then for the edges that point at it. */
void lifecycle_farewell_object(instar_engine *engine, instar_object object);

/* Says that any of the type's rows may be due anything, after a change in bulk. */
void lifecycle_mark_type(component_type *type);

/* Says that the rows of a type that was dormant have been loaded only now. */
void lifecycle_end_dormancy(component_type *type);

/* Runs what the marked types are due, up to `OnEnable`. The first runs just the hooks. */
void lifecycle_run_hooks(instar_engine *engine);
void lifecycle_catch_up(instar_engine *engine);

/* Catches up, and runs `Start` where it is due. */
void lifecycle_start(instar_engine *engine);

/* Stops a component's callbacks until the type is revived. */
void lifecycle_fail(instar_engine *engine, instar_component component);
void lifecycle_revive(component_type *type);

/* `OnReload`, for the rows that have had `Awake`. */
void lifecycle_reload(instar_engine *engine, component_type *type);

#endif
