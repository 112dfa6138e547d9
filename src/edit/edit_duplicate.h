/* Copies an object with its descendants. References among them lead to the copies. */
#ifndef INSTAR_EDIT_EDIT_DUPLICATE_H
#define INSTAR_EDIT_EDIT_DUPLICATE_H

#include "edit/edit_actions.h"

bool edit_duplicate(edit_context *context, const instar_edit *edit);

#endif
