#ifndef INSTAR_EDIT_PROJECT_H
#define INSTAR_EDIT_PROJECT_H

#include <instar/project.h>

/* instar_project_poll without its pacing, at a time on the scale of platform_clock. */
size_t project_poll_at(instar_project *project, double now);

#endif
