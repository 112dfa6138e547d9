/* Host functions for tests. Each is registered twice, as Leaf.NAME and as Plain.NAME:
 *
 *     scale(value, factor = 2)  multiplies; the factor is from 1 to 10, the result at most 1000
 *     sound(volume = 1)         a side effect, counted as a warning in `logged`
 *     fail()                    fails with "no device"
 *     spawn(typeName)           spawns an object with that component
 *     toI8(number), toF32       return what they get, in a result of that kind
 *     bool, i8, vec3, ...       one for each kind, which returns what it gets */
#ifndef INSTAR_TESTS_FUNCTION_FIXTURE_H
#define INSTAR_TESTS_FUNCTION_FIXTURE_H

#include "support/engine_fixture.h"

void fixture_register_functions(engine_fixture *fixture);

#define FIELD_COUNT(...)                                                                           \
    (sizeof((const instar_field_desc[]){__VA_ARGS__}) / sizeof(instar_field_desc))
#define ARGUMENTS(...)                                                                             \
    .arguments = (const instar_field_desc[]){__VA_ARGS__},                                         \
    .argument_count = FIELD_COUNT(__VA_ARGS__)
#define RESULTS(...)                                                                               \
    .results = (const instar_field_desc[]){__VA_ARGS__}, .result_count = FIELD_COUNT(__VA_ARGS__)

#define REGISTER(fixture, ...)                                                                     \
    assert_true(instar_function_register((fixture)->engine, &(instar_function_desc){__VA_ARGS__}))

#endif
