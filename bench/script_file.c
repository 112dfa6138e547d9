#include "report.h"

#include "base/platform.h"

#include <instar/script.h>

#include <stdio.h>

enum {
    PATH_SIZE = 4096,
    MOST_BYTES = 1 << 16,
};

#if INSTAR_WITH_SCRIPT
void bench_load_script(instar_engine *engine, const char *name) {
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/bench/%s", SOURCE_ROOT, name);
    text_buffer source = {.allocator = &(instar_allocator){0}};
    bench_require(platform_read_file(path, MOST_BYTES, &source, NULL) &&
                      instar_script_load(engine, name, source.data, source.length),
                  path);
    text_buffer_free(&source);
}
#endif
