#include "report.h"

#include "base/platform.h"
#include "json/json_writer.h"

#include <math.h>
#include <stdlib.h>

enum {
    CELL_SIZE = 40,
};

struct bench_report {
    const char *group;
    text_buffer text;
    json_writer json;
    size_t target_count, missed_count;
};

static const instar_allocator c_library = {0};

#define ROW_FORMAT "%-56s %12s  %-28s %12s  %-15s %s\n"

void bench_fail(const char *what) {
    (void)fprintf(stderr, "a benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

bench_report *bench_report_open(void) {
    bench_report *report = calloc(1, sizeof *report);
    bench_require(report != NULL, "allocating the report");
    report->text.allocator = &c_library;
    report->json.text = &report->text;
    json_begin_array(&report->json);
    printf(ROW_FORMAT, "work", "cost", "baseline", "its cost", "ratio", "target");
    return report;
}

void bench_report_begin_group(bench_report *report, const char *name) {
    report->group = name;
    printf("\n%s\n", name);
    (void)fflush(stdout);
}

/* The most that the cost may be, in baselines. Zero if there is no target. */
static double allowed_ratio(const bench_figure *figure) {
    return figure->times_faster > 0 ? 1 / figure->times_faster : figure->within_times;
}

static void print_row(const bench_figure *figure, double ratio, bool is_met) {
    char cost[CELL_SIZE];
    char baseline_cost[CELL_SIZE];
    char comparison[CELL_SIZE];
    char target[CELL_SIZE] = "";
    const char *verdict = is_met ? "met" : "MISSED";
    (void)snprintf(cost, CELL_SIZE, "%.2f %s", figure->cost, figure->unit);
    (void)snprintf(baseline_cost, CELL_SIZE, "%.2f %s", figure->baseline_cost, figure->unit);
    (void)snprintf(comparison, CELL_SIZE, "%.2fx", ratio);
    if (figure->times_faster > 0) {
        (void)snprintf(comparison, CELL_SIZE, "%.1fx faster", 1 / ratio);
        (void)snprintf(target, CELL_SIZE, "%gx faster: %s", figure->times_faster, verdict);
    } else if (figure->within_times > 0) {
        (void)snprintf(target, CELL_SIZE, "within %gx: %s", figure->within_times, verdict);
    }
    printf(ROW_FORMAT, figure->work, cost, figure->baseline, baseline_cost, comparison, target);
    (void)fflush(stdout);
}

static void write_text(json_writer *json, const char *key, const char *text) {
    json_write_key(json, key);
    json_write_string(json, text);
}

static void write_number(json_writer *json, const char *key, double number) {
    json_write_key(json, key);
    json_write_float(json, (float)number);
}

void bench_record(bench_report *report, bench_figure figure) {
    double ratio = figure.cost / figure.baseline_cost;
    bench_require(figure.work && figure.unit && figure.baseline, "naming a figure");
    bench_require(isfinite(ratio) && figure.cost >= 0 && figure.baseline_cost > 0, figure.work);
    bool has_target = allowed_ratio(&figure) > 0;
    bool is_met = ratio <= allowed_ratio(&figure);
    report->target_count += has_target;
    report->missed_count += has_target && !is_met;
    print_row(&figure, ratio, is_met);

    json_writer *json = &report->json;
    json_begin_object(json);
    write_text(json, "benchmark", report->group);
    write_text(json, "work", figure.work);
    write_text(json, "unit", figure.unit);
    write_number(json, "cost", figure.cost);
    write_text(json, "baseline", figure.baseline);
    write_number(json, "baseline_cost", figure.baseline_cost);
    write_number(json, "ratio", ratio);
    if (has_target) {
        write_number(json, "allowed_ratio", allowed_ratio(&figure));
        json_write_key(json, "met");
        json_write_bool(json, is_met);
    }
    json_end_object(json);
}

void bench_report_close(bench_report *report, const char *json_path) {
    printf("\n%zu of %zu targets met\n", report->target_count - report->missed_count,
           report->target_count);
    json_end_array(&report->json);
    text_append(&report->text, "\n");
    bench_require(!report->text.failed, "allocating the report");
    if (json_path) {
        bench_require(
            platform_replace_file(json_path, report->text.data, report->text.length, NULL),
            "writing the JSON");
        printf("The figures are also in %s\n", json_path);
    }
    text_buffer_free(&report->text);
    free(report);
}
