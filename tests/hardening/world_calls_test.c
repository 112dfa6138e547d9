/* The sweep of what makes and reads a world: scenes, objects, components, schemas and values. */
#include "hardening/sweep.h"

#define HAS_ID(id) (!instar_uuid_is_none(id))

static void engine_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_engine *spare = NULL;
    SURVIVES(spare = spare ? spare : instar_engine_create(POINTER(&(instar_engine_desc){0})));
    SURVIVES(instar_engine_destroy(OWNER(spare)));
    ANSWERS(instar_version());
    SURVIVES(strlen(instar_last_error(ENGINE)));
    SURVIVES(instar_last_error_code(ENGINE));
    SURVIVES(instar_clear_error(ENGINE));
    REFUSES(instar_log(ENGINE, INSTAR_LOG_INFO, POINTER("hello")));
    REFUSES(instar_engine_set_mode(ENGINE, INSTAR_MODE_EDIT));
    ANSWERS(instar_engine_mode(ENGINE) == INSTAR_MODE_EDIT);
    REFUSES(instar_asset_set_resolver(ENGINE, (instar_asset_resolver){0}));
    SURVIVES(instar_asset_resolve(ENGINE, (instar_uuid){{1}}));
    SURVIVES(instar_asset_name(ENGINE, (instar_uuid){{1}}));
}

static void scene_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_scene_create(ENGINE, NULL).id);
    ANSWERS(instar_scene_is_alive(ENGINE, SCENE));
    REFUSES(instar_scene_name(ENGINE, SCENE));
    REFUSES(instar_scene_object_count(ENGINE, SCENE));
    ANSWERS(instar_scene_find(ENGINE, POINTER("main")).id);
    REFUSES(instar_scene_first_root(ENGINE, SCENE).id);
    ANSWERS(instar_scene_next(ENGINE, SCENE_OR(MAY_BE_NONE | MAY_BE_STALE)).id);
    ANSWERS(instar_engine_active_scene(ENGINE).id);
    REFUSES(instar_engine_set_active_scene(ENGINE, SCENE));
    ANSWERS(instar_object_count(ENGINE));
    REFUSES(instar_scene_destroy(ENGINE, SCENE));
}

static void object_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_uuid id = instar_object_id(run->own.engine, run->own.object);
    REFUSES(instar_object_create(ENGINE, SCENE, NULL).id);
    REFUSES(instar_object_spawn(ENGINE, SCENE, NULL, POINTER(((instar_type[]){TYPE})), 1).id);
    REFUSES(instar_object_spawn_many(ENGINE, SCENE, NULL, POINTER(((instar_type[]){TYPE})), 1, NULL,
                                     2));
    ANSWERS(instar_object_is_alive(ENGINE, OBJECT));
    REFUSES(HAS_ID(instar_object_id(ENGINE, OBJECT)));
    REFUSES(instar_object_scene(ENGINE, OBJECT).id);
    REFUSES(instar_object_name(ENGINE, OBJECT));
    ANSWERS(instar_object_find(ENGINE, "one").id);
    SURVIVES(instar_object_find(ENGINE, NULL));
    REFUSES(instar_object_set_name(ENGINE, OBJECT, NULL));
    ANSWERS(instar_object_from_id(ENGINE, id).id);
    REFUSES(instar_object_set_parent(ENGINE, OTHER, OBJECT_AS(run->own.object, MAY_BE_NONE)));
    REFUSES(instar_object_parent(ENGINE, OTHER).id);
    REFUSES(instar_object_first_child(ENGINE, OBJECT).id);
    REFUSES(instar_object_next_sibling(ENGINE, OBJECT).id);
    REFUSES(instar_object_set_scene(ENGINE, OBJECT, SCENE));
    REFUSES(instar_object_set_active(ENGINE, OBJECT, true));
    REFUSES(instar_object_is_active(ENGINE, OBJECT));
    REFUSES(instar_object_is_active_self(ENGINE, OBJECT));
    REFUSES(instar_object_destroy(ENGINE, OBJECT));
}

