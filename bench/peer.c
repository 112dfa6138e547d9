/* Running a program of bench/peers; report.h declares this. */
#include "report.h"

#include "base/platform.h"

#include <stdlib.h>

bench_outcome bench_run_peer(const char *name, int size, int rounds) {
    char text[PLATFORM_PATH_SIZE];
    (void)snprintf(text, sizeof text, "%s/%s", BENCH_PEERS, name);
    bench_require(setenv("INSTAR_PEER", text, 1) == 0, "naming the peer");
    (void)snprintf(text, sizeof text, "\"$INSTAR_PEER\" %d %d", size, rounds);
    FILE *peer = popen(text, "r"); /* NOLINT(cert-env33-c): the command holds only numbers */
    bench_require(peer && fgets(text, sizeof text, peer) && pclose(peer) == 0, "running Lua 5.4");
    char *rest = NULL;
    double best_seconds = strtod(text, &rest);
    return (bench_outcome){best_seconds, strtod(rest, NULL)};
}
