#include "builtin/builtin.h"

#include "builtin/placement.h"

#include <instar/players.h>

enum {
    PRIORITY_RANGE = 100,
};

bool networked_register(instar_engine *engine) {
    static const instar_enum_member audiences[] = {
        [INSTAR_AUDIENCE_NEARBY] = {.name = "nearby"},
        [INSTAR_AUDIENCE_EVERYONE] = {.name = "everyone"},
        [INSTAR_AUDIENCE_OWNER] = {.name = "owner"},
        [INSTAR_AUDIENCE_NOBODY] = {.name = "nobody"},
    };
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(instar_networked, owner), .flags = INSTAR_FIELD_REPLICATED,
         .max = instar_value_number(INSTAR_MAX_PLAYERS),
         .description = "The player whose client predicts the object. Zero for none."},
        {INSTAR_ENUM_FIELD(instar_networked, audience), .members = audiences,
         .member_count = COUNT_OF(audiences), .description = "Which clients get the object."},
        {INSTAR_FIELD(instar_networked, priority), .default_value = instar_value_number(1),
         .min = instar_value_number(1.0 / PRIORITY_RANGE),
         .max = instar_value_number(PRIORITY_RANGE),
         .description = "How often it is sent when bandwidth is short, against 1 for most."},
    };
    const instar_schema_desc desc = {
        .name = INSTAR_NETWORKED,
        .description = "Marks the object to be sent to clients, and says who owns it.",
        .fields = fields,
        .field_count = COUNT_OF(fields),
        .size = sizeof(instar_networked),
        .align = _Alignof(instar_networked),
    };
    return instar_engine_register_component_struct(engine, &desc).id != 0;
}

uint32_t instar_net_owner(instar_engine *engine, instar_object object) {
    if (!object_resolve(engine, object, "read an object's owner")) {
        return 0;
    }
    const component_type *type =
        registry_find(&engine->types, instar_value_string(INSTAR_NETWORKED).as.text);
    const instar_networked *networked = row_of_object(&type->pool, handle_index(object.id));
    return networked ? networked->owner : 0;
}
