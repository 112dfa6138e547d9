/* What each fuzz/NAME_fuzz.c defines. It aborts on a finding, and otherwise returns zero. */
#ifndef INSTAR_FUZZ_TARGET_H
#define INSTAR_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
