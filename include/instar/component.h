/* Adding components to objects, and reading and writing their fields. */
#ifndef INSTAR_COMPONENT_H
#define INSTAR_COMPONENT_H

#include <instar/value.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds a component with its defaults, and first whatever it requires. `on_add` and, in play mode,
 * `Awake` have run when it returns. Fails if the object already has one of the type. */
INSTAR_API instar_component instar_component_add(instar_engine *engine, instar_object object,
                                                 instar_type type);

/* Refused for a required component, and for one that another on the object requires. */
INSTAR_API bool instar_component_remove(instar_engine *engine, instar_component component);

/* None if the object has no component of the type; that is not an error. Of a relationship it gives
 * the oldest edge. */
INSTAR_API instar_component instar_object_component(instar_engine *engine, instar_object object,
                                                    instar_type type);

/* Lists an object's components in order of type name. Writes at most `capacity` of them, and
 * returns how many there are. */
INSTAR_API size_t instar_object_components(instar_engine *engine, instar_object object,
                                           instar_component *components, size_t capacity);

INSTAR_API bool instar_component_is_alive(const instar_engine *engine, instar_component component);
INSTAR_API instar_type instar_component_type(instar_engine *engine, instar_component component);
INSTAR_API instar_object instar_component_object(instar_engine *engine, instar_component component);

/* How many components of the type there are, on active and inactive objects. */
INSTAR_API size_t instar_component_count(instar_engine *engine, instar_type type);

/* The type's one instance, active or not. If there is none, it is made on a new object in the
 * active scene, named after the type. Fails if there are several. */
INSTAR_API instar_component instar_engine_singleton(instar_engine *engine, instar_type type);

/* The same, but it makes nothing, so a renderer may ask. None if there is none; that is not an
 * error. */
INSTAR_API instar_component instar_engine_find_singleton(instar_engine *engine, instar_type type);

/* Unless a file gave it another, a component's id follows from its object's id and its type, and
 * an edge's from its target's id as well. */
INSTAR_API instar_uuid instar_component_id(instar_engine *engine, instar_component component);

/* None if no live component has the id; that is not an error. */
INSTAR_API instar_component instar_component_from_id(instar_engine *engine, instar_uuid id);

/* The component's bytes, laid out as its schema says; NULL if it is dead. Writes through the
 * pointer are not checked. It is valid until something is next added, removed, activated or
 * deactivated, or a schema is replaced or a snapshot restored. Inside a query loop it is valid
 * until the outermost loop ends. `data` counts as a write, `read` does not. */
INSTAR_API void *instar_component_data(instar_engine *engine, instar_component component);
INSTAR_API const void *instar_component_read(instar_engine *engine, instar_component component);

/* The same for an object's component of a type, in one step. NULL also if it has none; that is not
 * an error. */
INSTAR_API void *instar_object_data(instar_engine *engine, instar_object object, instar_type type);
INSTAR_API const void *instar_object_read(instar_engine *engine, instar_object object,
                                          instar_type type);

/* Reads a field. A reference whose target is gone reads as none. Text is borrowed from the engine,
 * ends in a zero, and is valid until the frame ends or the schema is replaced. */
INSTAR_API bool instar_component_get(instar_engine *engine, instar_component component,
                                     const char *field, instar_value *value);

/* Writes a field after checking kind, range, limits, read-only and the schema's `validate`.
 * On failure the field is unchanged. */
INSTAR_API bool instar_component_set(instar_engine *engine, instar_component component,
                                     const char *field, instar_value value);

/* The same for one element of an array field, counted from zero. */
INSTAR_API bool instar_component_get_element(instar_engine *engine, instar_component component,
                                             const char *field, size_t element,
                                             instar_value *value);
INSTAR_API bool instar_component_set_element(instar_engine *engine, instar_component component,
                                             const char *field, size_t element, instar_value value);

#ifdef __cplusplus
}
#endif

#endif
