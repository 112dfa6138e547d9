/* What a project knows of each script file: how it stands on disk, and which text is running. */
#ifndef INSTAR_EDIT_SCRIPT_FILES_H
#define INSTAR_EDIT_SCRIPT_FILES_H

#include "base/hash_index.h"
#include "edit/file_watch.h"
#include "edit/held_errors.h"

typedef enum script_state {
    SCRIPT_CURRENT,    /* there is nothing to do */
    SCRIPT_NEW_TEXT,   /* `text` has not been tried */
    SCRIPT_FAILED,     /* `text` did not load, but may once another script has changed */
    SCRIPT_UNREADABLE, /* the file could not be read */
} script_state;

typedef struct script_file {
    char *name;
    script_state state;
    file_watch watch;
    uint64_t last_scan; /* the latest scan that came across it */
    double reread_at;   /* zero for never */

    text_buffer text; /* kept only until it has loaded */
    uint64_t text_hash;
    uint64_t loaded_hash;  /* zero while no version is loaded */
    uint64_t offered_hash; /* of what `require` was given, which may or may not have loaded */
    held_errors errors;
} script_file;

/* Loading a script can add files, since it may require them. So each file has a block of its own,
 * and new ones go to the end. */
typedef struct script_files {
    instar_engine *engine;
    const char *root; /* the project's real path */
    ARRAY(script_file *) all;
    hash_index by_name; /* positions in `all`, plus one */
    uint64_t scan_count;
    held_errors scan_errors;
    text_buffer offered; /* what the finder last gave out */
    size_t open_offers;  /* files with an `offered_hash` */
    size_t written;      /* by an editor, since the latest reload */
} script_files;

/* Makes `files` the engine's finder, so it may not move. Free it also after a failure. */
bool script_files_start(script_files *files, instar_engine *engine, const char *root);
void script_files_free(script_files *files);

/* Brings every file's watch up to date. With `find_new` it also goes through the scripts folder.
 * False if memory ran out. */
bool script_files_look(script_files *files, bool find_new, double now);

/* Reads the file and sets its state. */
void script_files_read(script_files *files, script_file *file, double now);

/* Learns which files have been loaded by a `require`. */
void script_files_settle_offers(script_files *files);

void script_file_set_loaded(script_file *file, uint64_t hash);

/* The file of that name, which is watched from now on. NULL without memory, or past the limit. */
script_file *script_files_watch(script_files *files, const char *name);

/* Says that this text has just been loaded and written, so that it is not loaded again. */
void script_files_note_written(script_files *files, script_file *file, instar_text text);

/* The last file takes its position. */
void script_files_remove(script_files *files, size_t position);

#endif
