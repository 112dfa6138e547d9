/* Goes through a project's prefab and scene files without running any behaviour, for `check` and
 * `migrate`. Problems go to the log. */
#ifndef INSTAR_CLI_SURVEY_H
#define INSTAR_CLI_SURVEY_H

#include "base/hash_index.h"
#include "base/platform.h"
#include "cli/game.h"

typedef struct survey_file {
    char *name; /* within the project: "scenes/main.scene.json" */
    bool is_prefab;
} survey_file;

/* It may not move while it is open. */
typedef struct survey {
    game opened;
    char root[PLATFORM_PATH_SIZE];
    ARRAY(survey_file) files; /* the prefabs come first */
    size_t prefab_count;
    text_buffer text;    /* of the file that was loaded last */
    instar_scene scene;  /* with its objects */
    const char *loading; /* its name */
    bool has_migrated;   /* something in it */

    bool prints_reports;      /* all but errors are results, and go to standard output */
    ARRAY(uint64_t) messages; /* hashed; a prefab's would come again with each use of it */
    hash_index messages_by_hash;
} survey;

/* Loads the scripts and lists the files. After a failure there is nothing to close. */
bool survey_open(survey *work, const arguments *given, console *output);
void survey_close(survey *work);

/* Loads a file as a scene, in place of the previous one. */
bool survey_load(survey *work, size_t position);

/* Has the engine read a prefab as one, which also checks that it has one root and no cycle. */
bool survey_load_prefab(survey *work, size_t position);

#endif
