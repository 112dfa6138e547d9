/* A bare VM, with no engine, for testing the language and the library. */
#ifndef INSTAR_TESTS_VM_FIXTURE_H
#define INSTAR_TESTS_VM_FIXTURE_H

#include "base/text_buffer.h"
#include "script/vm.h"

typedef struct vm_fixture {
    script_vm *vm;
    instar_allocator allocator;
    uint64_t random_state;
    text_buffer printed; /* each line ends in a newline */
    text_buffer error;   /* of the last run, with its traceback */
} vm_fixture;

/* Takes the allocator, if there is one, and the settings from `desc`. The fixture must not move.
 * Close it even if this fails. */
bool vm_fixture_open(vm_fixture *fixture, vm_desc desc);
void vm_fixture_close(vm_fixture *fixture);

/* Runs a script with its own globals and a full budget. It also gets what vm_harness.lua adds. */
bool vm_fixture_run(vm_fixture *fixture, const char *name, const char *source);

/* Runs a file, given from the root of the repository, in a fresh VM with the JIT on and in another
 * with it off. Fails the test on an error, or if the two print different text. */
void vm_assert_file_passes(const char *path);

/* The same, and a third time with every loop compiled on its first turn. */
void vm_assert_file_passes_eagerly(const char *path);

/* Runs a Lua file as an internal module would run, outside the sandbox. Fails the test on an error.
 * Its argument is the text of each internal module, by path. */
void vm_assert_internal_file_passes(const char *path);

#endif
