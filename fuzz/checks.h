/* What most targets need. */
#ifndef INSTAR_FUZZ_CHECKS_H
#define INSTAR_FUZZ_CHECKS_H

#include <instar/base.h>

#include <stdlib.h>

static inline void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static inline void ignore_log(void *user, instar_log_level level, const char *message) {
    (void)user;
    (void)level;
    (void)message;
}

#endif
