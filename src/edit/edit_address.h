/* From the ids and names in an edit to what they stand for. A failure sets the transaction's `why`,
 * and gives NO_INDEX, none, NULL or false. */
#ifndef INSTAR_EDIT_EDIT_ADDRESS_H
#define INSTAR_EDIT_EDIT_ADDRESS_H

#include "edit/transaction.h"

#include <instar/edit.h>

/* `role` names the member that held the id. */
uint32_t address_object(transaction *work, instar_uuid id, const char *role);
instar_component address_component_by_id(transaction *work, instar_uuid id);

/* Internal types are not found. */
component_type *address_type(transaction *work, const char *name);
instar_component address_component(transaction *work, const instar_edit *edit);
const instar_field_info *address_field(transaction *work, const component_type *type,
                                       const char *name);

/* `home` is the scene of a root, unless the edit names another. */
bool address_place(transaction *work, const instar_edit *edit, instar_scene home,
                   tree_place *place);

#endif
