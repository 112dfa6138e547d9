/* Translating typed Luau: beside LuaJIT's own parser, and at two sizes to show how it grows. */
#include "report.h"

#include "base/array.h"
#include "luau/translate.h"

#include <lauxlib.h>

enum {
    SMALL_SECTIONS = 500,
    LARGE_SECTIONS = 5000,
    ROUNDS = 9,
    PROMISED_LINES_PER_SECOND = 500000,
};

static const instar_allocator system_allocator = {0};

/* No line is blank, and each section has names of its own. */
static void append_section(text_buffer *source, int number) {
    text_append_format(
        source,
        "export type Unit%d = { name: string, health: number, path: { vector }? }\n"
        "-- Moves each unit along its path, and says how the healthiest is doing.\n"
        "function Game.advance%d<T>(units: { Unit%d }, dt: number, extra: T?): (string, T?)\n"
        "    local best%d: Unit%d? = nil\n"
        "    for index, unit in units do\n"
        "        if unit.health <= 0 or not unit.path then continue end\n"
        "        const speed = if unit.health > 50 then 4.5 else math.max(1, unit.health // 10)\n"
        "        unit.path[#unit.path] += vector.create(speed * dt, 0, (index :: number) ^ 2)\n"
        "        best%d = if best%d and best%d.health > unit.health then best%d else unit\n"
        "    end\n"
        "    return `{best%d.name} has {best%d.health} of 1_000` .. \" points\\n\", extra\n"
        "end\n",
        number, number, number, number, number, number, number, number, number, number, number);
}

typedef struct workload {
    text_buffer source, lua;
    size_t lines;
    lua_State *parser;
} workload;

static workload make_workload(int sections) {
    workload work = {.source = {.allocator = &system_allocator},
                     .lua = {.allocator = &system_allocator}};
    for (int number = 0; number < sections; number++) {
        append_section(&work.source, number);
    }
    bench_require(!work.source.failed, "writing the script");
    for (size_t i = 0; i < work.source.length; i++) {
        work.lines += work.source.data[i] == '\n';
    }
    return work;
}

static void drop_output(void *user) {
    text_buffer_free(&((workload *)user)->lua);
}

static void translate(void *user) {
    workload *work = user;
    luau_problem problem;
    bool translated = luau_translate(&system_allocator, work->source.data, work->source.length,
                                     &work->lua, &problem);
    bench_require(translated, problem.message);
}

static void open_parser(void *user) {
    workload *work = user;
    work->parser = luaL_newstate();
    bench_require(work->parser != NULL, "starting LuaJIT");
}

static void parse_output(void *user) {
    const workload *work = user;
    int status = luaL_loadbuffer(work->parser, work->lua.data, work->lua.length, "=output");
    bench_require(status == LUA_OK, "loading the output");
}

static void close_parser(void *user) {
    lua_close(((workload *)user)->parser);
}

static double nanoseconds_a_line(const bench_side *side) {
    return side->best * 1e9 / (double)((const workload *)side->user)->lines;
}

void bench_translate(bench_report *report) {
    workload small = make_workload(SMALL_SECTIONS);
    workload large = make_workload(LARGE_SECTIONS);
    bench_side sides[] = {
        {.prepare = drop_output, .run = translate, .user = &small},
        {.prepare = drop_output, .run = translate, .user = &large},
        {.prepare = open_parser, .run = parse_output, .finish = close_parser, .user = &large},
    };
    bench_time(sides, COUNT_OF(sides), ROUNDS);

    bench_figure figure = {.work = "translate a line of 60,000", .unit = "ns"};
    figure.cost = nanoseconds_a_line(&sides[1]);
    figure.baseline = "LuaJIT parsing the output";
    figure.baseline_cost = nanoseconds_a_line(&sides[2]);
    bench_record(report, figure);

    figure.baseline = "500,000 lines a second";
    figure.baseline_cost = 1e9 / PROMISED_LINES_PER_SECOND;
    figure.within_times = 1;
    bench_record(report, figure);

    figure.baseline = "a line of 6,000";
    figure.baseline_cost = nanoseconds_a_line(&sides[0]);
    figure.within_times = 1.5;
    bench_record(report, figure);

    text_buffer_free(&small.source);
    text_buffer_free(&large.source);
    drop_output(&small);
    drop_output(&large);
}
