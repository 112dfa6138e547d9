#include "hardening/sweep.h"

#include "core/handle.h"
#include "support/scratch_folder.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_WAYS = 24,
    FAR_INDEX = 3000, /* past every slot, type and event that is in use */
};

const char sweep_scene_text[] =
    "{\"format\": \"instar-scene\", \"version\": 1, \"objects\": [{\"name\": \"crate\", "
    "\"id\": \"5b1f0c1e-7a52-4c0e-9d57-0c6f2b1a9e01\", \"components\": {\"unit\": {}}}]}";

void ignore_component(instar_engine *engine, instar_component component, void *user) {
    (void)engine, (void)component, (void)user;
}

void ignore_message(instar_engine *engine, const instar_message *message, void *user) {
    (void)engine, (void)message, (void)user;
}

void ignore_time(instar_engine *engine, double seconds, void *user) {
    (void)engine, (void)seconds, (void)user;
}

const char *ignore_call(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user) {
    (void)engine, (void)arguments, (void)results, (void)user;
    return NULL;
}

static void define_types(sweep_world *world) {
    world->type =
        DEFINE(world->fixture, .name = "unit",
               FIELDS({.name = "hp", .kind = INSTAR_I32}, {.name = "friend", .kind = INSTAR_OBJECT},
                      {.name = "part", .kind = INSTAR_COMPONENT},
                      {.name = "path", .kind = INSTAR_OBJECT, .count = 2},
                      {.name = "bag", .kind = INSTAR_ANY}),
               REQUIRES(INSTAR_TRANSFORM, INSTAR_SHAPE));
    world->spare_type = DEFINE(world->fixture, .name = "spare");
    world->relationship =
        DEFINE(world->fixture, .name = "likes", .flags = INSTAR_SCHEMA_RELATIONSHIP);
    world->event = instar_event_register(
        world->engine,
        &(instar_event_desc){.name = "hit", FIELDS({.name = "by", .kind = INSTAR_OBJECT})});
    assert_true(instar_method_register(
        world->engine,
        &(instar_method_desc){.type = world->type, .name = "Ring", .run = ignore_component}));
}

static void make_one_of_each(sweep_world *world, uint64_t ids[SORT_COUNT]) {
    instar_engine *engine = world->engine;
    world->scene = world->fixture->scene;
    world->component = fixture_spawn(world->fixture, "one", world->type);
    world->object = instar_component_object(engine, world->component);
    world->query =
        instar_query_create(engine, &(instar_query_desc){.terms = {{.type = world->relationship}}});
    world->system =
        instar_system_add(engine, &(instar_system_desc){.name = "idle", .run = ignore_time});
    world->observer = instar_observer_add(
        engine,
        &(instar_observer_desc){.name = "idle", .type = world->type, .added = ignore_component});
    world->listener = instar_listener_add(
        engine,
        &(instar_listener_desc){.name = "idle", .event = world->event, .run = ignore_message});
    world->timer = instar_timer_after(engine, world->component, 100, "Ring");
    const uint64_t made[SORT_COUNT] = {world->scene.id,    world->object.id, world->component.id,
                                       world->query.id,    world->system.id, world->observer.id,
                                       world->listener.id, world->timer.id,  world->type.id,
                                       world->event.id};
    for (size_t i = 0; i < SORT_COUNT; i++) {
        assert_true(made[i]);
        ids[i] = made[i];
    }
}

/* The live handles reuse the slots of the stale ones. Types and events never go stale. */
static void build_world(sweep_world *world) {
    world->fixture = fixture_create((instar_engine_desc){0});
    instar_engine *engine = world->engine = world->fixture->engine;
    define_types(world);
    make_one_of_each(world, world->stale);
    assert_true(instar_query_destroy(engine, world->query) &&
                instar_system_remove(engine, world->system) &&
                instar_observer_remove(engine, world->observer) &&
                instar_listener_remove(engine, world->listener) &&
                instar_scene_destroy(engine, world->scene));
    world->stale[SORT_TYPE] = world->stale[SORT_EVENT] = 0;
    world->fixture->scene = instar_scene_create(engine, "main");
    make_one_of_each(world, world->live);
    world->other =
        instar_component_object(engine, fixture_spawn(world->fixture, "other", world->type));
    world->edge = instar_edge_add(engine, world->other, world->relationship, world->object);
    assert_true(instar_object_set_parent(engine, world->other, world->object));
    world->snapshot = instar_snapshot_take(engine);
    assert_true(world->edge.id && world->snapshot);
}

