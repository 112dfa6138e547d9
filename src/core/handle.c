#include "core/handle.h"

#include <stdatomic.h>

enum {
    /* The number of generations over the golden ratio, which spreads any run of salts evenly. It is
     * odd, so none comes twice before all have come. */
    SALT_STEP = 648055,
};

uint32_t handle_salt_next(void) {
    /* An address would not do: a new engine is often given that of one just destroyed. */
    static atomic_uint engines_made;
    return stamp_generation((atomic_fetch_add(&engines_made, 1) + 1) * SALT_STEP);
}
