/* `instar new`: writes out the project in src/cli/template. */
#include "base/embedded.h"
#include "cli/types.h"
#include "edit/paths.h"

/* Stands in the template for a fresh id, so that no two projects share one. */
#define ID_MARK "@NEW_ID@"

extern const embedded_file project_template[];

/* Hidden files, such as those of a fresh repository, do not count. */
static bool check_empty(const char *folder, console *output) {
    const instar_allocator allocator = {0};
    folder_listing names;
    platform_error error;
    if (!platform_list_folder(&allocator, folder, &names, &error)) {
        if (error.fault != PLATFORM_FAULT_MISSING) {
            console_log(output, INSTAR_LOG_ERROR, "cannot make a project in %s: %s", folder,
                        error.text);
        }
        return error.fault == PLATFORM_FAULT_MISSING;
    }
    bool is_empty = true;
    for (size_t i = 0; is_empty && i < names.count; i++) {
        is_empty = names.items[i][0] == '.';
        if (!is_empty) {
            console_log(output, INSTAR_LOG_ERROR,
                        "%s already exists and holds \"%s\"; name a new or empty folder", folder,
                        names.items[i]);
        }
    }
    folder_listing_free(&allocator, &names);
    return is_empty;
}

static bool append_random_id(text_buffer *text) {
    instar_uuid id;
    if (!platform_random_bytes(id.bytes, sizeof id.bytes)) {
        return false;
    }
    id.bytes[6] = (id.bytes[6] & 0x0F) | 0x40; /* version 4 */
    id.bytes[8] = (id.bytes[8] & 0x3F) | 0x80; /* the standard variant */
    char digits[INSTAR_UUID_TEXT_SIZE];
    instar_uuid_format(id, digits);
    text_append(text, digits);
    return true;
}

static bool fill_in(const char *pattern, text_buffer *text, platform_error *error) {
    for (const char *mark; (mark = strstr(pattern, ID_MARK)) != NULL;) {
        text_append_bytes(text, pattern, (size_t)(mark - pattern));
        if (!append_random_id(text)) {
            *error = (platform_error){.text = "the system gives no random numbers"};
            return false;
        }
        pattern = mark + strlen(ID_MARK);
    }
    text_append(text, pattern);
    if (text->failed) {
        *error = (platform_error){.text = "out of memory"};
    }
    return !text->failed;
}

static bool make_folders_above(const char *path, platform_error *error) {
    char folder[PLATFORM_PATH_SIZE];
    path_folder_of(path, folder);
    return platform_make_folders(folder, error);
}

static bool write_file(const char *folder, const embedded_file *file, console *output) {
    char path[PLATFORM_PATH_SIZE];
    file_status status;
    text_buffer text = {.allocator = &(instar_allocator){0}};
    platform_error error = {.text = "the path is too long"};
    /* A hidden file that is there already, such as .gitignore, is the user's. */
    bool is_written = path_join(path, folder, file->path) &&
                      (platform_file_status(path, &status, NULL) ||
                       (make_folders_above(path, &error) && fill_in(file->data, &text, &error) &&
                        platform_replace_file(path, text_buffer_text(&text), text.length, &error)));
    if (!is_written) {
        console_log(output, INSTAR_LOG_ERROR, "cannot write %s in %s: %s", file->path, folder,
                    error.text);
    }
    text_buffer_free(&text);
    return is_written;
}

static exit_code make_project(const arguments *given, console *output) {
    const char *folder = given->operand;
    if (!check_empty(folder, output)) {
        return EXIT_CODE_FAILURE;
    }
    for (const embedded_file *file = project_template; file->path; file++) {
        if (!write_file(folder, file, output)) {
            return EXIT_CODE_FAILURE;
        }
    }
    console_print(output, "Made a project in %s:", folder);
    for (const embedded_file *file = project_template; file->path; file++) {
        console_print(output, "  %s", file->path);
    }
    if (!types_write(given, output)) {
        return EXIT_CODE_FAILURE;
    }
    const char *quote = strchr(folder, ' ') ? "\"" : "";
    console_print(output, "Start it with: instar run %s%s%s", quote, folder, quote);
    return EXIT_CODE_SUCCESS;
}

const command new_command = {
    .name = "new",
    .operand_name = "DIR",
    .operand_meaning = "the folder to make",
    .summary = "make a small project that runs",
    .details = "Makes a project with one script, one scene and one test, set up for editors.\n"
               "The folder must be new or empty: nothing is ever overwritten.",
    .run = make_project,
};
