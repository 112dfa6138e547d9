/* Creating, changing, reading and looping over objects of three components, beside EnTT. */
#include "crowd.h"
#include "report.h"

#include "base/hash.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROUNDS = 5,
    LOOP_ROUNDS = 41,
    TEXT_SIZE = 128,
    BYTES_ALLOWED = 144,
};

typedef struct trial {
    bench_report *report;
    size_t count;
    crowd_picks in_order, at_random;
    crowd_picks half, three_tenths; /* chosen apart from each other */
} trial;

/* What a world has been through when the clock starts. */
typedef enum history {
    EMPTY,
    EMPTIED,
    FILLED,
    CHURNED,
} history;

typedef struct contender {
    const trial *setting;
    const crowd_library *library;
    history past;
    bool is_grouped;
    crowd_work *work;
    crowd_picks picks;
    void *crowd;
    double result;
} contender;

/* Seed zero leaves them in order. */
static crowd_picks shuffled(size_t total, size_t taken, uint64_t seed) {
    uint32_t *places = calloc(total, sizeof *places);
    bench_require(places != NULL, "allocating the picks");
    for (size_t i = 0; i < total; i++) {
        size_t other = seed != 0 ? hash_combine(seed, i) % (i + 1) : i;
        places[i] = places[other];
        places[other] = (uint32_t)i;
    }
    return (crowd_picks){places, taken};
}

static void open_crowd(void *user) {
    contender *side = user;
    const crowd_library *library = side->library;
    const trial *setting = side->setting;
    /* Or the allocator would keep the smaller world's pages for the next round, and not the
     * other's. */
    malloc_trim(0);
    side->crowd = library->open(setting->count, side->is_grouped);
    if (side->past != EMPTY) {
        library->create(side->crowd, setting->in_order);
    }
    if (side->past == EMPTIED) {
        library->destroy(side->crowd, setting->in_order);
    }
    if (side->past == CHURNED) {
        library->destroy(side->crowd, setting->half);
        library->create(side->crowd, setting->half);
        library->remove_velocity(side->crowd, setting->three_tenths);
    }
}

static void run_work(void *user) {
    contender *side = user;
    side->result = side->work(side->crowd, side->picks);
}

static void close_crowd(void *user) {
    contender *side = user;
    side->library->close(side->crowd);
}

static void record(const trial *setting, bench_figure figure) {
    char work[TEXT_SIZE];
    (void)snprintf(work, sizeof work, "%s, %zuk", figure.work, setting->count / 1000);
    figure.work = work;
    bench_record(setting->report, figure);
}

/* Each round has new worlds. */
static void compare(const trial *setting, bench_figure figure, history past, crowd_picks picks,
                    crowd_work *ours, crowd_work *theirs) {
    contender both[] = {
        {.setting = setting, .library = &instar_crowd, .past = past, .work = ours, .picks = picks},
        {.setting = setting, .library = &entt_crowd, .past = past, .work = theirs, .picks = picks},
    };
    bench_side sides[] = {
        {.prepare = open_crowd, .run = run_work, .finish = close_crowd, .user = &both[0]},
        {.prepare = open_crowd, .run = run_work, .finish = close_crowd, .user = &both[1]},
    };
    bench_time(sides, 2, ROUNDS);
    bench_require(both[0].result == both[1].result, figure.work);
    figure.unit = "ns";
    figure.cost = sides[0].best * 1e9 / (double)picks.count;
    figure.baseline_cost = sides[1].best * 1e9 / (double)picks.count;
    record(setting, figure);
}

static bench_figure as_fast(const char *work, const char *baseline) {
    return (bench_figure){.work = work, .baseline = baseline, .within_times = 1};
}

static bench_figure twice_as_fast(const char *work, const char *baseline) {
    return (bench_figure){.work = work, .baseline = baseline, .times_faster = 2};
}

static void compare_with_entt(const trial *setting) {
    const crowd_library *ours = &instar_crowd;
    const crowd_library *theirs = &entt_crowd;
    crowd_picks in_order = setting->in_order;
    crowd_picks at_random = setting->at_random;
    compare(setting, as_fast("create with three components", "EnTT"), EMPTY, in_order, ours->create,
            theirs->create);
    compare(setting, as_fast("create, then add three components", "EnTT"), EMPTY, in_order,
            ours->create_then_add, theirs->create_then_add);
    compare(setting, as_fast("create in a world that was emptied", "EnTT"), EMPTIED, in_order,
            ours->create, theirs->create);
    compare(setting, twice_as_fast("create in bulk", "EnTT, one at a time"), EMPTY, in_order,
            ours->create_in_bulk, theirs->create);
    compare(setting, twice_as_fast("create in bulk", "EnTT in bulk"), EMPTY, in_order,
            ours->create_in_bulk, theirs->create_in_bulk);
    compare(setting, as_fast("destroy, oldest first", "EnTT"), FILLED, in_order, ours->destroy,
            theirs->destroy);
    compare(setting, as_fast("destroy at random", "EnTT"), FILLED, at_random, ours->destroy,
            theirs->destroy);
    compare(setting, as_fast("remove and add a component", "EnTT"), FILLED, in_order,
            ours->replace_velocity, theirs->replace_velocity);
    compare(setting, as_fast("get a component at random", "registry.get"), FILLED, at_random,
            ours->get_health, theirs->get_health);
    compare(setting, as_fast("checked set by name", "entt::meta"), FILLED, in_order,
            ours->set_health_by_name, theirs->set_health_by_name);
}

