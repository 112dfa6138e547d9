/* What a benchmark uses to measure and to report. Each bench/NAME_bench.c defines
 * `void bench_NAME(bench_report *report)`; the build finds it, and this header declares it. */
#ifndef INSTAR_BENCH_REPORT_H
#define INSTAR_BENCH_REPORT_H

#include "benchmark_list.h"

#include <instar/base.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_report bench_report;

#define DECLARE_BENCHMARK(name) void bench_##name(bench_report *report);
BENCHMARKS(DECLARE_BENCHMARK)

/* A cost beside that of a baseline from the same run. Set one of the two targets, or neither. */
typedef struct bench_figure {
    const char *work;
    const char *unit; /* of both costs: "ns", "ms", "MB" */
    double cost;
    const char *baseline;
    double baseline_cost;
    double within_times; /* the cost may be this many times the baseline's */
    double times_faster; /* the baseline's must be this many times the cost */
} bench_figure;

/* Prints the figure at once, and keeps it for the JSON. A missed target is shown, not fatal. */
void bench_record(bench_report *report, bench_figure figure);

/* One side of a comparison. Only `run` is timed; the other two may be NULL. */
typedef struct bench_side {
    void (*prepare)(void *user);
    void (*run)(void *user);
    void (*finish)(void *user);
    void *user;
    double best, median; /* the results, in seconds for one run */
} bench_side;

/* Runs the sides in turn, `rounds` times after one to warm up, so that a busy moment on the
 * machine falls on all of them alike. */
void bench_time(bench_side *sides, size_t side_count, size_t rounds);

typedef struct bench_outcome {
    double best_seconds;
    double sum; /* of what was computed, which shows that both sides did the same work */
} bench_outcome;

/* Runs bench/peers/NAME with the two numbers, and reads the two that it prints. */
bench_outcome bench_run_peer(const char *name, int size, int rounds);

/* Loads the script bench/NAME. */
void bench_load_script(instar_engine *engine, const char *name);

/* These end the program: work that failed has no figure. */
_Noreturn void bench_fail(const char *what);
static inline void bench_require(bool condition, const char *what) {
    if (!condition) {
        bench_fail(what);
    }
}

/* For main.c. Closing writes the JSON, unless `json_path` is NULL. */
bench_report *bench_report_open(void);
void bench_report_begin_group(bench_report *report, const char *name);
void bench_report_close(bench_report *report, const char *json_path);

#endif
