/* A script calling a host function, beside the same loop calling a C function on Lua 5.4. */
#include "report.h"

#include "base/array.h"
#include "base/platform.h"
#include "peers/host_call.h"

#include <instar/instar.h>

enum {
    ROUNDS = 200,
    SCRIPT_SIZE = 1024,
};

static const char *scale(instar_engine *engine, const instar_value *arguments,
                         instar_value *results, void *user) {
    (void)engine, (void)user;
    results[0].as.number = arguments[0].as.number * arguments[1].as.number;
    return NULL;
}

static void step(void *engine) {
    bench_require(instar_engine_step(engine), "stepping");
}

static bench_outcome run_instar(uint32_t flags, bool no_jit, const text_buffer *source) {
    const instar_field_desc fields[] = {
        {.name = "value", .kind = INSTAR_F64},
        {.name = "factor", .kind = INSTAR_F64, .max = instar_value_number(1)},
    };
    const instar_function_desc desc = {.name = "scale",
                                       .arguments = fields,
                                       .argument_count = COUNT_OF(fields),
                                       .results = fields,
                                       .result_count = 1,
                                       .flags = flags,
                                       .call = scale};
    instar_engine *engine = instar_engine_create(NULL);
    bench_require(instar_script_configure(engine, &(instar_script_desc){.no_jit = no_jit}) &&
                      instar_function_register(engine, &desc) &&
                      instar_script_load(engine, "caller", source->data, source->length),
                  "loading the script");
    instar_component caller = instar_component_add(
        engine, instar_object_create(engine, instar_scene_create(engine, "main"), NULL),
        instar_engine_component_type(engine, "caller"));
    bench_side side = {.run = step, .user = engine};
    bench_time(&side, 1, ROUNDS);
    instar_value sum;
    bench_require(instar_component_get(engine, caller, "sum", &sum), "reading the result");
    instar_engine_destroy(engine);
    return (bench_outcome){side.best, sum.as.number};
}

void bench_host_call(bench_report *report) {
    static const struct {
        const char *work;
        uint32_t flags;
        bool no_jit;
        double times_faster;
    } cases[] = {
        {"leaf host function", INSTAR_FUNCTION_LEAF, false, 5},
        {"host function that may re-enter", 0, false, 0},
        {"leaf host function, no JIT", INSTAR_FUNCTION_LEAF, true, 0},
    };
    text_buffer loop = {.allocator = &(instar_allocator){0}};
    text_buffer source = {.allocator = loop.allocator};
    bench_require(platform_read_file(HOST_CALL_SCRIPT, SCRIPT_SIZE, &loop, NULL),
                  "reading the script");
    text_append_format(&source,
                       "local loop = (function() %s end)()\n"
                       "local Caller = Component.define('caller', { sum = 0 })\n"
                       "function Caller:Update() self.sum = loop(%d) end",
                       loop.data, HOST_CALL_COUNT);
    bench_outcome peer = bench_run_peer("host_call", HOST_CALL_COUNT, ROUNDS);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bench_outcome ours = run_instar(cases[i].flags, cases[i].no_jit, &source);
        bench_require(ours.sum == peer.sum, "getting the same result as Lua 5.4");
        bench_record(report, (bench_figure){
                                 .work = cases[i].work,
                                 .unit = "ns",
                                 .cost = ours.best_seconds * 1e9 / HOST_CALL_COUNT,
                                 .baseline = "Lua 5.4, C function",
                                 .baseline_cost = peer.best_seconds * 1e9 / HOST_CALL_COUNT,
                                 .times_faster = cases[i].times_faster,
                             });
    }
    text_buffer_free(&source);
    text_buffer_free(&loop);
}