typedef struct arrays {
    bench_position *positions;
    bench_velocity *velocities;
    size_t count;
} arrays;

static arrays make_arrays(size_t count) {
    arrays plain = {malloc(count * sizeof(bench_position)), malloc(count * sizeof(bench_velocity)),
                    count};
    bench_require(plain.positions && plain.velocities, "allocating the arrays");
    for (size_t i = 0; i < count; i++) {
        plain.positions[i].value = plain.velocities[i].value = (instar_vec3){1, 2, 3};
    }
    return plain;
}

static void run_arrays(void *user) {
    const arrays *plain = user;
    crowd_move_rows(plain->positions, plain->velocities, plain->count);
}

static void compare_loops(const trial *setting, const char *work, history past, bool is_grouped,
                          double within_times) {
    contender ours = {.setting = setting,
                      .library = &instar_crowd,
                      .past = past,
                      .is_grouped = is_grouped,
                      .work = instar_crowd.move};
    contender theirs = ours;
    theirs.library = &entt_crowd;
    theirs.work = entt_crowd.move;
    open_crowd(&ours);
    open_crowd(&theirs);
    arrays plain =
        make_arrays(setting->count - (past == CHURNED ? setting->three_tenths.count : 0));
    bench_side sides[] = {{.run = run_work, .user = &ours},
                          {.run = run_arrays, .user = &plain},
                          {.run = run_work, .user = &theirs}};
    bench_time(sides, 3, LOOP_ROUNDS);
    double visited = (double)plain.count;
    bench_require(ours.result == visited && theirs.result == visited, "visiting every match");
    bench_figure figure = {.work = work,
                           .unit = "ns",
                           .cost = sides[0].best * 1e9 / visited,
                           .baseline = "two plain arrays",
                           .baseline_cost = sides[1].best * 1e9 / visited,
                           .within_times = within_times};
    record(setting, figure);
    figure.baseline = is_grouped ? "EnTT's group" : "EnTT's view";
    figure.baseline_cost = sides[2].best * 1e9 / visited;
    figure.within_times = 0;
    record(setting, figure);
    close_crowd(&ours);
    close_crowd(&theirs);
    free(plain.positions);
    free(plain.velocities);
}

typedef struct footprint {
    double allocated; /* with the room that arrays keep for growing */
    double resident;  /* what has been written to, and so takes up the machine's memory */
} footprint;

/* Of the whole process: what the heap has given out, and all that is mapped beside it. */
static footprint measure_footprint(void) {
    malloc_trim(0);
    char line[TEXT_SIZE];
    FILE *status = fopen("/proc/self/statm", "r");
    bench_require(status && fgets(line, sizeof line, status) && fclose(status) == 0,
                  "reading /proc/self/statm");
    double page_bytes = (double)sysconf(_SC_PAGESIZE);
    char *rest = NULL;
    double mapped = strtod(line, &rest) * page_bytes;
    return (footprint){mapped - (double)mallinfo2().fordblks, strtod(rest, NULL) * page_bytes};
}

static footprint footprint_of_each(const trial *setting, const crowd_library *library,
                                   crowd_work *fill) {
    void *crowd = library->open(setting->count, false);
    footprint before = measure_footprint();
    fill(crowd, setting->in_order);
    footprint after = measure_footprint();
    library->close(crowd);
    return (footprint){(after.allocated - before.allocated) / (double)setting->count,
                       (after.resident - before.resident) / (double)setting->count};
}

static void record_memory(const trial *setting, const char *work, double ours, double theirs) {
    bench_figure figure = {.work = work,
                           .unit = "B",
                           .cost = ours,
                           .baseline = "the budget",
                           .baseline_cost = BYTES_ALLOWED,
                           .within_times = 1};
    record(setting, figure);
    figure.baseline = "EnTT, without ids";
    figure.baseline_cost = theirs;
    figure.within_times = 0;
    record(setting, figure);
}

static void compare_memory(const trial *setting) {
    footprint ours = footprint_of_each(setting, &instar_crowd, instar_crowd.create);
    footprint theirs = footprint_of_each(setting, &entt_crowd, entt_crowd.create);
    record_memory(setting, "memory an object, resident", ours.resident, theirs.resident);
    record_memory(setting, "memory an object, allocated", ours.allocated, theirs.allocated);
    ours = footprint_of_each(setting, &instar_crowd, instar_crowd.create_in_bulk);
    theirs = footprint_of_each(setting, &entt_crowd, entt_crowd.create_in_bulk);
    record_memory(setting, "memory an object made in bulk, allocated", ours.allocated,
                  theirs.allocated);
}

static void run_trial(bench_report *report, size_t count) {
    trial setting = {.report = report,
                     .count = count,
                     .in_order = shuffled(count, count, 0),
                     .at_random = shuffled(count, count, 1),
                     .half = shuffled(count, count / 2, 2),
                     .three_tenths = shuffled(count, count / 10 * 3, 3)};
    compare_with_entt(&setting);
    compare_loops(&setting, "loop over two, fresh", FILLED, false, 1.1);
    compare_loops(&setting, "loop over a group, churned", CHURNED, true, 1.3);
    compare_loops(&setting, "loop without a group, churned", CHURNED, false, 0);
    compare_memory(&setting);
    free((void *)setting.in_order.places);
    free((void *)setting.at_random.places);
    free((void *)setting.half.places);
    free((void *)setting.three_tenths.places);
}

void bench_objects(bench_report *report) {
    run_trial(report, 100000);
    run_trial(report, 1000000);
}