static void component_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_uuid id = instar_component_id(run->own.engine, run->own.component);
    instar_component listed[1];
    REFUSES(instar_component_add(ENGINE, OBJECT, TYPE_OF(run->own.spare_type)).id);
    REFUSES(instar_object_component(ENGINE, OBJECT, TYPE).id);
    REFUSES(instar_object_components(ENGINE, OBJECT, POINTER(listed), 1));
    ANSWERS(instar_component_is_alive(ENGINE, COMPONENT));
    REFUSES(instar_component_type(ENGINE, COMPONENT).id);
    REFUSES(instar_component_object(ENGINE, COMPONENT).id);
    REFUSES(instar_component_count(ENGINE, TYPE));
    REFUSES(instar_engine_singleton(ENGINE, TYPE_OF(run->own.spare_type)).id);
    REFUSES(instar_engine_find_singleton(ENGINE, TYPE_OF(run->own.spare_type)).id);
    REFUSES(HAS_ID(instar_component_id(ENGINE, COMPONENT)));
    ANSWERS(instar_component_from_id(ENGINE, id).id);
    REFUSES(instar_component_data(ENGINE, COMPONENT));
    REFUSES(instar_component_read(ENGINE, COMPONENT));
    REFUSES(instar_object_data(ENGINE, OBJECT, TYPE));
    REFUSES(instar_object_read(ENGINE, OBJECT, TYPE));
    REFUSES(instar_component_remove(ENGINE, COMPONENT));
}

/* In a table, a reference to what has been destroyed is nil. */
#define OBJECT_IN_TABLE instar_value_object(OBJECT_AS(run->own.object, MAY_BE_NONE | MAY_BE_STALE))
#define OBJECT_VALUE instar_value_object(OBJECT_AS(run->own.object, MAY_BE_NONE))
#define COMPONENT_VALUE                                                                            \
    instar_value_component(                                                                        \
        (instar_component){sweep_id(run, SORT_COMPONENT, run->own.component.id, MAY_BE_NONE)})

static void field_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_value value;
    REFUSES(instar_component_get(ENGINE, COMPONENT, POINTER("hp"), POINTER(&value)));
    REFUSES(instar_component_set(ENGINE, COMPONENT, POINTER("friend"), OBJECT_VALUE));
    REFUSES(instar_component_set(ENGINE, COMPONENT, "part", COMPONENT_VALUE));
    REFUSES(instar_component_set(ENGINE, COMPONENT, "bag", OBJECT_IN_TABLE));
    REFUSES(instar_component_get_element(ENGINE, COMPONENT, POINTER("path"), 1, POINTER(&value)));
    REFUSES(instar_component_set_element(ENGINE, COMPONENT, POINTER("path"), 1, OBJECT_VALUE));
}

static void edge_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    REFUSES(instar_edge_add(ENGINE, OTHER, RELATIONSHIP, OTHER).id);
    REFUSES(instar_edge_add(ENGINE, OBJECT, RELATIONSHIP, OBJECT).id);
    REFUSES(instar_edge_find(ENGINE, OTHER, RELATIONSHIP,
                             OBJECT_AS(run->own.object, MAY_BE_NONE | MAY_BE_STALE))
                .id);
    REFUSES(instar_edge_target(ENGINE, EDGE).id);
    REFUSES(HAS_ID(instar_edge_target_id(ENGINE, EDGE)));
    REFUSES(instar_edge_first_from(ENGINE, OTHER, RELATIONSHIP).id);
    REFUSES(instar_edge_next_from(ENGINE, EDGE).id);
    REFUSES(instar_edge_first_to(ENGINE, OBJECT, RELATIONSHIP).id);
    REFUSES(instar_edge_next_to(ENGINE, EDGE).id);
}

static void query_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    const unsigned any_target = MAY_BE_NONE | MAY_BE_STALE;
    REFUSES(instar_query_create(
                ENGINE, POINTER((&(instar_query_desc){
                            .terms = {{.type = RELATIONSHIP,
                                       .target = OBJECT_AS(run->own.object, any_target)}}})))
                .id);
    REFUSES(instar_query_set_target(ENGINE, QUERY, 0, OBJECT_AS(run->own.object, any_target)));
    instar_loop loop = {0};
    REFUSES((loop = instar_query_begin(ENGINE, QUERY), instar_loop_next(&loop)));
    ANSWERS(instar_loop_object(OWNER(&loop), 0).id);
    ANSWERS(instar_loop_component(OWNER(&loop), 0, 0).id);
    SURVIVES(instar_loop_next(OWNER(&loop)));
    SURVIVES(instar_loop_stop(OWNER(&loop)));
    REFUSES(instar_engine_group_types(ENGINE, POINTER(((instar_type[]){TYPE, run->own.spare_type})),
                                      2));
    REFUSES(instar_query_destroy(ENGINE, QUERY));
}

static const char *sweep_migration(instar_migration *migration, void *user) {
    sweep *run = user;
    instar_value value;
    ANSWERS(instar_migration_old_version(OWNER(migration)));
    ANSWERS(instar_migration_old_schema(OWNER(migration)));
    ANSWERS(instar_migration_new_schema(OWNER(migration)));
    ANSWERS(instar_migration_get(OWNER(migration), POINTER("size"), 0, POINTER(&value)));
    ANSWERS(instar_migration_get_old(OWNER(migration), POINTER("size"), 0, POINTER(&value)));
    SURVIVES(instar_migration_set(OWNER(migration), POINTER("size"), 0, value));
    return NULL;
}

