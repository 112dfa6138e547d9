/* Migrates one component of a file, whose references are still ids. */
#ifndef INSTAR_FILES_ROW_MIGRATION_H
#define INSTAR_FILES_ROW_MIGRATION_H

#include "files/row_read.h"

/* Migrates `entry->old_row`, of which the text gave `old_given`, into `row`. A field keeps what it
 * has there if it is in `given`, and also, unless `migrate` changes it or the old row is
 * inherited, if nothing given moves to it. Afterwards `given` and the reader's references are those
 * of the migrated row. */
bool row_migrate(scene_reader *reader, file_type *entry, const field_set *old_given,
                 field_set *given, char *row, reason *why);

#endif
