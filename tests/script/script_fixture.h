/* An engine that runs scripts, with the JIT on or off.
 *
 * Tests that need no C are cases in a file under tests/script/cases, which cases_test.c finds:
 *
 *     test("a name that states the behaviour", function()
 *         ...
 *     end)
 *
 * Each runs in a fresh engine, once with the JIT and once without. See prelude.luau for the
 * helpers that these, and the scripts given to fixture_exec, can call. */
#ifndef INSTAR_TESTS_SCRIPT_FIXTURE_H
#define INSTAR_TESTS_SCRIPT_FIXTURE_H

#include "support/engine_fixture.h"

/* Lists a test twice. Its `*state` is a fresh engine_fixture whose VM has started. */
#define SCRIPT_TEST(test)                                                                          \
    {#test, test, fixture_set_up_compiled, fixture_tear_down, NULL}, {                             \
#test " (no JIT)", test, fixture_set_up_interpreted, fixture_tear_down, NULL               \
    }
int fixture_set_up_compiled(void **state);
int fixture_set_up_interpreted(void **state);

/* For a test that needs other settings or a second engine. End it with fixture_destroy. */
engine_fixture *fixture_create_scripted(instar_script_desc desc);
bool fixture_has_jit(const engine_fixture *fixture);

bool fixture_try_script(engine_fixture *fixture, const char *name, const char *source);

/* Each of these fails the test, with the engine's message, if the engine refuses. */
void fixture_load_script(engine_fixture *fixture, const char *name, const char *source);
void fixture_exec(engine_fixture *fixture, const char *source);
void fixture_step(engine_fixture *fixture, int frames);
instar_type fixture_type(engine_fixture *fixture, const char *name);

/* Runs each case of a file, given from the root of the repository, as a cmocka test of its own.
 * `prepare`, if given, sees each engine first. Returns how many failed. */
int fixture_run_cases(const char *path, void (*prepare)(engine_fixture *fixture));

#endif
