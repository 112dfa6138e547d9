/* Constructed values, such as `Health(80)`: components that are on no object yet. They hold script
 * values (lua/construction.lua), so they outlive reloads, and become a row only when they are
 * added. */
#ifndef INSTAR_SCRIPT_CONSTRUCTED_H
#define INSTAR_SCRIPT_CONSTRUCTED_H

#include "core/component.h"
#include "script/scripts.h"

/* All of these may raise. */

/* Pushes an owner for a schema that is not registered yet, and returns where to put the schema. */
schema **constructed_push_pending(lua_State *lua);

/* Rows that belong to no component. The first pushes the memory of a row of defaults, the second
 * pops a script value into one field, with its checks, and the third pushes a field's value. */
char *constructed_push_row(scripts *host, lua_State *lua, const schema *layout);
void constructed_pop_field(scripts *host, lua_State *lua, const schema *layout,
                           const instar_field_info *field, void *row);
int constructed_push_field(scripts *host, lua_State *lua, const instar_field_info *field,
                           const char *row);

typedef void element_visitor(const instar_field_info *field, size_t element,
                             const instar_value *value, void *context);

/* Visits each element that the value at `index` was given. */
void constructed_visit(scripts *host, lua_State *lua, int index, element_visitor *visit,
                       void *context);

typedef struct request_list {
    component_request *items;
    size_t count;
} request_list;

/* Turns the classes and constructed values from `first` to the top of the stack into requests, for
 * `object` or, if that is none, a new one. It runs the constructors of bare classes, and of what
 * they require. The result lives on the stack, or in `few`. */
enum {
    FEW_REQUESTS = 16,
};
request_list constructed_requests(scripts *host, lua_State *lua, int first, instar_object object,
                                  const char *function, component_request few[FEW_REQUESTS]);

/* What an object has, or is going to have. */
typedef struct constructed_base {
    instar_object object;
    /* In place of `object`: the row of a type, or NULL. A value changes only the fields that it was
     * given, and a bare class none. */
    const void *(*row_of)(const void *user, const component_type *type);
    const void *user;
} constructed_base;
request_list constructed_requests_over(scripts *host, lua_State *lua, int first,
                                       constructed_base base, const char *function,
                                       component_request few[FEW_REQUESTS]);

#endif
