/* Calls a public function with each of its arguments spoiled in turn, and last with none spoiled:
 *
 *     REFUSES(instar_component_add(ENGINE, OBJECT, TYPE_OF(run->own.spare_type)).id);
 *
 * A pointer is spoiled by NULL. A handle is spoiled by none, by a stale one, by one of each other
 * sort, by garbage, and by that of a twin engine which uses the same slot. A spoiled call must fail
 * and change nothing. The last must succeed, which shows that the argument was the cause.
 *
 * The sweeps are in files named *calls_test.c. coverage_test.c checks that none is missing. */
#ifndef INSTAR_TESTS_SWEEP_H
#define INSTAR_TESTS_SWEEP_H

#include "support/engine_fixture.h"

typedef enum handle_sort {
    SORT_SCENE,
    SORT_OBJECT,
    SORT_COMPONENT,
    SORT_QUERY,
    SORT_SYSTEM,
    SORT_OBSERVER,
    SORT_LISTENER,
    SORT_TIMER,
    SORT_TYPE,
    SORT_EVENT,
    SORT_COUNT,
} handle_sort;

/* `object` is named "one", and has `component` of `type`, a Transform and a Shape. Its child
 * `other` has those too, and `edge`, which points at `object`. */
typedef struct sweep_world {
    engine_fixture *fixture;
    instar_engine *engine;
    instar_scene scene;
    instar_object object, other;
    instar_type type, spare_type, relationship;
    instar_component component, edge;
    instar_event event;
    instar_query query;
    instar_system system;
    instar_observer observer;
    instar_listener listener;
    instar_timer timer;
    instar_snapshot *snapshot;
    uint64_t live[SORT_COUNT], stale[SORT_COUNT];
} sweep_world;

/* What a function accepts besides a live handle. */
enum {
    MAY_BE_NONE = 1 << 0,
    MAY_BE_STALE = 1 << 1,
};

typedef enum sweep_rule {
    SWEEP_REFUSES,  /* a spoiled call is false, and logs why if it has an engine to log to */
    SWEEP_ANSWERS,  /* a spoiled call is false, which need be no error */
    SWEEP_SURVIVES, /* the result does not matter */
} sweep_rule;

typedef struct sweep {
    sweep_world own, twin;
    void *scratch;
    size_t fault_count;

    const char *call;
    sweep_rule rule;
    size_t position, way; /* which argument is spoiled, and how */
    size_t arguments_seen, way_count;
    uint64_t spoiled_id, checksum;
    bool has_no_log, is_done;
} sweep;

/* A test whose `*state` is a fresh sweep, in a scratch folder. */
#define SWEEP_TEST(test) cmocka_unit_test_setup_teardown(test, sweep_set_up, sweep_tear_down)
int sweep_set_up(void **state);
int sweep_tear_down(void **state);

void sweep_begin(sweep *run, sweep_rule rule, const char *call);
void sweep_judge(sweep *run, bool has_succeeded);
bool sweep_spoils_pointer(sweep *run, bool leads_to_log);
uint64_t sweep_id(sweep *run, handle_sort sort, uint64_t good, unsigned allowed);
instar_snapshot *sweep_snapshot(sweep *run, instar_snapshot *good);

/* The macros below need a variable `sweep *run`. */
#define SWEEP(rule, text, outcome)                                                                 \
    for (sweep_begin(run, rule, text); !run->is_done;)                                             \
    sweep_judge(run, outcome)
#define REFUSES(call) SWEEP(SWEEP_REFUSES, #call, (call))
#define ANSWERS(call) SWEEP(SWEEP_ANSWERS, #call, (call))
#define SURVIVES(call) SWEEP(SWEEP_SURVIVES, #call, ((void)(call), true))

#define POINTER(good) (sweep_spoils_pointer(run, true) ? NULL : (good))
#define FUNCTION(good) (sweep_spoils_pointer(run, true) ? 0 : (good))
/* For what a function finds its engine by. */
#define OWNER(good) (sweep_spoils_pointer(run, false) ? NULL : (good))
#define ENGINE OWNER(run->own.engine)
#define SNAPSHOT sweep_snapshot(run, run->own.snapshot)

#define SCENE_OR(allowed) ((instar_scene){sweep_id(run, SORT_SCENE, run->own.scene.id, allowed)})
#define OBJECT_AS(good, allowed) ((instar_object){sweep_id(run, SORT_OBJECT, (good).id, allowed)})
#define TYPE_AS(good, allowed)                                                                     \
    ((instar_type){(uint32_t)sweep_id(run, SORT_TYPE, (good).id, allowed)})
#define SCENE_OF(good) ((instar_scene){sweep_id(run, SORT_SCENE, (good).id, 0)})
#define OBJECT_OF(good) OBJECT_AS(good, 0)
#define TYPE_OF(good) TYPE_AS(good, 0)
#define COMPONENT_OF(good) ((instar_component){sweep_id(run, SORT_COMPONENT, (good).id, 0)})
#define EVENT_OF(good) ((instar_event){(uint32_t)sweep_id(run, SORT_EVENT, (good).id, 0)})

#define SCENE SCENE_OF(run->own.scene)
#define OBJECT OBJECT_OF(run->own.object)
#define OTHER OBJECT_OF(run->own.other)
#define TYPE TYPE_OF(run->own.type)
#define RELATIONSHIP TYPE_OF(run->own.relationship)
#define COMPONENT COMPONENT_OF(run->own.component)
#define EDGE COMPONENT_OF(run->own.edge)
#define EVENT EVENT_OF(run->own.event)
#define QUERY ((instar_query){sweep_id(run, SORT_QUERY, run->own.query.id, 0)})
#define SYSTEM ((instar_system){sweep_id(run, SORT_SYSTEM, run->own.system.id, 0)})
#define OBSERVER ((instar_observer){sweep_id(run, SORT_OBSERVER, run->own.observer.id, 0)})
#define LISTENER ((instar_listener){sweep_id(run, SORT_LISTENER, run->own.listener.id, 0)})
#define TIMER ((instar_timer){sweep_id(run, SORT_TIMER, run->own.timer.id, 0)})

/* Callbacks that do nothing. */
void ignore_component(instar_engine *engine, instar_component component, void *user);
void ignore_message(instar_engine *engine, const instar_message *message, void *user);
void ignore_time(instar_engine *engine, double seconds, void *user);
const char *ignore_call(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user);

/* A file with one object, as a scene or a prefab. */
extern const char sweep_scene_text[];

#endif