static void schema_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_value value;
    const instar_field_desc size = {.name = "size", .kind = INSTAR_I32};
    REFUSES(instar_engine_register_component_schema(
                ENGINE, POINTER((&(instar_schema_desc){
                            .name = POINTER("box"),
                            .fields = POINTER(&size),
                            .field_count = 1,
                            .version = 1,
                            .requirements = POINTER(((const char *[]){POINTER("spare")})),
                            .requirement_count = 1})))
                .id);
    REFUSES(instar_engine_register_component_struct(
                ENGINE, POINTER((&(instar_schema_desc){.name = POINTER("cell"),
                                                       .fields = POINTER(&size),
                                                       .field_count = 1,
                                                       .size = 4,
                                                       .align = 4})))
                .id);
    ANSWERS(instar_engine_component_type(ENGINE, POINTER("unit")).id);
    ANSWERS(instar_type_count(ENGINE));
    ANSWERS(instar_type_at(ENGINE, 0).id);
    REFUSES(instar_schema(ENGINE, TYPE));
    ANSWERS(instar_schema_field(ENGINE, TYPE, POINTER("hp")));
    REFUSES(instar_schema_default(ENGINE, TYPE, POINTER("hp"), 0, POINTER(&value)));

    instar_type box = instar_engine_component_type(run->own.engine, "box");
    fixture_spawn(run->own.fixture, NULL, box);
    /* A write that is refused fails the whole migration. */
    instar_schema_desc next = {
        .name = "box", FIELDS(size), .version = 2, .migrate = sweep_migration, .user = run};
    assert_false(instar_engine_register_component_schema(run->own.engine, &next).id);
    assert_contains(instar_last_error(run->own.engine), "`migrate` failed");
    DEFINE(run->own.fixture, .name = "box", FIELDS(size), .version = 2);
    REFUSES(instar_schema_last_migration(ENGINE, TYPE_OF(box)));
}

static void value_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_uuid id = {{1}};
    char text[INSTAR_UUID_TEXT_SIZE];
    instar_string string;
    SURVIVES(instar_uuid_format(id, POINTER(text)));
    ANSWERS(instar_uuid_parse(POINTER(text), sizeof text - 1, POINTER(&id)));
    ANSWERS(instar_uuid_equal(id, id) && !instar_uuid_is_none(id));
    REFUSES(instar_string_make(ENGINE, POINTER("word"), 4, POINTER(&string)));
    ANSWERS(*instar_string_text(ENGINE, string));
    ANSWERS(!*instar_string_text(run->own.engine, (instar_string){UINT32_MAX}));
    SURVIVES(instar_value_text(POINTER("word"), 4));
    SURVIVES(instar_kind_name((instar_kind)1000));
    ANSWERS(instar_value_string(POINTER("word")).as.text.length);
    ANSWERS(instar_value_bool(true).kind && instar_value_integer(1).kind &&
            instar_value_unsigned(1).kind && instar_value_number(1).kind &&
            instar_value_vec2(1, 2).kind && instar_value_vec3(1, 2, 3).kind &&
            instar_value_vec4(1, 2, 3, 4).kind && instar_value_quat(0, 0, 0, 1).kind &&
            instar_value_color(1, 1, 1, 1).kind && instar_value_uuid(id).kind &&
            instar_value_object(run->own.object).kind &&
            instar_value_component(run->own.component).kind &&
            instar_value_sequence((instar_sequence){0}).kind);
}

static void table_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    const instar_value one = instar_value_number(1);
    instar_value table;
    instar_value value;
    instar_table_entry entry;
    instar_any stored;
    REFUSES(instar_table_make(ENGINE, POINTER((&(instar_table_entry){one, OBJECT_IN_TABLE})), 1,
                              POINTER(&table)));
    REFUSES(instar_table_make_list(ENGINE, POINTER((instar_value[]){OBJECT_IN_TABLE}), 1,
                                   POINTER(&table)));
    REFUSES(instar_table_set(ENGINE, POINTER(&table), one, OBJECT_IN_TABLE));
    REFUSES(instar_table_get(ENGINE, table, one, POINTER(&value)));
    REFUSES(instar_table_next(ENGINE, table, POINTER(&(size_t){0}), POINTER(&entry)));
    ANSWERS(instar_value_is_table((instar_value){INSTAR_ANY, {.any = POINTER(table.as.any)}}));
    ANSWERS(instar_table_count((instar_value){INSTAR_ANY, {.any = POINTER(table.as.any)}}));
    REFUSES(instar_any_open(ENGINE, table, POINTER(&value)));
    REFUSES(instar_any_make(ENGINE, OBJECT_IN_TABLE, POINTER(&stored)));
    ANSWERS(instar_any_value(ENGINE, stored).as.any);
    ANSWERS(!instar_any_value(run->own.engine, (instar_any){UINT32_MAX}).as.any);
}

