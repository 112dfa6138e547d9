#include "builtin/builtin.h"

#include <instar/sequence.h>

bool value_types_register(instar_engine *engine) {
    static const instar_value_type colors = {
        .name = INSTAR_COLOR_SEQUENCE, .kind = INSTAR_COLOR, .default_value = {1, 1, 1, 1}};
    static const instar_value_type numbers = {
        .name = INSTAR_NUMBER_SEQUENCE, .kind = INSTAR_F64, .has_envelope = true};
    return instar_value_type_register(engine, &colors) &&
           instar_value_type_register(engine, &numbers);
}
