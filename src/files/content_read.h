/* From a scene's text to content. Failures are reported. */
#ifndef INSTAR_FILES_CONTENT_READ_H
#define INSTAR_FILES_CONTENT_READ_H

#include "files/instance_read.h"
#include "files/scene_read.h"

typedef struct recorded_row {
    size_t component; /* in the draft */
    content_row row;
} recorded_row;

/* A file stays open while its content is checked, so that a fault can be given its line. */
typedef struct content_file {
    instance_reader instances;
    scene_extension extension;
    scene_reader reader;
    ARRAY(recorded_row) recorded;
} content_file;

/* Reads the text. Close the file also after a failure. `keeps_recorded` is for a prefab. */
bool content_file_open(content_file *file, instar_engine *engine, instar_scene_source source,
                       bool keeps_recorded);

/* Moves what was read to the empty `source`. Objects may still lack ids; see content_ids.h. */
bool content_file_take(content_file *file, content *source);

/* Refuses what a load of the flat content would, if no other scene were loaded. */
bool content_file_check(content_file *file, const content *flat);

void content_file_close(content_file *file);

/* Opens, takes and closes a text that has been accepted before, and logs no warnings. */
bool content_read(content *source, instar_scene_source text);

#endif
