/* A component in C, with its tests. docs/components.md goes through this file. */
#include <instar/instar.h>

#include <stdio.h>

typedef struct health {
    int32_t current, maximum;
    float share; /* no field: it is in no file, and worked out again after a load */
} health;

static const char *validate_health(const instar_engine *engine, const void *data, void *user) {
    (void)engine, (void)user;
    const health *value = data;
    return value->current <= value->maximum ? NULL : "current is above maximum";
}

static void update_share(instar_engine *engine, instar_component component, void *user) {
    (void)user;
    health *value = instar_component_data(engine, component);
    value->share = (float)value->current / (float)value->maximum;
}

static instar_type register_health(instar_engine *engine) {
    const instar_field_desc fields[] = {
        {INSTAR_FIELD(health, current), .min = instar_value_integer(0), .description = "Left now."},
        {INSTAR_FIELD(health, maximum), .min = instar_value_integer(1), .description = "At most."},
    };
    const instar_schema_desc desc = {
        .name = "game.health",
        INSTAR_STRUCT(health, fields),
        .defaults = &(health){.current = 100, .maximum = 100, .share = 1},
        .validate = validate_health,
        .after_load = update_share,
    };
    return instar_engine_register_component_struct(engine, &desc);
}

static bool passes_the_standard_checks(instar_engine *engine, instar_type type) {
    const instar_invalid_value too_much = {
        .type = type, .field = "current", .value = instar_value_integer(140)};
    const instar_check_desc desc = {
        .invalid_values = &too_much, .invalid_value_count = 1, .is_strict = true};
    return instar_engine_check(engine, &desc);
}

static bool survives_a_save(instar_engine *engine, instar_scene scene, instar_component component) {
    instar_uuid id = instar_component_id(engine, component);
    instar_component_set(engine, component, "current", instar_value_integer(25));

    size_t length = 0;
    char *text = instar_scene_save_text(engine, scene, &length);
    bool is_loaded = text && instar_scene_load_text(engine, scene, "saved", text, length);
    instar_free(engine, text);

    const health *loaded = instar_component_read(engine, instar_component_from_id(engine, id));
    return is_loaded && loaded && loaded->share == 0.25F;
}

int main(void) {
    instar_engine *engine = instar_engine_create(NULL);
    instar_scene scene = instar_scene_create(engine, "main");
    instar_object player = instar_object_create(engine, scene, "player");
    instar_type type = register_health(engine);
    instar_component component = instar_component_add(engine, player, type);

    bool passes =
        passes_the_standard_checks(engine, type) && survives_a_save(engine, scene, component);
    instar_engine_destroy(engine);
    puts(passes ? "health works" : "health is broken");
    return passes ? 0 : 1;
}
