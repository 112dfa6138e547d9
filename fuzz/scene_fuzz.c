/* Any bytes either load or are refused, and what loads saves to a text that loads unchanged. That
 * holds again after type "c", which was unknown, has been defined. */
#include "checks.h"
#include "target.h"

#include "base/array.h"

#include <instar/instar.h>

#include <string.h>

/* The types have a field named after each kind; in "b" they are arrays of two. */
static bool register_type(instar_engine *engine, const char *name, uint32_t count) {
    static const instar_enum_member members[] = {{"on", NULL}, {"off", "out"}};
    instar_field_desc fields[INSTAR_ANY];
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        instar_kind kind = (instar_kind)(INSTAR_BOOL + i);
        fields[i] =
            (instar_field_desc){.name = instar_kind_name(kind), .kind = kind, .count = count};
        fields[i].value_type = kind == INSTAR_VALUE ? INSTAR_COLOR_SEQUENCE : NULL;
        if (kind == INSTAR_ENUM) {
            fields[i].members = members;
            fields[i].member_count = COUNT_OF(members);
        }
    }
    instar_schema_desc desc = {
        .name = name, .fields = fields, .field_count = COUNT_OF(fields), .version = 1};
    return instar_engine_register_component_schema(engine, &desc).id != 0;
}

static void require_round_trip(instar_engine *engine, instar_scene scene) {
    size_t length = 0;
    char *first = instar_scene_save_text(engine, scene, &length);
    require(first && instar_scene_load_text(engine, scene, "saved", first, length));
    char *second = instar_scene_save_text(engine, scene, NULL);
    require(second && strcmp(first, second) == 0);
    instar_free(engine, first);
    instar_free(engine, second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    instar_engine *engine = instar_engine_create(&(instar_engine_desc){.logger.write = ignore_log});
    require(register_type(engine, "a", 0) && register_type(engine, "b", 2));
    size_t type_count = instar_type_count(engine);
    instar_scene_set_file_options(
        engine, (instar_scene_file_options){.lists_every_problem = size % 2 == 1});
    instar_scene scene = instar_scene_create(engine, "main");
    if (instar_scene_load_text(engine, scene, "input", (const char *)data, size)) {
        require_round_trip(engine, scene);
        register_type(engine, "c", 0);
        require_round_trip(engine, scene);
    } else {
        require(instar_last_error_code(engine) == INSTAR_ERROR_FILE);
        require(instar_object_count(engine) == 0);
        require(instar_type_count(engine) == type_count);
    }
    instar_engine_destroy(engine);
    return 0;
}
