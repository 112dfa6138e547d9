#include "builtin/builtin.h"

#include "base/array.h"

#include <instar/builtin.h>
#include <instar/schema.h>

bool shape_register(instar_engine *engine) {
    static const instar_enum_member kinds[] = {
        [INSTAR_SHAPE_CIRCLE] = {.name = "circle"},
        [INSTAR_SHAPE_BOX] = {.name = "box"},
    };
    const instar_field_desc fields[] = {
        {INSTAR_ENUM_FIELD(instar_shape, kind), .flags = INSTAR_FIELD_REPLICATED, .members = kinds,
         .member_count = COUNT_OF(kinds),
         .description = "Whether it is drawn as a circle or a box."},
        {INSTAR_FIELD(instar_shape, size), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_vec2(1, 1), .min = instar_value_number(0),
         .description = "Width and height. A circle's diameter is the width."},
        {INSTAR_FIELD(instar_shape, color), .flags = INSTAR_FIELD_REPLICATED,
         .default_value = instar_value_color(1, 1, 1, 1),
         .description = "The colour that it is filled with."},
    };
    const instar_schema_desc desc = {
        .name = INSTAR_SHAPE,
        .description = "What a viewer draws for the object.",
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = sizeof(instar_shape),
        .align = _Alignof(instar_shape),
        .requirements = (const char *const[]){INSTAR_TRANSFORM},
        .requirement_count = 1,
    };
    return instar_engine_register_component_struct(engine, &desc).id != 0;
}
