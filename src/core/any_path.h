/* The way to an item in nested tables, as a script would write it: bag.items[2]["long sword"]. */
#ifndef INSTAR_CORE_ANY_PATH_H
#define INSTAR_CORE_ANY_PATH_H

#include "core/any.h"

enum {
    ANY_PATH_SIZE = 320,
};

/* `name` may be empty. A long path loses its middle, and a long key its end. */
void any_path_format(const char *name, const any_item *const *keys, size_t count,
                     char path[ANY_PATH_SIZE]);

#endif