int sweep_set_up(void **state) {
    sweep *run = calloc(1, sizeof *run);
    *state = run;
    assert_non_null(run);
    build_world(&run->own);
    build_world(&run->twin);
    return scratch_folder_enter(&run->scratch);
}

int sweep_tear_down(void **state) {
    sweep *run = *state;
    fixture_destroy(run->own.fixture);
    fixture_destroy(run->twin.fixture);
    bool has_passed = scratch_folder_leave(&run->scratch) == 0 && run->fault_count == 0;
    free(run);
    return has_passed ? 0 : -1;
}

static void begin_call(sweep *run) {
    run->arguments_seen = run->way_count = 0;
    run->spoiled_id = 0;
    run->has_no_log = false;
    run->checksum = instar_engine_checksum(run->own.engine);
    fixture_clear_log(run->own.fixture);
}

void sweep_begin(sweep *run, sweep_rule rule, const char *call) {
    run->call = call;
    run->rule = rule;
    run->position = run->way = 0;
    run->is_done = false;
    begin_call(run);
}

/* NULL if the call did as it should. */
static const char *find_fault(const sweep *run, bool has_succeeded) {
    if (run->way_count == 0) {
        return has_succeeded ? NULL : "it failed with nothing spoiled";
    }
    if (instar_engine_checksum(run->own.engine) != run->checksum) {
        return "it changed the world";
    }
    if (has_succeeded && run->rule != SWEEP_SURVIVES) {
        return "it succeeded";
    }
    bool owes_error = run->rule == SWEEP_REFUSES && !run->has_no_log;
    return owes_error && run->own.fixture->logged[INSTAR_LOG_ERROR] == 0 ? "it gave no error"
                                                                         : NULL;
}

void sweep_judge(sweep *run, bool has_succeeded) {
    const char *fault = find_fault(run, has_succeeded);
    if (fault) {
        print_error("%s\n    %s (argument %zu, way %zu, id %" PRIx64 ") %s\n", run->call, fault,
                    run->position, run->way, run->spoiled_id, run->own.fixture->log);
        run->fault_count++;
    }
    run->is_done = fault || run->way_count == 0;
    if (++run->way >= run->way_count) {
        run->position++;
        run->way = 0;
    }
    begin_call(run);
}

/* Arguments are counted in the order that the compiler evaluates them, which is the same each time
 * round. */
static bool is_due(sweep *run, size_t way_count) {
    if (run->arguments_seen++ != run->position) {
        return false;
    }
    run->way_count = way_count;
    return true;
}

bool sweep_spoils_pointer(sweep *run, bool leads_to_log) {
    bool is_spoiled = is_due(run, 1);
    run->has_no_log |= is_spoiled && !leads_to_log;
    return is_spoiled;
}

instar_snapshot *sweep_snapshot(sweep *run, instar_snapshot *good) {
    if (!is_due(run, 2)) {
        return good;
    }
    return run->way == 0 ? NULL : run->twin.snapshot;
}

static size_t list_bad_ids(const sweep *run, handle_sort sort, uint64_t good, uint64_t *ids) {
    bool is_narrow = sort >= SORT_TYPE;
    size_t count = 0;
    ids[count++] = 1;
    ids[count++] = is_narrow ? UINT32_MAX : UINT64_MAX;
    ids[count++] = good + FAR_INDEX;
    if (!is_narrow) {
        ids[count++] = good | UINT32_MAX;
        ids[count++] = good + handle_make(0, FAR_INDEX);
        ids[count++] = handle_make(handle_index(good), stamp_retag(handle_stamp(good), TAG_ABSENT));
    }
    /* A timer's id is state, so it is the same in the twin. */
    if (sort != SORT_TIMER) {
        ids[count++] = run->twin.live[sort];
    }
    for (handle_sort other = 0; other < SORT_COUNT; other++) {
        if (other != sort && (other >= SORT_TYPE) == is_narrow) {
            ids[count++] = run->own.live[other];
        }
    }
    return count;
}

uint64_t sweep_id(sweep *run, handle_sort sort, uint64_t good, unsigned allowed) {
    uint64_t ids[MOST_WAYS];
    size_t count = list_bad_ids(run, sort, good, ids);
    if (!(allowed & MAY_BE_NONE)) {
        ids[count++] = 0;
    }
    if (!(allowed & MAY_BE_STALE) && run->own.stale[sort] != 0) {
        ids[count++] = run->own.stale[sort];
    }
    if (!is_due(run, count)) {
        return good;
    }
    run->spoiled_id = ids[run->way];
    return run->spoiled_id;
}
