#include "cli/saving.h"

#include "edit/paths.h"

#include <ctype.h>
#include <instar/object.h>
#include <instar/save.h>
#include <instar/scene_file.h>

static bool names_a_scene(const char *path) {
    static const char ending[] = ".json";
    const char *dot = strrchr(path, '.');
    bool is_equal = dot != NULL;
    for (size_t i = 0; is_equal && i < sizeof ending; i++) {
        is_equal = tolower((unsigned char)dot[i]) == ending[i];
    }
    return is_equal;
}

bool saving_check_path(const char *path, console *output) {
    if (!path) {
        return true;
    }
    char folder[PLATFORM_PATH_SIZE];
    file_status status;
    platform_error error = {.text = "it is a folder"};
    path_folder_of(path, folder);
    if (!platform_file_status(folder, &status, &error) ||
        (platform_file_status(path, &status, NULL) && status.kind == FILE_KIND_FOLDER)) {
        console_log(output, INSTAR_LOG_ERROR, "cannot save to %s: %s", path,
                    error.fault == PLATFORM_FAULT_MISSING ? "its folder does not exist"
                                                          : error.text);
        return false;
    }
    return true;
}

bool saving_write(instar_engine *engine, const char *path, console *output) {
    if (!path) {
        return true;
    }
    bool is_saved = names_a_scene(path)
                        ? instar_scene_save_file(engine, instar_engine_active_scene(engine), path)
                        : instar_game_save_file(engine, path);
    if (is_saved) {
        console_log(output, INSTAR_LOG_INFO, "saved %s", path);
    }
    return is_saved;
}

static bool are_one_file(const char *first_path, const char *second_path) {
    file_status first;
    file_status second;
    if (!platform_file_status(first_path, &first, NULL) ||
        !platform_file_status(second_path, &second, NULL)) {
        return strcmp(first_path, second_path) == 0;
    }
    return first.kind == FILE_KIND_REGULAR && first.device == second.device &&
           first.inode == second.inode;
}

bool saving_check_apart(const char *written, const char *kept, const char *what_is_kept,
                        console *output) {
    if (written && kept && are_one_file(written, kept)) {
        console_log(output, INSTAR_LOG_ERROR,
                    "writing %s would replace %s; give the two different names", written,
                    what_is_kept);
        return false;
    }
    return true;
}
