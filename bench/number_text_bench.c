/* Doubles to text and back, beside the C library. */
#include "report.h"

#include "base/hash.h"
#include "base/number_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 100000,
    ROUNDS = 7,
};

typedef struct samples {
    double numbers[COUNT];
    char texts[COUNT][NUMBER_TEXT_SIZE];
} samples;

static void print_with_snprintf(void *user) {
    samples *data = user;
    for (size_t i = 0; i < COUNT; i++) {
        (void)snprintf(data->texts[i], NUMBER_TEXT_SIZE, "%.17g", data->numbers[i]);
    }
}

static void print_shortest(void *user) {
    samples *data = user;
    for (size_t i = 0; i < COUNT; i++) {
        number_format_double(data->numbers[i], data->texts[i]);
    }
}

static void read_with_strtod(void *user) {
    const samples *data = user;
    for (size_t i = 0; i < COUNT; i++) {
        bench_require(strtod(data->texts[i], NULL) == data->numbers[i], "strtod");
    }
}

static void read_exactly(void *user) {
    const samples *data = user;
    for (size_t i = 0; i < COUNT; i++) {
        double number = 0;
        number_parse_double(data->texts[i], strlen(data->texts[i]), &number);
        bench_require(number == data->numbers[i], "reading a number back");
    }
}

static void record(bench_report *report, const char *work, const bench_side *own,
                   const char *baseline, const bench_side *peer) {
    bench_record(report, (bench_figure){.work = work,
                                        .unit = "ns",
                                        .cost = own->best * 1e9 / COUNT,
                                        .baseline = baseline,
                                        .baseline_cost = peer->best * 1e9 / COUNT});
}

void bench_number_text(bench_report *report) {
    samples *data = malloc(sizeof *data);
    bench_require(data != NULL, "allocating the samples");
    for (size_t i = 0; i < COUNT; i++) {
        data->numbers[i] = (double)hash_mix(i) / (double)UINT64_MAX * 1000;
    }
    bench_side sides[] = {
        {.run = print_with_snprintf, .user = data},
        {.run = print_shortest, .user = data},
        {.run = read_with_strtod, .user = data},
        {.run = read_exactly, .user = data},
    };
    bench_time(sides, 4, ROUNDS);
    record(report, "print a double, shortest", &sides[1], "snprintf, 17 digits", &sides[0]);
    record(report, "read a double", &sides[3], "strtod", &sides[2]);
    free(data);
}
