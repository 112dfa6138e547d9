/* Usage: instar_bench [--json FILE] [NAME...]
 * Runs the benchmarks whose names contain one of the NAMEs, or else all but those that take many
 * minutes, whose names start with "long_". */
#include "report.h"

#include <stdio.h>
#include <string.h>

typedef struct benchmark {
    const char *name;
    void (*run)(bench_report *report);
} benchmark;

#define LIST_BENCHMARK(name) {#name, bench_##name},
static const benchmark benchmarks[] = {BENCHMARKS(LIST_BENCHMARK){NULL, NULL}};

static bool is_chosen(const benchmark *candidate, char *const *filters) {
    for (char *const *filter = filters; *filter; filter++) {
        if (strstr(candidate->name, *filter)) {
            return true;
        }
    }
    return *filters == NULL && strncmp(candidate->name, "long_", strlen("long_")) != 0;
}

static const benchmark *next_chosen(const benchmark *from, char *const *filters) {
    while (from->name && !is_chosen(from, filters)) {
        from++;
    }
    return from->name ? from : NULL;
}

int main(int argument_count, char **arguments) {
    bool has_json = argument_count > 2 && strcmp(arguments[1], "--json") == 0;
    char *const *filters = arguments + (has_json ? 3 : 1);
    const benchmark *chosen = next_chosen(benchmarks, filters);
    if (!chosen) {
        (void)fprintf(stderr, "usage: instar_bench [--json FILE] [NAME...]\nThe names are:\n");
        for (const benchmark *each = benchmarks; each->name; each++) {
            (void)fprintf(stderr, "  %s\n", each->name);
        }
        return 2;
    }
    bench_report *report = bench_report_open();
    for (; chosen; chosen = next_chosen(chosen + 1, filters)) {
        bench_report_begin_group(report, chosen->name);
        chosen->run(report);
    }
    bench_report_close(report, has_json ? arguments[2] : NULL);
    return 0;
}