static void sequence_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    const instar_keypoint points[] = {{.time = 0}, {.time = 1, .value = {1}}};
    instar_sequence made = {0};
    instar_keypoint point;
    REFUSES(instar_value_type_register(
        ENGINE, POINTER((&(instar_value_type){.name = POINTER("Pitch"), .kind = INSTAR_F64}))));
    ANSWERS(instar_value_type_find(ENGINE, POINTER("Pitch")));
    REFUSES((made = instar_sequence_make(ENGINE, POINTER("Pitch"), POINTER(points), 2)).id);
#define SEQUENCE ((instar_sequence){sweep_spoils_pointer(run, true) ? UINT32_MAX : made.id})
    REFUSES(instar_sequence_or_default(ENGINE, POINTER("Pitch"), (instar_sequence){0}).id);
    REFUSES(instar_sequence_read(ENGINE, SEQUENCE).type);
    REFUSES(instar_sequence_evaluate(ENGINE, SEQUENCE, 0.5, POINTER(&point)));
    ANSWERS(instar_sequence_count(ENGINE));
}

static void transform_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    instar_transform world;
    instar_drawn drawn[2];
    instar_particles particles;
    REFUSES(instar_transform_world(ENGINE, OBJECT, POINTER(&world)));
    REFUSES(instar_transform_set_world_position(ENGINE, OBJECT, (instar_vec3){1, 0, 0}));
    REFUSES(instar_transform_set_world_rotation(ENGINE, OBJECT, (instar_quat){0, 0, 1, 0}));
    REFUSES(instar_engine_set_interpolation(ENGINE, true));
    REFUSES(instar_transform_drawn(ENGINE, OBJECT, POINTER(&world)));
    REFUSES(instar_transform_drawn_all(
        ENGINE, POINTER((&(instar_drawn_list){.items = POINTER(drawn), .capacity = 2}))));
    REFUSES(instar_transform_teleport(ENGINE, OBJECT));
    REFUSES(instar_particles_read(ENGINE, POINTER(&particles)));
    SURVIVES(instar_particle_count(ENGINE));
}

#define FILTER                                                                                     \
    ((instar_space_filter){.type = TYPE_AS(run->own.type, MAY_BE_NONE),                            \
                           .except = OBJECT_AS(run->own.other, MAY_BE_NONE | MAY_BE_STALE)})
#define FOUND POINTER((&(instar_found){.objects = POINTER(objects), .capacity = 2}))

static void space_calls_refuse_bad_arguments(void **state) {
    sweep *run = *state;
    const instar_vec3 origin = {0, 0, 0};
    const instar_shape shape = {.size = {1, 1}};
    const instar_transform world = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    instar_object objects[2];
    bool overlaps = false;
    REFUSES(instar_space_near(ENGINE, origin, 1, FILTER, FOUND));
    REFUSES(instar_space_nearest(ENGINE, origin, 1, FILTER, POINTER(objects)));
    REFUSES(
        instar_space_overlapping_shape(ENGINE, POINTER(&shape), POINTER(&world), FILTER, FOUND));
    REFUSES(instar_space_overlapping(ENGINE, OBJECT, TYPE_AS(run->own.type, MAY_BE_NONE), FOUND));
    REFUSES(instar_space_overlaps(ENGINE, OBJECT, OTHER, POINTER(&overlaps)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SWEEP_TEST(engine_calls_refuse_bad_arguments),
        SWEEP_TEST(scene_calls_refuse_bad_arguments),
        SWEEP_TEST(object_calls_refuse_bad_arguments),
        SWEEP_TEST(component_calls_refuse_bad_arguments),
        SWEEP_TEST(field_calls_refuse_bad_arguments),
        SWEEP_TEST(edge_calls_refuse_bad_arguments),
        SWEEP_TEST(query_calls_refuse_bad_arguments),
        SWEEP_TEST(schema_calls_refuse_bad_arguments),
        SWEEP_TEST(value_calls_refuse_bad_arguments),
        SWEEP_TEST(table_calls_refuse_bad_arguments),
        SWEEP_TEST(sequence_calls_refuse_bad_arguments),
        SWEEP_TEST(transform_calls_refuse_bad_arguments),
        SWEEP_TEST(space_calls_refuse_bad_arguments),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
