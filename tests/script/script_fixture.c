#include "script/script_fixture.h"

#include "base/platform.h"
#include "script/scripts.h"

/* The choice of case that makes the prelude print each title, after CASE_OPENING. */
#define LIST_CASES 9999
#define CASE_OPENING "case: "

enum {
    LARGEST_FILE = 1 << 20,
    MOST_CASES = 200,
    TITLE_SIZE = 160,
};

typedef struct case_file {
    const char *path;
    text_buffer source;
    void (*prepare)(engine_fixture *fixture);
} case_file;

typedef struct script_case {
    const case_file *file;
    size_t number;
    bool no_jit;
    char title[TITLE_SIZE];
    engine_fixture *fixture;
} script_case;

static void expect_success(const engine_fixture *fixture, bool has_succeeded) {
    if (!has_succeeded) {
        print_error("%s\n", instar_last_error(fixture->engine));
        fail();
    }
}

engine_fixture *fixture_create_scripted(instar_script_desc desc) {
    engine_fixture *fixture = fixture_create((instar_engine_desc){0});
    expect_success(fixture, instar_script_configure(fixture->engine, &desc));
    return fixture;
}

int fixture_set_up_compiled(void **state) {
    *state = fixture_create_scripted((instar_script_desc){0});
    return 0;
}

int fixture_set_up_interpreted(void **state) {
    *state = fixture_create_scripted((instar_script_desc){.no_jit = true});
    return 0;
}

bool fixture_has_jit(const engine_fixture *fixture) {
    return !scripts_of(fixture->engine)->desc.no_jit;
}

bool fixture_try_script(engine_fixture *fixture, const char *name, const char *source) {
    return instar_script_load(fixture->engine, name, source, strlen(source));
}

void fixture_load_script(engine_fixture *fixture, const char *name, const char *source) {
    expect_success(fixture, fixture_try_script(fixture, name, source));
}

void fixture_step(engine_fixture *fixture, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        expect_success(fixture, instar_engine_step(fixture->engine));
    }
}

instar_type fixture_type(engine_fixture *fixture, const char *name) {
    instar_type type = instar_engine_component_type(fixture->engine, name);
    if (!type.id) {
        fail_msg("there is no component \"%s\"", name);
    }
    return type;
}

static text_buffer read_source(const instar_allocator *allocator, const char *path) {
    char full_path[PLATFORM_PATH_SIZE];
    (void)snprintf(full_path, sizeof full_path, "%s/%s", SOURCE_ROOT, path);
    text_buffer source = {.allocator = allocator};
    platform_error error;
    if (!platform_read_file(full_path, LARGEST_FILE, &source, &error)) {
        fail_msg("%s: %s", full_path, error.text);
    }
    return source;
}

/* `chosen_case` counts from one; zero is for a script that has no cases. */
static void exec_with_prelude(engine_fixture *fixture, const char *name, const char *source,
                              size_t chosen_case) {
    instar_allocator allocator = {0};
    text_buffer prelude = read_source(&allocator, "tests/script/prelude.luau");
    text_buffer whole = {.allocator = &allocator};
    text_append_format(&whole, "local function body() %s\nend ", source);
    if (chosen_case > 0) {
        text_append_format(&whole, "local chosenCase = %zu ", chosen_case);
    }
    text_append(&whole, text_buffer_text(&prelude));
    assert_false(whole.failed);
    bool has_succeeded = instar_script_exec(fixture->engine, name, whole.data, whole.length);
    text_buffer_free(&whole);
    text_buffer_free(&prelude);
    expect_success(fixture, has_succeeded);
}

void fixture_exec(engine_fixture *fixture, const char *source) {
    exec_with_prelude(fixture, "test.luau", source, 0);
}

static int set_up_case(void **state) {
    script_case *chosen = *state;
    chosen->fixture = fixture_create_scripted((instar_script_desc){.no_jit = chosen->no_jit});
    if (chosen->file->prepare) {
        chosen->file->prepare(chosen->fixture);
    }
    return 0;
}

static void run_case(void **state) {
    const script_case *chosen = *state;
    const char *name = strrchr(chosen->file->path, '/') + 1;
    exec_with_prelude(chosen->fixture, name, chosen->file->source.data, chosen->number);
}

static int tear_down_case(void **state) {
    fixture_destroy(((script_case *)*state)->fixture);
    return 0;
}

/* Fills in two entries for each case, and returns how many that makes. */
static size_t list_cases(const case_file *file, script_case *cases, struct CMUnitTest *tests) {
    size_t count = 0;
    engine_fixture *lister = fixture_create_scripted((instar_script_desc){.no_jit = true});
    if (file->prepare) {
        file->prepare(lister);
    }
    fixture_clear_log(lister);
    exec_with_prelude(lister, file->path, file->source.data, LIST_CASES);
    const char *place = lister->log;
    for (size_t number = 1; (place = strstr(place, CASE_OPENING)) != NULL; number++) {
        assert_true(number <= MOST_CASES);
        place += strlen(CASE_OPENING);
        for (int no_jit = 0; no_jit <= 1; no_jit++, count++) {
            script_case *entry = &cases[count];
            *entry = (script_case){.file = file, .number = number, .no_jit = no_jit};
            (void)snprintf(entry->title, sizeof entry->title, "%.*s%s", (int)strcspn(place, "\n"),
                           place, no_jit ? " (no JIT)" : "");
            tests[count] =
                (struct CMUnitTest){entry->title, run_case, set_up_case, tear_down_case, entry};
        }
    }
    fixture_destroy(lister);
    return count;
}

int fixture_run_cases(const char *path, void (*prepare)(engine_fixture *fixture)) {
    instar_allocator allocator = {0};
    case_file file = {path, read_source(&allocator, path), prepare};
    script_case cases[2 * MOST_CASES];
    struct CMUnitTest tests[2 * MOST_CASES];
    size_t count = list_cases(&file, cases, tests);
    assert_true(count > 0);
    int failed = _cmocka_run_group_tests(path, tests, count, NULL, NULL);
    text_buffer_free(&file.source);
    return failed;
}
