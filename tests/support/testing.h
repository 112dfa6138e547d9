/* cmocka, after the headers that it needs. */
#ifndef INSTAR_TESTS_TESTING_H
#define INSTAR_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_text = (text);                                                           \
        if (!strstr(whole_text, (part))) {                                                         \
            fail_msg("expected \"%s\" in \"%s\"", (part), whole_text);                             \
        }                                                                                          \
    } while (0)

#endif
