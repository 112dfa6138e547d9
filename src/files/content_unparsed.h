/* Rows of an unparsed type in content (see unparsed.h). */
#ifndef INSTAR_FILES_CONTENT_UNPARSED_H
#define INSTAR_FILES_CONTENT_UNPARSED_H

#include "core/dormant.h"
#include "files/content.h"

/* Appends the row's text, with the ids that its references have in this content. */
void content_unparsed_text(const content *all, const unparsed_row *row, text_buffer *text);

/* Gives `row` an override as its last layer. False if memory ran out. */
bool content_unparsed_override(content *to, unparsed_row *row, const content *from,
                               const unparsed_row *override);

#endif
