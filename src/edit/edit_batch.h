/* A batch whose edits are given one at a time, for a caller that reads the world in between.
 *
 * Nothing else may change the world, and no frame may run, until the commit or the cancel. What the
 * batch has deleted is still there until the commit, marked OBJECT_LEAVING or ROW_LEAVING. */
#ifndef INSTAR_EDIT_EDIT_BATCH_H
#define INSTAR_EDIT_EDIT_BATCH_H

#include <instar/editor.h>

bool edit_batch_begin(instar_editor *editor);

/* Gives an id as instar_editor_apply does. A failure cancels the whole batch. */
instar_uuid edit_batch_apply(instar_editor *editor, const instar_edit *edit);

/* `label` and `failed` may be NULL; see instar_batch_desc. A failure cancels the batch. */
bool edit_batch_commit(instar_editor *editor, const char *label, uint64_t merge_key,
                       size_t *failed);

/* Does nothing if no batch is open. */
void edit_batch_cancel(instar_editor *editor);

#endif
