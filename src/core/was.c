#include "core/was.h"

#include <string.h>

bool was_next(was_walk *walk, instar_text *name) {
    if (!walk->rest) {
        return false;
    }
    const char *comma = strchr(walk->rest, ',');
    size_t length = comma && walk->has_begun ? (size_t)(comma - walk->rest) : strlen(walk->rest);
    *name = (instar_text){walk->rest, length};
    if (!comma) {
        walk->rest = NULL;
    } else if (walk->has_begun) {
        walk->rest = comma + 1 + strspn(comma + 1, " ");
    }
    walk->has_begun = true;
    return true;
}

bool was_includes(const char *was, instar_text name) {
    was_walk walk = {.rest = was};
    for (instar_text earlier; name.length > 0 && was_next(&walk, &earlier);) {
        if (earlier.length == name.length && memcmp(earlier.data, name.data, name.length) == 0) {
            return true;
        }
    }
    return false;
}
