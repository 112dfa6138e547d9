/* Comes before EnTT's headers. Clang's analyser misreads how they hash the name of a type, so it is
 * shown the form that numbers types instead. */
#ifndef INSTAR_BENCH_ENTT_OPTIONS_H
#define INSTAR_BENCH_ENTT_OPTIONS_H

#ifdef __clang_analyzer__
#define ENTT_STANDARD_CPP
#endif

#endif
