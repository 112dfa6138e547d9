/* Reads instar.json. */
#ifndef INSTAR_EDIT_SETTINGS_H
#define INSTAR_EDIT_SETTINGS_H

#include "base/platform.h"
#include "sim/input_names.h"

#include <instar/net.h>
#include <instar/project.h>

#define SETTINGS_FILE "instar.json"

enum {
    MAX_SETTINGS_BYTES = 1 << 20,
};

/* The reader changes only what the file sets. */
typedef struct project_settings {
    instar_engine_desc engine;
    instar_script_desc script;
    char scene[PLATFORM_PATH_SIZE]; /* relative to the project */
    input_names input;
    instar_server_desc server;
} project_settings;

/* After a failure `problem` holds a line for each problem, or has failed for lack of memory. */
bool settings_read(const char *folder, project_settings *settings, text_buffer *problem);
bool settings_read_text(const char *path, const text_buffer *text, project_settings *settings,
                        text_buffer *problem);

bool settings_define_input(instar_engine *engine, const project_settings *settings);

#endif
