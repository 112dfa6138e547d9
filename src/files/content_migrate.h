/* Content follows replaced schemas as the live world does. */
#ifndef INSTAR_FILES_CONTENT_MIGRATE_H
#define INSTAR_FILES_CONTENT_MIGRATE_H

#include "files/content.h"

/* Fills the empty `to` with a copy in today's layouts. Rows of a type that was dormant are taken
 * from `fresh`, a new reading, if that is given and has them. False if memory ran out. */
bool content_migrate(const content *from, const content *fresh, content *to);

/* Whether it holds the text of a type that has been defined since. */
bool content_has_woken(const content *all);

#endif
