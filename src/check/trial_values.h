/* The values that the standard checks write to a field. */
#ifndef INSTAR_CHECK_TRIAL_VALUES_H
#define INSTAR_CHECK_TRIAL_VALUES_H

#include <instar/schema.h>

typedef enum range_end {
    END_LOW,
    END_HIGH,
} range_end;

enum {
    MOST_INVALID_VALUES = 4,
};

/* A value at one end of what the field allows: its limit, or a modest value where it has none. A
 * reference names `subject` or its object. Of kind INSTAR_NONE if there is nothing to try. */
instar_value trial_value(instar_engine *engine, const instar_field_info *field, range_end end,
                         instar_component subject);

/* Values that the field's own declaration rules out. Returns how many there are. */
size_t trial_invalid_values(const instar_field_info *field,
                            instar_value values[MOST_INVALID_VALUES]);

#endif
