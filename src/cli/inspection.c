#include "cli/inspection.h"

#if INSTAR_WITH_INSPECTOR

#include "base/platform.h"

#include <instar/inspector.h>

#include <stdlib.h>

/* One file for each port that is asked for, in the user's cache. NULL if there is no such place. */
static const char *restart_file(uint16_t port, char path[PLATFORM_PATH_SIZE]) {
    const char *cache = getenv("XDG_CACHE_HOME");
    bool has_cache = cache && cache[0] == '/';
    const char *base = has_cache ? cache : getenv("HOME");
    if (!base || strlen(base) > PLATFORM_PATH_SIZE / 2) {
        return NULL;
    }
    (void)snprintf(path, PLATFORM_PATH_SIZE, "%s%s/instar", base, has_cache ? "" : "/.cache");
    if (!platform_make_folders(path, NULL)) {
        return NULL;
    }
    size_t length = strlen(path);
    (void)snprintf(path + length, PLATFORM_PATH_SIZE - length, "/inspector-%u", port);
    return path;
}

bool inspection_start(inspection *started, const game *opened, const arguments *given,
                      uint32_t flags) {
    *started = (inspection){0};
    if (!given->inspect.is_given) {
        return true;
    }
    if (given->inspect.value > UINT16_MAX) {
        console_log(opened->output, INSTAR_LOG_ERROR, "--inspect takes a port from 0 to %u",
                    UINT16_MAX);
        return false;
    }
    char path[PLATFORM_PATH_SIZE];
    uint16_t port = (uint16_t)given->inspect.value;
    instar_inspector_desc desc = {.port = port,
                                  .editor = opened->editor,
                                  .project = opened->project,
                                  .read_only = (flags & INSPECTION_READ_ONLY) != 0,
                                  .restart_file = restart_file(port, path)};
    started->inspector = instar_inspector_start(opened->engine, &desc);
    if (!started->inspector) {
        return false;
    }
    const char *link = instar_inspector_link(started->inspector);
    if (flags & INSPECTION_LINK_IN_LOG) {
        console_log(opened->output, INSTAR_LOG_INFO, "inspector: %s", link);
    } else {
        console_print(opened->output, "inspector: %s", link);
    }
    return true;
}

bool inspection_poll(const inspection *started, const game *opened) {
    if (!started->inspector) {
        instar_project_poll(opened->project);
    }
    return instar_inspector_poll(started->inspector);
}

void inspection_stop(inspection *started) {
    instar_inspector_stop(started->inspector);
    started->inspector = NULL;
}

#else

bool inspection_start(inspection *started, const game *opened, const arguments *given,
                      uint32_t flags) {
    (void)flags;
    *started = (inspection){0};
    if (given->inspect.is_given) {
        console_log(opened->output, INSTAR_LOG_ERROR,
                    "this build has no inspector: it was made with INSTAR_INSPECTOR off");
    }
    return !given->inspect.is_given;
}

bool inspection_poll(const inspection *started, const game *opened) {
    (void)started;
    instar_project_poll(opened->project);
    return true;
}

void inspection_stop(inspection *started) {
    (void)started;
}

#endif
